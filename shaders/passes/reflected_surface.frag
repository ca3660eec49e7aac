// Adds the colour of reflected rays' hits, or of the environment where they go no further.

#include "passes/effects.glsl"
#include "passes/hits.glsl"
#include "passes/reflection.glsl"
#include "shading/surface_color.glsl"

out uvec4 osgSDF_gathered;

vec3 osgSDF_mirroredEnvironment(vec3 heading)
{
    vec3 color = osgSDF_environmentColor(heading);
#if OSGSDF_MAYBE_HAS_PHYSICAL
    if (OSGSDF_HAS_PHYSICAL == 1)
        color = osgSDF_atlasRadiance(heading, 0.0);
#endif
    return color;
}

void main()
{
    osgSDF_StoredHit hit = osgSDF_fetchHit(osgSDF_pixel());
    osgSDF_gathered = uvec4(0u);
    if (osgSDF_pass_reflectionStride != 0)
        osgSDF_gathered = osgSDF_reflectionSoFar(vec3(0.0));
    if (hit.kind != osgSDF_noRay)
    {
        osgSDF_Path path = osgSDF_pathOf(hit);
        osgSDF_Arrival arrival = osgSDF_reflectedArrival(path, uintBitsToFloat(hit.first.x));
        uvec4 before = osgSDF_reflectionSoFar(path.scene.direction);
        vec4 sum = osgSDF_reflectedColor(before);
        if (osgSDF_isHit(hit))
        {
            osgSDF_Intersection at = osgSDF_unpackHit(hit);
            osgSDF_Shaded shaded = osgSDF_shadedSurface(osgSDF_appearanceOf(at), false, arrival, OSGSDF_SHADOWS != 0,
                                                        osgSDF_visibilityOf(at), osgSDF_occlusionOf(at));
            sum = osgSDF_over(sum, osgSDF_asReflected(shaded, arrival.range));
            if (osgSDF_pass_bounce >= int(osgSDF_settings_reflections))
                sum = osgSDF_over(sum, osgSDF_missedFrom(shaded));
        }
        // What a first ray leaves goes to the environment as its own surface sees that, which may be blurred.
        else if (osgSDF_pass_bounce > 1)
            sum = osgSDF_over(sum, vec4(osgSDF_mirroredEnvironment(arrival.heading), 0.0));
        osgSDF_gathered = osgSDF_packReflection(sum, before.z);
    }
    else if (osgSDF_isOfOtherInstance(hit))
        discard;
}
