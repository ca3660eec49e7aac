// The light that a metallic-roughness material reflects, from the host's lights and from the environment.

#include "shading/atlas.glsl"
#include "shading/lighting.glsl"
#include "shading/microfacets.glsl"

vec3 osgSDF_ambientLight()
{
    vec3 sum = osgSDF_SceneAmbient.rgb;
    for (int i = 0; i < osgSDF_host_lightCount; ++i)
        sum += osgSDF_isOn(i) ? OSGSDF_LIGHT(ambient, Ambient).rgb : vec3(0.0);
    return sum;
}

// `heading` is in eye space. A tile between two is a mix of both.
vec3 osgSDF_atlasRadiance(vec3 heading, float tile)
{
    vec2 p = osgSDF_octahedral(heading * osgSDF_effects_atlasFromEye);
    vec3 radiance = osgSDF_readTile(int(tile), p);
    if (fract(tile) > 0.0)
        radiance = mix(radiance, osgSDF_readTile(int(tile) + 1, p), fract(tile));
    return osgSDF_effects_environmentIntensity < 0.0 ? osgSDF_ambientLight()
                                                     : radiance * osgSDF_effects_environmentIntensity;
}

float osgSDF_dielectricF0(osgSDF_Hit hit)
{
    float root = (hit.ior - 1.0) / (hit.ior + 1.0);
    return root * root;
}

// The BRDF of the glTF 2.0 specification, appendix B, times pi and NdotL. So a light of colour 1 lights a white, matte
// surface as brightly as it does in GL.
vec3 osgSDF_gltfBrdf(osgSDF_Hit hit, vec3 toLight, vec3 toEye)
{
    vec3 halfway = normalize(toLight + toEye);
    vec3 aside = cross(hit.normal, halfway);
    float NdotL = max(dot(hit.normal, toLight), 0.0);
    // A light has no size, so a perfect mirror would not show it.
    float alpha = max(hit.roughness * hit.roughness, 0.002);
    float specular = osgSDF_pi * osgSDF_ggx(alpha, min(dot(aside, aside), 1.0)) *
                     osgSDF_smithVisibility(alpha, NdotL, abs(dot(hit.normal, toEye)));
    float weight = osgSDF_schlickWeight(dot(toEye, halfway));
    vec3 dielectric =
        mix(hit.diffuse.rgb * (1.0 - hit.transmission), vec3(specular), mix(osgSDF_dielectricF0(hit), 1.0, weight));
    return NdotL * mix(dielectric, specular * mix(hit.diffuse.rgb, vec3(1.0), weight), hit.metallic);
}

// A surface sends `radiance` along a ray, plus `mirrored` times what lies in its mirror direction, plus `transmitted`
// times what lies beyond it. `surroundings` is what the environment has for the second.
struct osgSDF_Scattering
{
    vec3 radiance;
    vec3 mirrored;
    vec3 surroundings;
    vec3 transmitted;
};

// The light that leaves after more than one bounce between microfacets (Fdez-Aguera, "A Multiple-Scattering Microfacet
// Model for Real-Time Image-based Lighting", 2019). Without it, a rough metal would lose half of the light.
vec3 osgSDF_multipleScattering(vec3 f0, vec2 splitSum)
{
    float lost = 1.0 - splitSum.x - splitSum.y;
    vec3 average = mix(f0, vec3(1.0), 1.0 / 21.0);
    return (f0 * splitSum.x + splitSum.y) * average * lost / (1.0 - lost * average);
}

osgSDF_Scattering osgSDF_scatteringOf(osgSDF_Hit hit, vec3 heading, bool isShadowed, osgSDF_Fractions visibility,
                                      float occlusion)
{
    vec3 direct = vec3(0.0);
    for (int i = 0; i < osgSDF_host_lightCount; ++i)
    {
        osgSDF_Light light = osgSDF_lightAt(i, hit.position);
        if (osgSDF_shinesOn(i, light, hit.normal))
            direct += OSGSDF_LIGHT(diffuse, Diffuse).rgb * osgSDF_gltfBrdf(hit, light.toLight, -heading) *
                      (light.attenuation * (isShadowed ? osgSDF_fraction(visibility, i) : 1.0));
    }

    float NdotV = min(abs(dot(hit.normal, heading)), 1.0);
    vec2 splitSum = osgSDF_readTile(osgSDF_tableTile, 2.0 * vec2(NdotV, hit.roughness) - 1.0).xy;
    vec3 f0 = vec3(osgSDF_dielectricF0(hit));
    vec3 multiple = osgSDF_multipleScattering(f0, splitSum);
    vec3 entered = hit.diffuse.rgb * (1.0 - hit.metallic) * (1.0 - f0 * splitSum.x - splitSum.y - multiple);
    vec3 single = mix(f0, hit.diffuse.rgb, hit.metallic) * splitSum.x + splitSum.y;
    multiple = mix(multiple, osgSDF_multipleScattering(hit.diffuse.rgb, splitSum), hit.metallic);

    // A rough lobe leans towards the normal (Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014).
    float alpha = hit.roughness * hit.roughness;
    vec3 lobe = mix(hit.normal, reflect(heading, hit.normal), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha));
    vec3 surroundings = osgSDF_atlasRadiance(lobe, 7.0 * osgSDF_power(hit.roughness, 0.8));
    vec3 irradiance = osgSDF_atlasRadiance(hit.normal, float(osgSDF_irradianceTile));
    float blurred = smoothstep(-0.25, 0.0, hit.roughness - osgSDF_effects_maxMirrorRoughness);
    vec3 ambient = irradiance * (multiple + entered * (1.0 - hit.transmission)) + surroundings * single * blurred;
    return osgSDF_Scattering(hit.emission.rgb + direct * osgSDF_shadowMapVisibility(hit) + ambient * occlusion,
                             single * (1.0 - blurred), surroundings, entered * hit.transmission);
}
