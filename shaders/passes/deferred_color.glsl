// The colour of an opaque intersection, with the effects that earlier passes have traced. See shading/color.glsl.

#include "passes/effects.glsl"
#include "passes/reflection.glsl"
#include "shading/received.glsl"

vec4 osgSDF_colorOf(osgSDF_Intersection at, osgSDF_Appearance appearance, inout bool hasGrazed)
{
    osgSDF_Fractions visibility = osgSDF_visibilityOf(at);
    float occlusion = osgSDF_occlusionOf(at);
    vec4 reflection = osgSDF_transparent;
#if OSGSDF_MAYBE_RECEIVES
    if (OSGSDF_RECEIVES == 1)
        osgSDF_receive(at, appearance.hit, visibility, occlusion, reflection);
#endif
    osgSDF_Shaded shaded = osgSDF_shadedSurface(appearance, at.isInnerWall, osgSDF_viewArrival(at, appearance.hit),
                                                OSGSDF_IS_SHADOWED, visibility, occlusion);
    if (osgSDF_mirrorWeight(shaded) > 0.0 && osgSDF_pass_reflectionStride != 0)
    {
        vec2 pixel = vec2(osgSDF_pixel()) + (OSGSDF_READS_HITS == 1 ? vec2(0.0) : osgSDF_withinPixel() - 0.5);
        reflection = osgSDF_upsampledReflection(pixel * (1.0 / float(osgSDF_pass_reflectionStride)),
                                                osgSDF_normalized(osgSDF_view_eyeNormalFromScene * shaded.heading));
    }
    return vec4(osgSDF_seenColor(at, appearance.hit, shaded, reflection), appearance.hit.diffuse.a);
}
