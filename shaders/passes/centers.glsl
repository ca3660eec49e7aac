// What adaptive multisampling keeps of a pixel's centre: its depth, ten bits for each colour, and one of three kinds.

const uint osgSDF_centerMissed = 0u;
const uint osgSDF_centerHit = 1u;
// The ray grazed something, or its hit differs from its neighbours' in a way that no colour shows. The depth is
// that of the graze, if there was one.
const uint osgSDF_centerUncertain = 2u;

uvec2 osgSDF_packCenter(float depth, vec3 color, uint kind)
{
    uvec3 channels = uvec3(clamp(color, 0.0, 1.0) * 1023.0 + 0.5) << uvec3(2u, 12u, 22u);
    return uvec2(floatBitsToUint(depth), channels.r | channels.g | channels.b | kind);
}

uint osgSDF_centerKind(uvec2 center)
{
    return center.y & 3u;
}

// The colour plus 1, and the depth. Putting the bits in a float's fraction is quicker than converting them.
vec4 osgSDF_unpackCenter(uvec2 center)
{
    uvec3 fractions = uvec3(center.y << 11u, center.y << 1u, center.y >> 9u) & 0x7fe000u;
    return uintBitsToFloat(uvec4(fractions | 0x3f800000u, center.x));
}
