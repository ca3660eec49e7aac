// What a texel's reflected rays have gathered so far: the colour, the weight of what is still to come, and the
// direction of the first of them. All zeros mean that the texel does not reflect.

#include "passes/packing.glsl"
#include "passes/pixels.glsl"
#include "shading/surface_color.glsl"

uniform usampler2D osgSDF_reflection;

uvec4 osgSDF_packReflection(vec4 sum, uint direction)
{
    return uvec4(osgSDF_packShort(sum.r) | osgSDF_packShort(sum.g) << 16u,
                 osgSDF_packShort(sum.b) | osgSDF_packShort(sum.a) << 16u, direction, 1u);
}

vec4 osgSDF_reflectedColor(uvec4 texel)
{
    return vec4(osgSDF_unpackShort(texel.x), osgSDF_unpackShort(texel.x >> 16u), osgSDF_unpackShort(texel.y),
                osgSDF_unpackShort(texel.y >> 16u));
}

// The fragment's own texel. Before the first pass there is none, and `direction` is that of the first ray.
uvec4 osgSDF_reflectionSoFar(vec3 direction)
{
    return osgSDF_pass_reflectionStride == 0
               ? osgSDF_packReflection(osgSDF_transparent, osgSDF_packDirection(direction, 16u))
               : texelFetch(osgSDF_reflection, ivec2(gl_FragCoord.xy), 0);
}

// Interpolates the texels whose rays left in about the same direction, which is in scene space.
vec4 osgSDF_upsampledReflection(vec2 texels, vec3 direction)
{
    osgSDF_Quad quad = osgSDF_quadAround(texels, osgSDF_pass_reflectionStride);
    uvec4 found[4] = uvec4[4](osgSDF_fetchQuad(osgSDF_reflection, quad));
    float total = 1e-12;
    vec4 sum = osgSDF_transparent * total;
    for (int i = 0; i < 4; ++i)
    {
        float turn = 1.0 - dot(osgSDF_unpackDirection(found[i].z, 16u), direction);
        float weight = quad.weights[i] * float(found[i].w) / (1.0 + 200.0 * turn);
        sum += osgSDF_reflectedColor(found[i]) * weight;
        total += weight;
    }
    return sum / total;
}
