// Most passes draw the faces of the box that rays enter through, as a fan of eight vertices around the nearest corner.
// Choosing the faces here needs no winding, so mirrored matrices and the host's FrontFace make no difference.

#include "passes/instance_vertex.glsl"

void main()
{
    mat3 axes = osgSDF_placeInstance(osgSDF_instanceToDraw());
    vec4 eye = osgSDF_view_eye;
#if OSGSDF_MAYBE_IS_INSTANCED
    eye = vec4((eye.xyz - osgSDF_instance.center * eye.w) * osgSDF_instance.rows, eye.w * osgSDF_instance.size);
#endif

    // A face is entered where rays, which run along p eye.w - eye.xyz, run inwards.
    vec3 margin = 1e-6 * abs(eye.www);
    bvec3 entersMin = greaterThan(osgSDF_view_boxMin * eye.w - eye.xyz, margin);
    bvec3 entersMax = lessThan(osgSDF_view_boxMax * eye.w - eye.xyz, -margin);
    ivec3 isEntered = ivec3(entersMin) | ivec3(entersMax);

    // The axes along which each vertex is away from the nearest corner: none, x, xy, y, yz, z, zx, x.
    ivec3 isAway = ivec3(0x15462310 >> 4 * gl_VertexID) >> ivec3(0, 1, 2) & 1;
    // Moving a face's far vertex onto the nearest corner leaves that face no area.
    if (gl_VertexID % 2 == 0 && (1 - isAway) * isEntered == ivec3(0))
        isAway = ivec3(0);
    vec3 position = mix(osgSDF_view_boxMin, osgSDF_view_boxMax, notEqual(ivec3(entersMax), isAway));
#if OSGSDF_MAYBE_IS_INSTANCED
    position = osgSDF_instance.center + osgSDF_instance.size * (axes * position);
#endif
    gl_Position =
        vec4(position, 1.0) * mat4(osgSDF_view_clipX, osgSDF_view_clipY, osgSDF_view_clipZ, osgSDF_view_clipW);
    gl_Position.xy += osgSDF_pass_shift * gl_Position.w;

    // With the eye in the box, the first triangle covers the screen and the others nothing. So it does for a texture,
    // of which later passes read all that is within the node's rectangle.
    if (isEntered == ivec3(0) || (OSGSDF_IS_INSTANCED == 0 && osgSDF_pass_stride != 0))
        gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID > 1 ? 3.0 : -1.0, 0.0, 1.0);
#if OSGSDF_MAYBE_IS_INSTANCED
    if (osgSDF_instance.size == 0.0)
        gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
#endif
}
