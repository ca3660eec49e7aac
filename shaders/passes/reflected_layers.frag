// Adds the translucent walls and media along reflected rays, up to their hits.

#include "passes/hits.glsl"
#include "passes/reflection.glsl"
#include "shading/layers.glsl"

out uvec4 osgSDF_gathered;

void main()
{
    osgSDF_StoredHit hit = osgSDF_fetchHit(osgSDF_pixel());
    osgSDF_gathered = uvec4(0u);
    if (osgSDF_pass_reflectionStride != 0)
        osgSDF_gathered = osgSDF_reflectionSoFar(vec3(0.0));
    if (hit.kind != osgSDF_noRay)
    {
        osgSDF_Path path = osgSDF_pathOf(hit);
        path.end = osgSDF_isHit(hit) ? uintBitsToFloat(hit.first.x) : path.end;
        bool hasGrazed = false;
        vec4 layers =
            osgSDF_composite(path, path.end - osgSDF_pixelAt(path, path.end), osgSDF_reflectedRayKind, hasGrazed);
        uvec4 before = osgSDF_reflectionSoFar(path.scene.direction);
        osgSDF_gathered =
            osgSDF_packReflection(osgSDF_over(osgSDF_reflectedColor(before), osgSDF_inReflection(layers)), before.z);
    }
    else if (osgSDF_isOfOtherInstance(hit))
        discard;
}
