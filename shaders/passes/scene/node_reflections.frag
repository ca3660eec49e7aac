// Marches the scene's reflected rays against one node.

#include "march/opaque.glsl"
#include "passes/scene/shaded_hit.glsl"

void main()
{
    osgSDF_SceneSurface mirror;
    bool isHit = false;
    if (osgSDF_findMirror(mirror))
    {
        osgSDF_Path path = osgSDF_pathFrom(osgSDF_asIntersection(mirror), mirror.heading);
        osgSDF_March march = osgSDF_marchSecondary(path);
        isHit = march.isHit;
        if (isHit)
        {
            osgSDF_Intersection at = osgSDF_intersectionOf(path, march, false, -1);
            osgSDF_Appearance appearance = osgSDF_appearanceOf(at);
            osgSDF_writeReflected(mirror, osgSDF_surfaceOf(appearance.hit, 0u, length(at.gradient)), appearance,
                                  vec3(1.0));
        }
    }
    if (!isHit)
        discard;
}
