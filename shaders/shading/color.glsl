// The colour of an opaque intersection, with all of its effects traced on the spot. passes/deferred_color.glsl has them
// from earlier passes.

#include "march/opaque.glsl"
#include "shading/received.glsl"
#if OSGSDF_LAYERS
#include "shading/layers.glsl"
#endif
#if OSGSDF_MAYBE_SHADOWS
#include "shading/shadows.glsl"
#endif
#if OSGSDF_MAYBE_AMBIENT_OCCLUSION
#include "shading/occlusion.glsl"
#endif

// Sets `hasGrazed` if a reflected ray grazes a surface.
vec4 osgSDF_colorOf(osgSDF_Intersection seen, osgSDF_Appearance look, inout bool hasGrazed)
{
    osgSDF_Intersection at = seen;
    osgSDF_Appearance appearance = look;
    osgSDF_Arrival arrival = osgSDF_viewArrival(at, appearance.hit);
    osgSDF_Shaded first;
    vec4 reflection = osgSDF_transparent;
    int bounce = 0;
#if OSGSDF_MAYBE_BOUNCES
    for (bool isHit = true; isHit; ++bounce)
#endif
    {
        osgSDF_Fractions visibility = osgSDF_allOnes;
        float occlusion = 1.0;
#if OSGSDF_MAYBE_SHADOWS
        visibility = osgSDF_castShadows(at, appearance.hit.position, appearance.hit.normal, osgSDF_noFractions);
#endif
#if OSGSDF_MAYBE_AMBIENT_OCCLUSION
        occlusion = osgSDF_ambientOcclusion(at);
#endif
#if OSGSDF_MAYBE_RECEIVES
        if (bounce == 0)
            osgSDF_receive(at, appearance.hit, visibility, occlusion, reflection);
#endif
        osgSDF_Shaded shaded =
            osgSDF_shadedSurface(appearance, at.isInnerWall, arrival, OSGSDF_IS_SHADOWED, visibility, occlusion);
        if (bounce == 0)
            first = shaded;
#if OSGSDF_MAYBE_BOUNCES
        else
            reflection = osgSDF_over(reflection, osgSDF_asReflected(shaded, arrival.range));
        isHit = false;
        if (bounce < int(osgSDF_settings_reflections) && reflection.a * osgSDF_mirrorWeight(first) > 0.004)
        {
            osgSDF_Path path = osgSDF_pathFrom(at, shaded.heading);
            osgSDF_March march = osgSDF_marchSecondary(path);
            hasGrazed = hasGrazed || march.grazedAt < osgSDF_never;
            isHit = march.isHit;
            path.end = isHit ? march.t : path.end;
            if (isHit)
                at = osgSDF_intersectionOf(path, march, false, -1);
#if OSGSDF_LAYERS
            float wallEnd = path.end - osgSDF_pixelAt(path, path.end);
            vec4 layers = osgSDF_composite(path, wallEnd, osgSDF_reflectedRayKind, hasGrazed);
            reflection = osgSDF_over(reflection, osgSDF_inReflection(layers));
#endif
            appearance = osgSDF_appearanceOf(at);
            arrival = osgSDF_reflectedArrival(path, march.t);
        }
        if (!isHit && bounce > 0)
            reflection = osgSDF_over(reflection, osgSDF_missedFrom(shaded));
#endif
    }
    return vec4(osgSDF_seenColor(seen, look.hit, first, reflection), look.hit.diffuse.a);
}
