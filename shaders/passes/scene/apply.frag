// Lays the effects of resolve.frag over the pixels of a LitScene's meshes. Stage 0 is blended as a factor, and stage 1
// is added.

#include "passes/output.glsl"
#include "passes/scene/mesh_depth.glsl"

uniform usampler2D osgSDF_coarse;

void main()
{
    ivec2 pixel = osgSDF_pixel();
    osgSDF_Quad quad = osgSDF_quadAround(vec2(pixel) / osgSDF_scene_stride, int(osgSDF_scene_stride));
    uvec4 found[4] = uvec4[4](osgSDF_fetchQuad(osgSDF_coarse, quad));
    uvec4 colors = osgSDF_pass_stage == 0 ? uvec4(found[0].z, found[1].z, found[2].z, found[3].z)
                                          : uvec4(found[0].w, found[1].w, found[2].w, found[3].w);
    if (colors == uvec4(osgSDF_pass_stage == 0 ? 0x3fffffffu : 0u))
        discard;

    vec4 depths = uintBitsToFloat(uvec4(found[0].x, found[1].x, found[2].x, found[3].x));
    vec4 perDepth = uintBitsToFloat(uvec4(found[0].y, found[1].y, found[2].y, found[3].y));
    // A pixel's samples are drawn in two groups: those on the surface of its first, and the rest. Each gets its mean.
    vec4 weights = vec4(0.0);
    int mask = 0;
    float first = osgSDF_sceneDepthAt(pixel, 0);
    float perGap = 2.0 * max(max(perDepth.x, perDepth.y), max(perDepth.z, perDepth.w));
    for (int i = osgSDF_pass_depthSample; i < osgSDF_effects_depthSamples; ++i)
    {
        float depth = i == 0 ? first : osgSDF_sceneDepthAt(pixel, i);
        if ((abs(depth - first) * perGap > 1.0) == (osgSDF_pass_depthSample > 0) && osgSDF_isOfScene(pixel, i, depth))
        {
            // A feature that lies between the texels takes from the nearest of them.
            vec4 gaps = abs(depths - depth) * perDepth;
            vec4 own = mix(quad.weights + 1e-3, 1e-6 / min(gaps * gaps, 1e20), greaterThan(gaps, vec4(1.0)));
            weights += own / dot(own, vec4(1.0));
            mask |= 1 << i;
        }
    }
    if (mask == 0)
        discard;
#if OSGSDF_MAYBE_IS_PER_SAMPLE
    gl_SampleMask[0] = mask;
#endif
    osgSDF_output = vec4(weights * mat3x4(colors & 1023u, colors >> 10u & 1023u, colors >> 20u) /
                             (1023.0 * dot(weights, vec4(1.0))),
                         float(1 - osgSDF_pass_stage));
}
