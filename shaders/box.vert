// The faces of the box that rays leave through. They cover each pixel once, even with the eye inside.
// Choosing them here needs no winding, so mirrored matrices and the host's FrontFace make no difference.

void main()
{
    int face = gl_VertexID / 6;
    int axis = face >> 1;
    // The six corners of a face's two triangles, two bits each.
    int corner = (0xda4 >> 2 * (gl_VertexID % 6)) & 3;
    int bits = ((face & 1) | corner << 1) << axis;
    bits |= bits >> 3;
    vec3 position = mix(osgSDF_boxMin, osgSDF_boxMax, notEqual(ivec3(bits) & ivec3(1, 2, 4), ivec3(0)));

    vec4 eye = osgSDF_eye;
    vec4 point = vec4(position, 1.0);
    float outward = dot(position * eye.w - eye.xyz, vec3(equal(ivec3(axis), ivec3(0, 1, 2))));
    bool isLeft = (face & 1) == 1 ? outward > 0.0 : outward < 0.0;
    gl_Position = isLeft ? vec4(dot(osgSDF_clipX, point), dot(osgSDF_clipY, point), 0.0, dot(osgSDF_clipW, point))
                         : vec4(2.0, 2.0, 0.0, 1.0);
}
