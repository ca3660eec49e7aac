// As mesh_occlusion.frag, for a mesh of many triangles that has samples.

#include "passes/scene/fractions.glsl"
#include "passes/scene/mesh_samples.glsl"
#include "shading/shortfall.glsl"

void main()
{
    osgSDF_SceneSurface surface = osgSDF_fetchSurface(osgSDF_ownTexel());
    mat2x4 clearances = osgSDF_allClear;
    if (osgSDF_mayOcclude(surface))
    {
        osgSDF_Ray up = osgSDF_meshRay(osgSDF_Ray(surface.position, surface.normal));
        float step = osgSDF_scene_occlusionRadius / float(osgSDF_occlusionSamples);
        // A sample is no clearer than the one below it, which stands in for the sign that the distance lacks.
        float clearance = 1.0;
        for (int i = 1; i <= osgSDF_occlusionSamples; ++i)
        {
            float height = step * float(i);
            clearance = min(clearance, osgSDF_meshDistance(osgSDF_advanced(up, height).origin) / height);
            osgSDF_setClearance(clearances, i, clearance);
        }
    }
    osgSDF_writeClearances(clearances);
}
