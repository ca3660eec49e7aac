// The light that an opaque surface sends along a ray, given its effects.

#include "shading/environment.glsl"
#if OSGSDF_FIRST_TEXTURE
#include "shading/host_textures.glsl"
#else
#define osgSDF_textured(color, at, hit) (color)
#endif

// A ray as it arrives at a surface, in eye space. `range` is what fog counts.
struct osgSDF_Arrival
{
    vec3 heading;
    vec3 toEye;
    float range;
};

osgSDF_Arrival osgSDF_viewArrival(osgSDF_Intersection at, osgSDF_Hit hit)
{
    return osgSDF_Arrival(osgSDF_headingOf(at), osgSDF_toViewer(hit.position), osgSDF_fogRange(hit.position));
}

osgSDF_Arrival osgSDF_reflectedArrival(osgSDF_Path path, float t)
{
    vec3 perLength = osgSDF_eyeVector(path.scene.direction);
    return osgSDF_Arrival(osgSDF_normalized(perLength), -osgSDF_normalized(perLength), t * length(perLength));
}

// A surface with all but its reflection. Where materials blend, it is part fixed-function and part metallic-roughness.
struct osgSDF_Shaded
{
    // In the colours of the frame. Only the ambient and diffuse terms have given way to the reflectance.
    vec3 color;
    float reflectance;
    // The mirror direction, in eye space.
    vec3 heading;
#if OSGSDF_MAYBE_HAS_PHYSICAL
    float physical;
    osgSDF_Scattering scattering;
#endif
};

osgSDF_Shaded osgSDF_shadedSurface(osgSDF_Appearance appearance, bool isInnerWall, osgSDF_Arrival arrival,
                                   bool isShadowed, osgSDF_Fractions visibility, float occlusion)
{
    osgSDF_Hit hit = appearance.hit;
    osgSDF_Shaded shaded;
    shaded.heading = reflect(arrival.heading, hit.normal);
    shaded.color = vec3(0.0);
    shaded.reflectance = 0.0;
#if OSGSDF_MAYBE_HAS_PHYSICAL
    shaded.physical = hit.physical;
    shaded.scattering = osgSDF_Scattering(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    if (hit.physical > 0.0)
        shaded.scattering = osgSDF_scatteringOf(hit, arrival.heading, isShadowed, visibility, occlusion);
    if (hit.physical < 1.0)
#endif
    {
        if (!isInnerWall)
            shaded.reflectance = osgSDF_fresnelSchlick(appearance.reflectivity, dot(arrival.heading, hit.normal));
        hit.ambient.rgb *= (1.0 - shaded.reflectance) * occlusion;
        hit.diffuse.rgb *= (1.0 - shaded.reflectance) * occlusion;
        shaded.color = osgSDF_directLight(hit, arrival.toEye, isShadowed, visibility);
    }
    return shaded;
}

// A reflection is a premultiplied colour, whose alpha is the weight that is left for the environment. It is in linear
// light if the node has a metallic-roughness material, and otherwise in the colours of the frame.
#define osgSDF_inReflection(color) (OSGSDF_HAS_PHYSICAL == 1 ? osgSDF_radianceOf(color) : (color))

// The most that its reflection can change a surface's colour.
float osgSDF_mirrorWeight(osgSDF_Shaded shaded)
{
#if OSGSDF_MAYBE_HAS_PHYSICAL
    return mix(shaded.reflectance, osgSDF_mostOf(shaded.scattering.mirrored), shaded.physical);
#else
    return shaded.reflectance;
#endif
}

// What a surface adds to a reflection. One weight cannot tint what follows, so only the grey part of a metal's
// reflection goes on, and the rest shows the environment.
vec4 osgSDF_asReflected(osgSDF_Shaded shaded, float range)
{
    vec4 own = vec4(osgSDF_inReflection(shaded.color), shaded.reflectance);
#if OSGSDF_MAYBE_HAS_PHYSICAL
    osgSDF_Scattering parts = shaded.scattering;
    float grey = osgSDF_leastOf(parts.mirrored);
    own = mix(own, vec4(parts.radiance + (parts.mirrored - grey) * parts.surroundings, grey), shaded.physical);
#endif
    float clear = osgSDF_fogTransmittance(range);
    if (clear < 1.0)
        own = mix(vec4(osgSDF_inReflection(osgSDF_fogged(vec3(0.0), range) / (1.0 - clear)), 0.0), own, clear);
    return own;
}

// What ends a reflection, if the ray that leaves the surface meets nothing.
vec4 osgSDF_missedFrom(osgSDF_Shaded shaded)
{
    vec3 color = osgSDF_inReflection(osgSDF_environmentColor(shaded.heading));
#if OSGSDF_MAYBE_HAS_PHYSICAL
    color = mix(color, shaded.scattering.surroundings, shaded.physical);
#endif
    return vec4(color, 0.0);
}

// The colour of the surface that a view ray has met.
vec3 osgSDF_seenColor(osgSDF_Intersection at, osgSDF_Hit hit, osgSDF_Shaded shaded, vec4 reflection)
{
    vec3 color = shaded.color;
    if (OSGSDF_REFLECTS == 1 && shaded.reflectance > 0.0)
        color += shaded.reflectance * ((OSGSDF_HAS_PHYSICAL == 1 ? osgSDF_frameColorOf(reflection) : reflection).rgb +
                                       reflection.a * osgSDF_environmentColor(shaded.heading));
#if OSGSDF_MAYBE_HAS_PHYSICAL
    osgSDF_Scattering parts = shaded.scattering;
    if (shaded.physical > 0.0)
        color = mix(
            color,
            osgSDF_toneMapped(parts.radiance + parts.mirrored * (reflection.rgb + reflection.a * parts.surroundings)),
            shaded.physical);
#endif
    color = osgSDF_fogged(osgSDF_textured(color, at, hit), osgSDF_fogRange(hit.position));
    return osgSDF_clampColor(color);
}
