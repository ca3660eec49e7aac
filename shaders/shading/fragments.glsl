// What a ray has met of one node's layers, kept apart so that passes/merge.frag can sort them among other nodes'. As in
// a deep image (Kainz, "Interpreting OpenEXR Deep Pixels", 2013), a fragment is a wall, or is spread evenly from the
// depth of the one before it.
//
// The first word is the depth, whose lowest bits tell whether it is spread, and the exponent of the colour plus 1. The
// second is the colour, and the root of the opacity. Zeros are no fragment.

uvec2 osgSDF_packFragment(vec4 layer, float depth, bool isSpread)
{
    vec3 color = max(layer.rgb / max(1.0 - layer.a, 1e-9), 0.0);
    float exponent = clamp(ceil(log2(max(max(color.r, 1.0), max(color.g, color.b))) - 0.01), 0.0, 6.0);
    uvec4 bytes = uvec4(255.0 * min(vec4(color * exp2(-exponent), sqrt(max(1.0 - layer.a, 0.0))), 1.0) + 0.5);
    return uvec2(floatBitsToUint(depth) & ~15u | (isSpread ? 8u : 0u) | uint(exponent) + 1u,
                 bytes.r | bytes.g << 8u | bytes.b << 16u | bytes.a << 24u);
}

#define osgSDF_isSpread(fragment) ((fragment.x & 8u) != 0u)

float osgSDF_fragmentOpacity(uvec2 fragment)
{
    float root = float(fragment.y >> 24u) / 255.0;
    return root * root;
}

// Not premultiplied.
vec3 osgSDF_fragmentColor(uvec2 fragment)
{
    return vec3(fragment.yyy >> uvec3(0u, 8u, 16u) & 255u) * (float(1u << (fragment.x & 7u)) / 510.0);
}
