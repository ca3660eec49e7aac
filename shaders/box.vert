// The faces of the box that rays enter through, as a fan of eight vertices around the nearest corner. They cover each
// pixel once. Choosing them here needs no winding, so mirrored matrices and the host's FrontFace make no difference.

#if OSGSDF_INSTANCED
// render/InstanceSet.cpp writes the records.
uniform samplerBuffer osgSDF_instances;
// Where scene space begins, as the sum of two floats.
uniform vec3 osgSDF_sceneOrigin[2];
flat out osgSDF_Instance osgSDF_instance;
#if OSGSDF_DRAWS_LAYERS
// The instances' indices, farthest first.
uniform samplerBuffer osgSDF_order;
#define osgSDF_instanceIndex int(texelFetch(osgSDF_order, gl_InstanceID / 4)[gl_InstanceID % 4])
#else
#define osgSDF_instanceIndex gl_InstanceID
#endif
#endif

void main()
{
    vec4 eye = osgSDF_eye;
#if OSGSDF_INSTANCED
    int record = 5 * osgSDF_instanceIndex;
    vec4 x = texelFetch(osgSDF_instances, record);
    vec4 y = texelFetch(osgSDF_instances, record + 1);
    vec4 z = texelFetch(osgSDF_instances, record + 2);
    vec4 rest = texelFetch(osgSDF_instances, record + 3);
    // The large parts cancel exactly near the eye, and the small parts keep what a float would lose.
    // The max does nothing, except that it keeps a compiler from regrouping the sum.
    vec3 center = max(vec3(x.w, y.w, z.w) - osgSDF_sceneOrigin[0], -1e38) + (rest.xyz - osgSDF_sceneOrigin[1]);
    float size = rest.w;
    mat3 axes = mat3(x.xyz, y.xyz, z.xyz);
    mat3 rows = mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    rows /= dot(x.xyz, rows[0]);
    osgSDF_instance = osgSDF_Instance(rows, center, size, texelFetch(osgSDF_instances, record + 4));
    eye = vec4((eye.xyz - center * eye.w) * rows, eye.w * size);
#endif

    // A face is entered where rays, which run along (p eye.w - eye.xyz), run inwards.
    vec3 margin = 1e-6 * abs(eye.www);
    bvec3 entersMin = greaterThan(osgSDF_boxMin * eye.w - eye.xyz, margin);
    bvec3 entersMax = lessThan(osgSDF_boxMax * eye.w - eye.xyz, -margin);
    ivec3 isEntered = ivec3(entersMin) | ivec3(entersMax);

    // The axes along which each vertex is away from the nearest corner: none, x, xy, y, yz, z, zx, x.
    ivec3 isAway = ivec3(0x15462310 >> 4 * gl_VertexID) >> ivec3(0, 1, 2) & 1;
    ivec3 isAcross = 1 - isAway;
    // Moving a face's far vertex onto the nearest corner leaves that face no area.
    if (gl_VertexID % 2 == 0 && isAcross * isEntered == ivec3(0))
        isAway = ivec3(0);
    vec3 position = mix(osgSDF_boxMin, osgSDF_boxMax, notEqual(ivec3(entersMax), isAway));
#if OSGSDF_INSTANCED
    position = center + size * (axes * position);
#endif
    vec4 point = vec4(position, 1.0);
    gl_Position =
        vec4(dot(osgSDF_clipX, point), dot(osgSDF_clipY, point), dot(osgSDF_clipZ, point), dot(osgSDF_clipW, point));

    // With the eye in the box, the first triangle covers the screen and the others nothing.
    if (isEntered == ivec3(0))
        gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID > 1 ? 3.0 : -1.0, 0.0, 1.0);
#if OSGSDF_INSTANCED
    if (size == 0.0)
        gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
#endif
}
