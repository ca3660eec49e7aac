// The shadow that one node casts from one light on the scene's surfaces.

#include "shading/shadows.glsl"

#include "passes/scene/caster.glsl"
#include "passes/scene/fractions.glsl"

void main()
{
    osgSDF_SceneSurface surface;
    osgSDF_Light light;
    float visibility = 1.0;
    if (osgSDF_mayBeShadowed(surface, light))
        visibility = osgSDF_shadowRay(osgSDF_asIntersection(surface), light);
    osgSDF_writeVisibility(visibility);
}
