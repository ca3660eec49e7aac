// How near one node comes to the samples of ambient occlusion above the scene's surfaces. See shading/occlusion.glsl.

#include "field/value.glsl"
#include "passes/scene/caster.glsl"
#include "passes/scene/fractions.glsl"
#include "shading/shortfall.glsl"

void main()
{
    osgSDF_SceneSurface surface = osgSDF_fetchSurface(osgSDF_ownTexel());
    mat2x4 clearances = osgSDF_allClear;
    if (osgSDF_mayOcclude(surface))
    {
        osgSDF_fetchRest(osgSDF_ownTexel(), surface);
        osgSDF_Intersection at = osgSDF_asIntersection(surface);
        float rate = length(at.gradient);
        float radius = osgSDF_scene_occlusionRadius * osgSDF_unitsAlong(surface.normal);
        // The samples' balls all touch the surface here, so each lies within the next. One that is clear ends the work.
        float clearance = 0.0;
        for (int i = osgSDF_occlusionSamples + osgSDF_effects_zero; i > 0 && clearance < 0.98; --i)
        {
            float height = radius * float(i) / float(osgSDF_occlusionSamples);
            float value = osgSDF_valueAt(0, at.ray.origin + at.gradient * (height / rate), at.footprint.x,
                                         osgSDF_effects_bandWidth, true);
            clearance =
                (value + (OSGSDF_ANY_LOOSE ? 0.25 * at.bias : 0.0)) / min(height * rate, osgSDF_effects_bandWidth);
            osgSDF_setClearance(clearances, i, clearance);
        }
    }
    osgSDF_writeClearances(clearances);
}
