// Ambient occlusion (Evans, "Fast approximations for global illumination on dynamic scenes", 2006). Above an open
// surface, the field rises with the height. It falls short where something else is nearer.

#include "field/value.glsl"
#include "march/intersection.glsl"

#include "shading/shortfall.glsl"

// 1 in the open.
float osgSDF_ambientOcclusion(osgSDF_Intersection at)
{
    const int samples = osgSDF_occlusionSamples;
    vec3 normal = osgSDF_normalized(at.gradient);
    // A blend flattens the field too, but there the gradient is no measure of how it rises further out.
    float rate = clamp(length(at.gradient), osgSDF_effects_minGradient, OSGSDF_ANY_LOOSE ? 100.0 : 1.0);
    float occlusion = 0.0;
    for (int i = (OSGSDF_READS_STRETCHED == 1 && rate < 0.99 ? 0 : 1) + osgSDF_effects_zero; i <= samples; ++i)
    {
        float radius = min(osgSDF_settings_ambientOcclusion, osgSDF_effects_bandWidth / rate);
        float height = radius * max(float(i), 0.1) / float(samples);
        float value =
            osgSDF_valueAt(at.object, at.ray.origin + height * normal, at.footprint.x, osgSDF_effects_bandWidth, true);
        // Above a stretched primitive, the value is the distance, which rises faster than the gradient says.
        if (OSGSDF_READS_STRETCHED == 1 && i == 0)
            rate = clamp(value / height, rate, 1.0);
        float shortfall = clamp(1.0 - (value + (OSGSDF_ANY_LOOSE ? 0.25 * at.bias : 0.0)) / (height * rate), 0.0, 1.0);
        occlusion += i == 0 ? 0.0 : osgSDF_occlusionFrom(shortfall);
    }
    return at.isCap || at.isInnerWall ? 1.0 : 1.0 - occlusion;
}
