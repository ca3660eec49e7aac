// Lays the effects of resolve.frag over the pixels of a LitScene's meshes. Stage 0 is blended as a factor, and stage 1
// is added.

#include "passes/output.glsl"
#include "passes/scene/mesh_depth.glsl"

uniform usampler2D osgSDF_coarse;

void main()
{
    ivec2 pixel = osgSDF_pixel();
    osgSDF_Quad quad = osgSDF_quadAround(vec2(pixel) / osgSDF_scene_stride, int(osgSDF_scene_stride));
    // On a texel's own row, the next row may be the one on this pixel's surface.
    quad.last = min(quad.first + 1, ivec2(osgSDF_scene_lastTexel));
    uvec4 found[4] = uvec4[4](osgSDF_fetchQuad(osgSDF_coarse, quad));
    uvec4 colors = osgSDF_pass_stage == 0 ? uvec4(found[0].z, found[1].z, found[2].z, found[3].z)
                                          : uvec4(found[0].w, found[1].w, found[2].w, found[3].w);
    if (colors == uvec4(osgSDF_pass_stage == 0 ? 0x3fffffffu : 0u))
        discard;

    // What each texel's tangent plane has for this pixel's depth, which tells the faces at a crease apart too.
    uvec4 slopes = uvec4(found[0].y, found[1].y, found[2].y, found[3].y);
    vec4 perX = uintBitsToFloat(slopes << 16u);
    vec4 perY = uintBitsToFloat(slopes & 0xffff0000u);
    vec4 offsets = vec4(pixel.xyxy) - vec4(quad.first, quad.last) * osgSDF_scene_stride;
    vec4 depths = uintBitsToFloat(uvec4(found[0].x, found[1].x, found[2].x, found[3].x)) + perX * offsets.xzxz +
                  perY * offsets.yyww;
    vec4 steps = abs(perX) + abs(perY) + 8.0 * osgSDF_scene_depthStep;

    // A pixel's samples are drawn in two groups: those on the surface of its first, and the rest. Each gets its mean.
    vec4 weights = vec4(0.0);
    int mask = 0;
    float first = osgSDF_sceneDepthAt(pixel, 0);
    float widest = 2.0 * max(max(steps.x, steps.y), max(steps.z, steps.w));
    // With no gl_SampleMask, each is a group.
    int end = OSGSDF_IS_PER_SAMPLE == 1 ? osgSDF_effects_depthSamples : osgSDF_pass_depthSample + 1;
    for (int i = osgSDF_pass_depthSample; i < end; ++i)
    {
        float depth = i == 0 ? first : osgSDF_sceneDepthAt(pixel, i);
        bool isInGroup = OSGSDF_IS_PER_SAMPLE == 0 || (abs(depth - first) > widest) == (osgSDF_pass_depthSample > 0);
        if (isInGroup && osgSDF_isOfScene(pixel, i, depth))
        {
            vec4 gaps = abs(depths - depth);
            gaps /= 3.0 * min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)) + 0.1 * steps + osgSDF_scene_depthStep;
            vec4 own = (quad.weights + 1e-3) * max(1.0 - gaps * gaps, 0.0);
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
