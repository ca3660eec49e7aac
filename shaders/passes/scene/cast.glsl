// Reads what all casters have left in the targets of fractions.glsl.

#include "passes/scene/surfaces.glsl"
#include "shading/lighting.glsl"
#include "shading/shortfall.glsl"

uniform sampler2D osgSDF_cast[4];

struct osgSDF_Cast
{
    // Unknown for a light that does not shine on the surface.
    osgSDF_Fractions visibility;
    float occlusion;
    // The light on a white surface: the ambient, that which would reach it directly, and that which does.
    vec3 ambient;
    vec3 direct;
    vec3 arrived;
};

// At half resolution, a tent over the same surface keeps a hard edge from showing its steps.
vec4 osgSDF_smoothed(sampler2D fractions, osgSDF_SceneSurface surface)
{
    ivec2 texel = osgSDF_ownTexel();
    vec4 own = texelFetch(fractions, texel, 0);
    vec4 sum = own;
    float footprint = osgSDF_scene_footprint * dot(osgSDF_view_clipW, vec4(surface.position, 1.0));
    for (int i = 0; i < 4 && osgSDF_scene_stride > 1.0 && osgSDF_pass_bounce == 0; ++i)
    {
        ivec2 tap = clamp(texel + ivec2(i & 1, 1 - (i & 1)) * ((i & 2) - 1), ivec2(0), ivec2(osgSDF_scene_lastTexel));
        vec4 other = texelFetch(fractions, tap, 0);
        if (other != own)
        {
            osgSDF_SceneSurface beside = osgSDF_fetchSurface(tap);
            bool isAlike = dot(beside.normal, surface.normal) > 0.95 &&
                           abs(dot(beside.position - surface.position, surface.normal)) < 2.0 * footprint;
            sum += isAlike ? 0.17 * (other - own) : vec4(0.0);
        }
    }
    return sum;
}

osgSDF_Cast osgSDF_castOn(osgSDF_SceneSurface surface)
{
    osgSDF_Cast found = osgSDF_Cast(osgSDF_noFractions, 1.0, osgSDF_SceneAmbient.rgb, vec3(0.0), vec3(0.0));
    mat2x4 fractions = mat2x4(vec4(1.0), vec4(1.0));
    if (osgSDF_scene_hasShadows != 0)
        fractions[0] = osgSDF_smoothed(osgSDF_cast[0], surface);
    if (osgSDF_scene_hasShadows != 0 && osgSDF_host_lightCount > 4)
        fractions[1] = osgSDF_smoothed(osgSDF_cast[1], surface);
    for (int i = 0; i < osgSDF_host_lightCount; ++i)
    {
        osgSDF_Light light = osgSDF_lightAt(i, surface.position);
        found.ambient += osgSDF_isOn(i) ? light.attenuation * OSGSDF_LIGHT(ambient, Ambient).rgb : vec3(0.0);
        if (osgSDF_shinesOn(i, light, surface.normal))
        {
            float visibility = dot(i < 4 ? fractions[0] : fractions[1], vec4(equal(ivec4(i & 3), ivec4(0, 1, 2, 3))));
            vec3 color = OSGSDF_LIGHT(diffuse, Diffuse).rgb * (light.attenuation * dot(light.toLight, surface.normal));
            osgSDF_setFraction(found.visibility, i, visibility);
            found.direct += color;
            found.arrived += color * visibility;
        }
    }
    if (osgSDF_scene_occlusionRadius > 0.0 && osgSDF_pass_bounce == 0)
    {
        fractions =
            mat2x4(texelFetch(osgSDF_cast[2], osgSDF_ownTexel(), 0), texelFetch(osgSDF_cast[3], osgSDF_ownTexel(), 0));
        for (int i = 0; i < osgSDF_occlusionSamples; ++i)
            found.occlusion -= osgSDF_occlusionFrom(1.0 - fractions[i / 4][i % 4]);
    }
    return found;
}
