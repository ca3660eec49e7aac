// The colour of a translucent wall, premultiplied, with its transmittance in alpha.

#include "march/opaque.glsl"
#include "shading/surface_color.glsl"
#if OSGSDF_HAS_GLASS
#include "shading/refraction.glsl"
#endif

// A shadow ray needs only the transmittance.
const int osgSDF_viewRayKind = 0;
const int osgSDF_reflectedRayKind = 1;
const int osgSDF_shadowRayKind = 2;

float osgSDF_fogRangeAlong(osgSDF_Path path, float t, int rayKind)
{
    return rayKind == osgSDF_viewRayKind ? osgSDF_fogRange(osgSDF_eyePoint(osgSDF_advanced(path.scene, t).origin))
                                         : t * length(osgSDF_eyeVector(path.scene.direction));
}

vec4 osgSDF_fixedFunctionWall(osgSDF_Appearance appearance, vec3 heading, float opacity, int rayKind)
{
    osgSDF_Hit hit = appearance.hit;
    float reflectance = osgSDF_fresnelSchlick(appearance.reflectivity, dot(hit.normal, heading));
    vec3 toEye = rayKind == osgSDF_viewRayKind ? osgSDF_toViewer(hit.position) : -heading;
    vec3 color = osgSDF_directLight(hit, toEye, false, osgSDF_noFractions) * opacity;
    if (reflectance > 0.0)
        color = mix(color, osgSDF_environmentColor(reflect(heading, hit.normal)), reflectance);
    return vec4(color, (1.0 - opacity) * (1.0 - reflectance));
}

// The wall at which a march has ended. An opaque one hides what is behind it, and another pass draws it. All
// of a sensor's walls are drawn here.
//
// A ray goes straight on through glass, so that other layers show there. The first glass that a view ray meets sets
// `backdrop`: a last layer, which replaces the opaque scene with what the refracted ray finds.
vec4 osgSDF_wallOf(osgSDF_Path path, osgSDF_March march, int rayKind, inout vec4 backdrop)
{
    osgSDF_Intersection at = osgSDF_intersectionOf(path, march, false, -1);
    bool isOpaque = OSGSDF_IS_SENSOR == 0 && osgSDF_isOpaque(at.materials);
    float opacity = osgSDF_opacityOf(at.materials);
    // Glass gathers light into a spot that is not drawn, so its shadow is darker than its reflectance would make it.
    float passed =
        0.8 * osgSDF_transmissionOf(at.materials) * sqrt(dot(at.color.rgb, vec3(1.0 / 3.0)) + 1.0 - at.color.a);
    vec4 wall = vec4(0.0, 0.0, 0.0, 1.0 - opacity * (1.0 - passed));
    if (rayKind != osgSDF_shadowRayKind && !isOpaque)
    {
        osgSDF_Appearance appearance = osgSDF_appearanceOf(at);
        vec3 heading = osgSDF_normalized(osgSDF_eyeVector(path.scene.direction));
        float cosine = dot(appearance.hit.normal, heading);
        appearance.hit.normal *= cosine > 0.0 ? -1.0 : 1.0;
        osgSDF_Hit hit = appearance.hit;
        opacity += (1.0 - opacity) * appearance.rim * osgSDF_power(1.0 - abs(cosine), 3.0);
        float range = osgSDF_fogRangeAlong(path, march.t, rayKind);
        wall = osgSDF_fixedFunctionWall(appearance, heading, opacity * (1.0 - passed), rayKind);
#if OSGSDF_MAYBE_HAS_PHYSICAL
        if (hit.physical > 0.0)
        {
            osgSDF_Scattering parts = osgSDF_scatteringOf(hit, heading, false, osgSDF_noFractions, 1.0);
            vec3 radiance = parts.radiance + parts.mirrored * parts.surroundings;
            // The frame is blended after its curve, so a reflection on glass is mapped at about its own brightness.
            float clear = osgSDF_mostOf(parts.transmitted);
            vec3 color = osgSDF_toneMapped(radiance / max(1.0 - clear, 0.3)) * max(1.0 - clear, 0.3);
            clear = min(clear, 1.0 - osgSDF_mostOf(color));
#if OSGSDF_HAS_GLASS
            if (rayKind == osgSDF_viewRayKind && clear > 0.01 && backdrop.a == 1.0)
            {
                vec3 beyond = osgSDF_refractedRadiance(path, march, hit);
                vec3 whole = osgSDF_toneMapped(radiance + parts.transmitted * beyond);
                color = min(color, whole);
                clear = max(clear, osgSDF_mostOf(whole - color));
                float weight = hit.physical * opacity * osgSDF_host_fade;
                backdrop = vec4((whole - color) * (weight / clear), 1.0 - weight);
            }
            else if (backdrop.a < 1.0 && march.side < 0.0 && clear > 0.01)
                opacity = 0.0;
#endif
            wall = mix(wall, vec4(color * opacity, 1.0 - opacity * (1.0 - clear)), hit.physical);
        }
#endif
        vec3 straight = wall.rgb / max(1.0 - wall.a, 1e-6);
        wall.rgb = osgSDF_fogged(osgSDF_textured(straight, at, hit), range) * (1.0 - wall.a);
    }
    return isOpaque ? vec4(0.0) : mix(osgSDF_transparent, wall, osgSDF_host_fade);
}
