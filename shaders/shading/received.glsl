// The shadows, occlusion and reflection that a LitScene has traced near a hit. See passes/scene/resolve.frag.

#include "shading/surface_color.glsl"

#if OSGSDF_MAYBE_RECEIVES
uniform usampler2D osgSDF_sceneEffects;
uniform sampler2D osgSDF_sceneReflections;

#define OSGSDF_IS_SHADOWED (OSGSDF_SHADOWS != 0 || (OSGSDF_RECEIVES == 1 && osgSDF_scene_hasShadows != 0))

// Joint bilateral upsampling (Kopf et al., 2007), by depth and normal. It replaces the effects that the scene has.
void osgSDF_receive(osgSDF_Intersection at, osgSDF_Hit hit, inout osgSDF_Fractions visibility, inout float occlusion,
                    inout vec4 reflection)
{
    vec3 clip = vec4(at.position, 1.0) * mat3x4(osgSDF_view_clipX, osgSDF_view_clipY, osgSDF_view_clipW);
    vec2 texel = clip.xy / clip.z * osgSDF_scene_texelFromNdc.xy + osgSDF_scene_texelFromNdc.zw - 0.5;
    texel = clamp(texel, vec2(0.0), osgSDF_scene_lastTexel);
    float side = osgSDF_scene_footprint * clip.z * osgSDF_scene_stride;
    float maxGap = side * (2.0 + 1.5 / max(abs(dot(hit.normal, osgSDF_headingOf(at))), 0.02));
    vec2 f = fract(texel);
    ivec4 corners;
    uvec4 low, high, rest;
    vec4 gaps;
    vec4 weights = vec4(0.0);
    // If none of the four texels around is on the same surface, as at a corner, the next four out may be.
    for (int reach = osgSDF_effects_zero; reach < 2 && dot(weights, vec4(1.0)) < 1e-4; ++reach)
    {
        corners =
            ivec4(max(floor(texel) - float(reach), 0.0), min(floor(texel) + float(1 + reach), osgSDF_scene_lastTexel));
        uvec4 found[4] =
            uvec4[4](texelFetch(osgSDF_sceneEffects, corners.xy, 0), texelFetch(osgSDF_sceneEffects, corners.zy, 0),
                     texelFetch(osgSDF_sceneEffects, corners.xw, 0), texelFetch(osgSDF_sceneEffects, corners.zw, 0));
        low = uvec4(found[0].x, found[1].x, found[2].x, found[3].x);
        high = uvec4(found[0].y, found[1].y, found[2].y, found[3].y);
        rest = uvec4(found[0].w, found[1].w, found[2].w, found[3].w);
        gaps = abs(uintBitsToFloat(uvec4(found[0].z, found[1].z, found[2].z, found[3].z)) - hit.position.z);
        vec4 alike = (mat3x4(rest >> 8u & 255u, rest >> 16u & 255u, rest >> 24u) - 127.0) * hit.normal;
        weights = (vec4(1.0 - f.x, f.x, 1.0 - f.x, f.x) * vec4(1.0 - f.yy, f.yy) + 1e-3) *
                  vec4(lessThan(gaps, vec4(maxGap * float(1 + reach)))) * (smoothstep(70.0, 120.0, alike) + 5e-5);
    }
    // A feature that lies between the texels takes from the nearest of them.
    vec4 nearness = side / (gaps + side);
    weights += 1e-8 * nearness * nearness + 1e-30;
    weights /= dot(weights, vec4(1.0));

    if (osgSDF_scene_hasShadows != 0)
    {
        visibility = osgSDF_noFractions;
        for (int i = 0; i < osgSDF_host_lightCount; ++i)
        {
            vec4 bytes = vec4((i < 4 ? low : high) >> uint(8 * (i & 3)) & 255u);
            osgSDF_setByte(visibility, i, dot(bytes, weights) / max(dot(min(bytes, 1.0), weights), 1e-30));
        }
    }
    if (osgSDF_scene_occlusionRadius > 0.0)
        occlusion = dot(vec4(rest & 255u), weights) / 255.0;
    if (osgSDF_scene_reflections > 0 && (OSGSDF_REFLECTS == 1 || OSGSDF_HAS_PHYSICAL == 1))
    {
        reflection =
            mat4(texelFetch(osgSDF_sceneReflections, corners.xy, 0), texelFetch(osgSDF_sceneReflections, corners.zy, 0),
                 texelFetch(osgSDF_sceneReflections, corners.xw, 0),
                 texelFetch(osgSDF_sceneReflections, corners.zw, 0)) *
            weights;
        reflection = OSGSDF_HAS_PHYSICAL == 1 ? reflection : osgSDF_frameColorOf(reflection);
    }
}
#else
#define OSGSDF_IS_SHADOWED (OSGSDF_SHADOWS != 0)
#endif
