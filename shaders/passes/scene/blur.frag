// Averages the rays of a rough surface over one period of their pattern: along X in stage 0, and along Y in stage 1.

#include "passes/scene/surfaces.glsl"

uniform sampler2D osgSDF_sceneReflections;

out vec4 osgSDF_blurred;

void main()
{
    ivec2 texel = osgSDF_ownTexel();
    osgSDF_SceneSurface surface = osgSDF_fetchSurface(texel);
    osgSDF_blurred = texelFetch(osgSDF_sceneReflections, texel, 0);
    if (!osgSDF_has(surface, osgSDF_isMirror))
        return;
    osgSDF_fetchRest(texel, surface);
    int period = osgSDF_periodOf(surface.roughness);
    // At half resolution, a little blur keeps a sharp reflection's edges from showing their steps.
    int reach = max(period / 2, int(osgSDF_scene_stride) - 1);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -reach; i <= reach; ++i)
    {
        ivec2 tap =
            clamp(texel + ivec2(1 - osgSDF_pass_stage, osgSDF_pass_stage) * i, ivec2(0), ivec2(osgSDF_scene_lastTexel));
        osgSDF_SceneSurface other = osgSDF_fetchSurface(tap);
        float gap = abs(dot(other.position - surface.position, surface.normal));
        bool isAlike = osgSDF_has(other, osgSDF_isMirror) && dot(other.normal, surface.normal) > 0.8 &&
                       gap < 4.0 * surface.footprint * osgSDF_scene_stride;
        vec4 color = texelFetch(osgSDF_sceneReflections, tap, 0);
        float weight = !isAlike ? 0.0 : reach > 0 && abs(i) == reach ? (period > 1 ? 0.5 : 0.25) : 1.0;
        // One ray at a highlight would show the pattern.
        sum += weight * vec4(color.rgb / max(1.0, max(color.r, max(color.g, color.b)) * osgSDF_effects_exposure /
                                                      (period > 1 ? 1.5 : 4.0)),
                             color.a);
        total += weight;
    }
    osgSDF_blurred = sum / max(total, 1e-6);
}
