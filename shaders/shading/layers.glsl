// Composites all that is translucent along a path, from front to back: objects' walls, and the media between them.

#include "shading/walls.glsl"
#if OSGSDF_SLOTS
#include "shading/fragments.glsl"
#endif
#if OSGSDF_IS_SENSOR
#include "passes/sensor/viewshed.glsl"
#else
#define osgSDF_seen(point) 1.0
#endif

// Below this, nothing behind shows.
const float osgSDF_minTransmittance = 0.004;

// What a ray has gathered.
struct osgSDF_Layers
{
    vec4 sum;
#if OSGSDF_SLOTS
    // The latest comes first, and is not packed until it is complete. So the first of these is unused.
    uvec2 fragments[OSGSDF_SLOTS];
    int count;
    vec4 latest;
    float latestDepth;
    bool isLatestSpread;
#endif
};

#if OSGSDF_SLOTS
void osgSDF_pushFragment(inout osgSDF_Layers layers, vec4 layer, float depth, bool isSpread)
{
    if (layers.count > 0)
        layers.fragments[0] = osgSDF_packFragment(layers.latest, layers.latestDepth, layers.isLatestSpread);
    for (int i = OSGSDF_SLOTS - 1; i > 0; --i)
        layers.fragments[i] = layers.fragments[i - 1];
    layers.count += 1;
    layers.latest = layer;
    layers.latestDepth = depth;
    layers.isLatestSpread = isSpread;
}
#endif

// A wall has one t, and a stretch of a medium two. What follows the last slot is spread in that.
void osgSDF_addLayer(inout osgSDF_Layers layers, vec4 layer, osgSDF_Path path, vec2 range)
{
    layers.sum = osgSDF_over(layers.sum, layer);
#if OSGSDF_SLOTS
    vec2 depths = dot(osgSDF_scene_depthPlane, vec4(path.scene.origin, 1.0)) +
                  range * dot(osgSDF_scene_depthPlane.xyz, path.scene.direction);
    bool isSpread = OSGSDF_MEDIA != 0 && range.x < range.y;
    bool needsStart = isSpread && (layers.count == 0 || layers.latestDepth != depths.x);
    bool goesOn = isSpread && !needsStart && layers.isLatestSpread && layers.latest.a > 0.7;
    if (layer.a < 1.0 && (goesOn || layers.count + (needsStart ? 2 : 1) > OSGSDF_SLOTS))
    {
        layers.latest = osgSDF_over(layers.latest, layer);
        layers.latestDepth = range.x == osgSDF_never ? layers.latestDepth : depths.y;
        layers.isLatestSpread = OSGSDF_SLOTS > 2;
    }
    else if (layer.a < 1.0)
    {
        if (needsStart)
            osgSDF_pushFragment(layers, osgSDF_transparent, depths.x, false);
        osgSDF_pushFragment(layers, layer, range.x == osgSDF_never ? osgSDF_never : depths.y, isSpread);
    }
#endif
}

#if OSGSDF_MAYBE_MEDIA
#include "shading/media.glsl"

// Integrates the media that the path is in, from t to `end`. Density counts as linear over a step, and is cut off at 0.
// That leaves no slices where steps enter a patch, so they need no jitter, which would crawl.
void osgSDF_integrateMedia(inout osgSDF_Layers layers, osgSDF_Path path, float t, float end, float sides[OSGSDF_LAYERS],
                           int rayKind)
{
    int first = OSGSDF_HAS_WALLS == 1 ? osgSDF_effects_firstMedium - OSGSDF_FIRST_LAYER : 0;
    int count = OSGSDF_MEDIA == 1 ? 1 : osgSDF_effects_objectCount - osgSDF_effects_firstMedium;
    // For each medium, its density where the last step ended.
    float densities[OSGSDF_LAYERS];
    float stepSize = 1e30;
    bool isPatchy = false;
    for (int i = first; i < first + count; ++i)
    {
        stepSize = min(stepSize, sides[i] < 0.0 ? osgSDF_object_stepSize(OSGSDF_FIRST_LAYER + i) : 1e30);
        isPatchy = isPatchy || (sides[i] < 0.0 && osgSDF_object_patchiness(OSGSDF_FIRST_LAYER + i) > 0.0);
        densities[i] = 0.0;
    }
    t = stepSize < 1e30 ? t : end;

    bool isShadow = rayKind == osgSDF_shadowRayKind;
    stepSize = max(stepSize * (isShadow ? 3.0 : 0.85), path.footprint.x);
    // In noise, steps end on slices that are the same for neighbouring rays, or their errors would show as ripples. In
    // an endless node, the slices spread with the distance from the eye.
    float spread = OSGSDF_IS_ENDLESS == 1 && isPatchy ? clamp(8.0 * path.footprint.y, 1e-5, 0.005) : 0.0;
    float slice = spread > 0.0 ? log(1.0 + spread * max(t, 0.0) / stepSize) / (spread - 0.5 * spread * spread)
                  : isPatchy   ? t / stepSize
                               : 0.0;
    osgSDF_Medium medium = osgSDF_mediumOf(osgSDF_effects_firstMedium);
    vec3 heading = osgSDF_normalized(osgSDF_eyeVector(path.scene.direction));
    // The first step has no length, and only takes a sample.
    float slicesPerStep = 0.0;
    // Steps grow along a long path, so that any path ends within 256.
    float growth = 1.0;
    for (int steps = 0; steps < 256 && t < end && layers.sum.a > osgSDF_minTransmittance; ++steps)
    {
        float blur = max(growth * (stepSize + spread * max(t, 0.0)), osgSDF_pixelAt(path, t));
        float step = steps == 255 ? end - t : min(slicesPerStep * blur, end - t);
        // The colour times the optical depth, and that depth.
        vec4 found = vec4(0.0);
        for (int i = first; i < first + count; ++i)
        {
            if (sides[i] >= 0.0)
                continue;
            if (OSGSDF_MEDIA > 1)
                medium = osgSDF_mediumOf(OSGSDF_FIRST_LAYER + i);
            medium.object = OSGSDF_FIRST_LAYER + i;
            float width = isShadow && medium.softness == 0.0 ? 0.0 : (isShadow ? 0.5 : 1.05) * blur;
            vec2 ends = vec2(densities[i],
                             osgSDF_density(medium, osgSDF_advanced(path.unit, t + step).origin, width, isShadow));
            densities[i] = ends.y;
            vec2 inside = max(ends, 0.0);
            float filled = step * (inside.x + inside.y) / max(abs(ends.x) + abs(ends.y), 1e-9);
            float depth = 0.5 * (inside.x + inside.y) * filled * medium.extinction;
            found.a += depth;
            if (!isShadow && depth > 0.0)
            {
                // The denser the step, the nearer to its front is what shows of it.
                float seen =
                    t + (ends.x < 0.0 ? step - filled : 0.0) +
                    filled * mix(0.35, 0.65, inside.y / (inside.x + inside.y)) * inversesqrt(1.0 + 0.35 * depth);
                vec3 inEye = osgSDF_eyePoint(osgSDF_advanced(path.scene, seen).origin);
                found.rgb +=
                    depth * osgSDF_inScattering(medium, osgSDF_advanced(path.unit, seen).origin, inEye, heading);
            }
        }
        if (found.a > 0.0)
        {
            float weight = osgSDF_host_fade * osgSDF_seen(osgSDF_advanced(path.scene, t + 0.5 * step).origin);
            float transmittance = exp(-found.a * weight);
            float range = osgSDF_fogRangeAlong(path, t + 0.5 * step, rayKind);
            vec3 color = osgSDF_fogged(osgSDF_clampColor(found.rgb / found.a), range);
            osgSDF_addLayer(layers, vec4(color * (1.0 - transmittance), transmittance), path, vec2(t, t + step));
        }
        t += step;
        float opacity = 1.0 - layers.sum.a;
        slicesPerStep = steps == 0 ? 1.0 - fract(slice) : isShadow ? 1.0 : 1.0 + 2.0 * opacity * opacity;
        growth *= steps > (isShadow ? 12 : 80) ? 1.05 : 1.0;
    }
}
#endif

#if OSGSDF_IS_SENSOR
// Within a sensor's shape, the boundaries of what is hidden are walls too. They all look alike, so one layer serves.
void osgSDF_addBoundaries(inout osgSDF_Layers layers, osgSDF_Path path, vec2 range)
{
    vec2 found = osgSDF_boundariesAlong(path.scene, range);
    float opacity = min(osgSDF_sensor_boundaryColor.a * osgSDF_host_fade, 0.999);
    float transmittance = pow(1.0 - opacity, floor(found.x)) * (1.0 - opacity * fract(found.x));
    vec3 color =
        osgSDF_fogged(osgSDF_sensor_boundaryColor.rgb, osgSDF_fogRangeAlong(path, found.y, osgSDF_viewRayKind));
    if (found.x > 0.0)
        osgSDF_addLayer(layers, vec4(color * (1.0 - transmittance), transmittance), path, vec2(found.y));
}
#endif

// Merges the objects' surface crossings in the order of t. Walls at or behind `wallEnd` are left out.
osgSDF_Layers osgSDF_layersAlong(osgSDF_Path path, float wallEnd, int rayKind, inout bool hasGrazed)
{
    // For each object: where the path next crosses it, the wall there, and the side that the path is on until then.
    // An object that has not been marched has side 0, and its crossing is that of its box.
    float crossings[OSGSDF_LAYERS];
    vec4 walls[OSGSDF_LAYERS];
    float sides[OSGSDF_LAYERS];
    int count = OSGSDF_LAYERS == 1 ? 1 : osgSDF_effects_objectCount - OSGSDF_FIRST_LAYER;
    for (int i = 0; i < count; ++i)
    {
        vec2 range = osgSDF_objectRange(path, OSGSDF_FIRST_LAYER + i);
        crossings[i] = range.x < range.y ? range.x : 1e30;
        walls[i] = osgSDF_transparent;
        sides[i] = 0.0;
    }
    osgSDF_Layers layers;
    layers.sum = osgSDF_transparent;
#if OSGSDF_SLOTS
    for (int i = 0; i < OSGSDF_SLOTS; ++i)
        layers.fragments[i] = uvec2(0u);
    layers.count = 0;
    layers.latest = osgSDF_transparent;
    layers.latestDepth = 0.0;
    layers.isLatestSpread = false;
#endif
    vec4 backdrop = osgSDF_transparent;
    float t = count > 0 ? path.start : path.end;
    for (int work = 0; t < path.end && layers.sum.a > osgSDF_minTransmittance && work < osgSDF_workLimit; work += 100)
    {
        int nearest = 0;
        for (int i = 1; i < count; ++i)
            nearest = crossings[i] < crossings[nearest] ? i : nearest;
        float next = min(crossings[nearest], path.end);
#if OSGSDF_MAYBE_MEDIA
        if (OSGSDF_MEDIA != 0)
            osgSDF_integrateMedia(layers, path, t, next, sides, rayKind);
#endif
#if OSGSDF_IS_SENSOR
        bool isInside = false;
        for (int i = 0; i < count; ++i)
            isInside = isInside || (sides[i] < 0.0 && OSGSDF_FIRST_LAYER + i < osgSDF_effects_firstMedium);
        if (isInside)
            osgSDF_addBoundaries(layers, path, vec2(t, next));
#endif
        t = next;
        if (t < path.end)
        {
            osgSDF_addLayer(layers, walls[nearest], path, vec2(t));
            int object = OSGSDF_FIRST_LAYER + nearest;
            osgSDF_March march = osgSDF_newMarch(path, object, t, osgSDF_objectRange(path, object).y);
            march.side = sides[nearest] = sides[nearest] > 0.0 ? -1.0 : 1.0;
            march.mustCross = true;
            if (march.t < march.end)
                osgSDF_march(march);
            vec4 wall = osgSDF_transparent;
#if OSGSDF_MAYBE_HAS_WALLS
            if (march.isHit && march.t > path.start && march.t < wallEnd && object < osgSDF_effects_firstMedium)
                wall = mix(osgSDF_transparent, osgSDF_wallOf(path, march, rayKind, backdrop),
                           osgSDF_seen(osgSDF_advanced(path.scene, march.t).origin));
#endif
            walls[nearest] = wall;
            crossings[nearest] = march.isHit ? march.t : 1e30;
            hasGrazed = hasGrazed || march.grazedAt < osgSDF_never;
            work += march.work;
        }
    }
    if (OSGSDF_HAS_GLASS == 1)
        osgSDF_addLayer(layers, backdrop, path, vec2(osgSDF_never));
    return layers;
}

vec4 osgSDF_composite(osgSDF_Path path, float wallEnd, int rayKind, inout bool hasGrazed)
{
    vec4 sum = osgSDF_layersAlong(path, wallEnd, rayKind, hasGrazed).sum;
    // What is left would show as a ghost of what lies behind.
    return sum.a > osgSDF_minTransmittance ? sum : vec4(sum.rgb / (1.0 - sum.a), 0.0);
}
