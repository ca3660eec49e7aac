// Adds one node's translucent walls and media along the scene's reflected rays, up to their hits.

#include "passes/scene/caster.glsl"
#include "shading/layers.glsl"

uniform usampler2D osgSDF_coarse;

out vec4 osgSDF_gathered;

void main()
{
    osgSDF_SceneSurface mirror = osgSDF_fetchSurface(osgSDF_ownTexel());
    osgSDF_fetchRest(osgSDF_ownTexel(), mirror);
    osgSDF_gathered = osgSDF_transparent;
    if (osgSDF_has(mirror, osgSDF_isMirror) && osgSDF_mayMeet(mirror.position, mirror.heading, 0.0))
    {
        osgSDF_Path path = osgSDF_pathFrom(osgSDF_asIntersection(mirror), mirror.heading);
        uvec4 hit = texelFetch(osgSDF_coarse, osgSDF_ownTexel(), 0);
        if ((hit.w & osgSDF_isSurface) != 0u)
            path.end = distance(uintBitsToFloat(hit.xyz), mirror.position) * osgSDF_unitsAlong(mirror.heading);
        bool hasGrazed = false;
        osgSDF_gathered = osgSDF_radianceOf(
            osgSDF_composite(path, path.end - osgSDF_pixelAt(path, path.end), osgSDF_reflectedRayKind, hasGrazed));
    }
}
