// The shadows that a node's parts cast on each other. osgShadow's shadow maps are in lighting.glsl.

#include "march/opaque.glsl"

#include "field/value.glsl"
#include "shading/lighting.glsl"
#if OSGSDF_HAS_VOLUME
#include "field/volume.glsl"
#endif
#if OSGSDF_LAYERS
#include "shading/layers.glsl"
#endif

// The field on a path whose cone is `width` wide there, and how much too high that may be. Samples serve unless they
// are coarse beside both a pixel and the cone, and the surface is near.
vec2 osgSDF_valueInCone(osgSDF_Path path, float t, float width, float lastValue)
{
    vec3 point = osgSDF_advanced(path.unit, t).origin;
    vec2 value = vec2(0.0);
    bool isKnown = false;
#if OSGSDF_HAS_VOLUME
    float spacing = osgSDF_volume_spacing;
    value.y = 0.87 * spacing;
    isKnown = osgSDF_sampledValue(point, value.x) &&
              (width > 2.0 * (spacing - 7.0 * path.footprint.x) || value.x - value.y > width);
#endif
    // Detail that is much finer than the cone, or than the distance to the surface, does not show.
    if (!isKnown)
        value = vec2(osgSDF_valueAt(0, point, max(osgSDF_pixelAt(path, t), max(0.1 * width, 0.03 * lastValue)),
                                    osgSDF_effects_bandWidth, true),
                     0.0);
    return value;
}

// A ray that passes close to a surface, for the length that it has come, is in its penumbra (Quilez, "Soft shadows in
// raymarched SDFs", 2010). This looks for the closest approach and not for a hit, so it is not osgSDF_march. Near that
// point, steps are a fraction of the distance, so that no bands form.
//
// Returns the visibility, and the t beyond which no step can have passed through a surface.
vec2 osgSDF_penumbra(osgSDF_Path path, float lightDistance, vec3 normal)
{
    float widest = osgSDF_effects_maxPenumbra;
    // The cone stays above the surface that it leaves, and closes again before the light, which may be beside another.
    float tangent = clamp(dot(normal, path.unit.direction), 1e-3, osgSDF_effects_penumbraTangent);
    vec2 range = osgSDF_boxRange(path.unit, osgSDF_view_boxMin - widest, osgSDF_view_boxMax + widest);
    // Outside the box, only a value that is no distance can be lower than the distance to that.
    if (!OSGSDF_ANY_LOOSE)
    {
        vec2 inCone = osgSDF_coneSlabs(path.unit, osgSDF_view_boxMin, osgSDF_view_boxMax, tangent);
        range = vec2(max(range.x, inCone.x), min(range.y, inCone.y));
    }
    float end = min(path.end, range.y);
    float least = 1.0;
    // Until here, the cone is under a pixel wide.
    float t = max(path.footprint.x * max(1.0 / osgSDF_effects_penumbraTangent, 2.0), range.x);
    float unsureUntil = t;
    vec2 value = vec2(0.0);
    // The values of a leaf with only a Lipschitz bound are no distances, though those of terrain come close.
    bool isLoose = OSGSDF_ANY_LOOSE && osgSDF_effects_hasTerrain == 0;
#if !OSGSDF_HAS_GRID
    // Plain primitives bound the field along a whole segment, as in a march, so what clears the cone takes one step.
    const bool hasSegments = !OSGSDF_ANY_COMPLEX && OSGSDF_MAYBE_READS_STRETCHED == 0 && OSGSDF_HAS_VOLUME == 0;
    osgSDF_LeafRays leafRays;
    osgSDF_transformRay(path.unit, leafRays);
    float extent = end - t;
#endif
    // A start that the compiler cannot see keeps it from unrolling the loop.
    for (int i = osgSDF_effects_zero; i < 200 && t < end && least > 0.02; ++i)
    {
        float nearest = min(t, lightDistance - t);
        float width = min(nearest * tangent, widest);
        float clear = 0.0;
#if !OSGSDF_HAS_GRID
        if (hasSegments)
        {
            extent = min(extent, min(osgSDF_reflectRay(path.unit, t, leafRays).y, end) - t);
            osgSDF_Segment segment = osgSDF_segment(t, extent, 0.0, osgSDF_epsilonAt(path.unit, t), 1.0, 0);
            vec2 line = osgSDF_fieldBound(osgSDF_Tape(0, 0, 0), leafRays, path.unit, segment).xy;
            value.x = min(line.x, osgSDF_effects_bandWidth);
            line -= min(least, value.x / width) * vec2(t, t + extent) * tangent;
            clear = extent * (line.y >= 0.0 ? 1.0 : max(line.x, 0.0) / max(line.x - line.y, 1e-20));
            extent = 4.0 * max(clear, value.x);
        }
        else
#endif
            value = osgSDF_valueInCone(path, t, width, value.x);
        least = min(least, value.x / width);
        float step = max(max((isLoose ? 0.5 : 1.0) * max(value.x - least * width, 0.4 * value.x), clear),
                         0.2 * osgSDF_pixelAt(path, t) + 0.01 * nearest);
        t += step;
        unsureUntil = step > max(value.x - value.y, clear) && value.x < 3.0 * value.y + width ? t : unsureUntil;
    }
    bool isSure = t >= end && !isLoose;
    return vec2(smoothstep(0.02, 1.0, least), isSure ? unsureUntil : path.end);
}

// The fraction of a light that reaches the intersection. A shadow ray finds the umbra. Soft shadows add a penumbra
// outside it, and translucent layers dim what is left.
float osgSDF_shadowRay(osgSDF_Intersection at, osgSDF_Light light)
{
    osgSDF_Path path = osgSDF_pathFrom(at, light.toLight);
    float lightDistance = min(light.range / length(osgSDF_eyeVector(path.scene.direction)), 1e30);
    path.end = min(path.end, lightDistance);
    float visibility = 1.0;
    osgSDF_Path umbra = path;
#if OSGSDF_MAYBE_SHADOWS >= 2 // Soft
    if (OSGSDF_SHADOWS == 2)
    {
        vec2 found =
            osgSDF_penumbra(path, lightDistance, osgSDF_normalized(at.gradient) * min(length(at.gradient), 1.0));
        visibility = found.x;
        umbra.end = min(path.end, found.y);
    }
#endif
    if (visibility > 0.0 && osgSDF_marchSecondary(umbra).isHit)
        visibility = 0.0;
#if OSGSDF_LAYERS
    if (visibility > 0.0)
        visibility *= osgSDF_composite(path, path.end, osgSDF_shadowRayKind, at.hasGrazed).a;
#endif
    return visibility;
}

// Fills in the visibility of each light that shines on the surface, unless that is known.
osgSDF_Fractions osgSDF_castShadows(osgSDF_Intersection at, vec3 position, vec3 normal, osgSDF_Fractions visibility)
{
    for (int i = 0; i < osgSDF_host_lightCount; ++i)
    {
        osgSDF_Light light = osgSDF_lightAt(i, position);
        if (osgSDF_byte(visibility, i) == 0u && osgSDF_shinesOn(i, light, normal))
            osgSDF_setFraction(visibility, i, osgSDF_shadowRay(at, light));
    }
    return visibility;
}
