// All that is translucent along a path: the walls of solids and the media between them, from front to back.
// A colour here is premultiplied, and its alpha is the share of what lies behind that shows through.

// Where a path comes from. For one towards a light, only the alpha counts.
const int osgSDF_fromEye = 0;
const int osgSDF_fromMirror = 1;
const int osgSDF_towardsLight = 2;

// Behind this alpha, nothing shows.
const float osgSDF_leastShown = 0.004;

// For each solid: where the path next crosses its surface, the wall there, and which side the path is on until then.
// The side is 1 outside, -1 inside, and 0 while the solid has not been marched, and its crossing is that of its box.
float osgSDF_crossings[OSGSDF_LAYERS];
vec4 osgSDF_walls[OSGSDF_LAYERS];
float osgSDF_sides[OSGSDF_LAYERS];

#define osgSDF_layerCount (OSGSDF_LAYERS == 1 ? 1 : osgSDF_solidCount - OSGSDF_FIRST_LAYER)

vec4 osgSDF_over(vec4 front, vec4 back)
{
    return vec4(front.rgb + front.a * back.rgb, front.a * back.a);
}

float osgSDF_rangeAlong(osgSDF_Path path, float t, int origin)
{
    return origin == osgSDF_fromEye ? osgSDF_fogRange(osgSDF_eyePoint(osgSDF_advanced(path.scene, t).origin))
                                    : t * length(osgSDF_eyeTravel(path));
}

#if OSGSDF_WALLS
// Call it when a march has just ended at t. An opaque wall hides what is behind it, and is drawn by another pass.
vec4 osgSDF_wallAt(osgSDF_Path path, float t, int origin)
{
    osgSDF_Trace trace = osgSDF_traceAt(path, t, false, vec3(0.0));
    float opacity = osgSDF_opacityOf(trace.finishes);
    vec4 wall = vec4(0.0, 0.0, 0.0, 1.0 - opacity);
    if (origin != osgSDF_towardsLight && opacity <= osgSDF_mostTranslucent)
    {
        osgSDF_Hit hit = osgSDF_hitOf(trace);
        vec3 heading = osgSDF_normalized(osgSDF_eyeTravel(path));
        float facing = dot(hit.normal, heading);
        hit.normal *= facing > 0.0 ? -1.0 : 1.0;
#if OSGSDF_MATERIALS
        opacity += (1.0 - opacity) * osgSDF_gloss.y * osgSDF_power(1.0 - abs(facing), 3.0);
#endif
        float mirrored = osgSDF_mirroredShare(heading, hit.normal);
        vec3 color =
            osgSDF_surfaceColor(hit, origin == osgSDF_fromEye ? osgSDF_toViewer(hit.position) : -heading, false) *
            opacity;
        if (mirrored > 0.0)
            color = mix(color, osgSDF_surroundings(reflect(heading, hit.normal)), mirrored);
        opacity += (1.0 - opacity) * mirrored;
        wall = vec4(osgSDF_fogged(color / max(opacity, 1e-6), osgSDF_rangeAlong(path, t, origin)) * opacity,
                    1.0 - opacity);
    }
    return wall;
}
#endif

#if OSGSDF_MEDIA
#define osgSDF_firstMediumLayer (OSGSDF_WALLS == 1 ? osgSDF_firstMedium - OSGSDF_FIRST_LAYER : 0)
#define osgSDF_mediumCount (OSGSDF_MEDIA == 1 ? 1 : osgSDF_solidCount - osgSDF_firstMedium)

// For each medium, its density where the last step ended.
float osgSDF_densities[OSGSDF_LAYERS];

// Adds the media that the path is in, from t to the end. Density counts as linear over a step, and is cut off at 0.
// That leaves no slices where steps enter a billow, so they need no jitter, which would crawl.
vec4 osgSDF_throughMedia(vec4 sum, osgSDF_Path path, float t, float end, int origin)
{
    float stride = 1e30;
    bool isPatchy = false;
    for (int i = osgSDF_firstMediumLayer; i < osgSDF_firstMediumLayer + osgSDF_mediumCount; ++i)
    {
        vec4 numbers = osgSDF_sides[i] < 0.0 ? osgSDF_solidTexel(OSGSDF_FIRST_LAYER + i, 2) : vec4(0.0, 0.0, 0.0, 1e30);
        stride = min(stride, numbers.w);
        isPatchy = isPatchy || numbers.z > 0.0;
        osgSDF_densities[i] = 0.0;
    }
    t = stride < 1e30 ? t : end;

    bool isShadow = origin == osgSDF_towardsLight;
    stride = max(stride * (isShadow ? 3.0 : 0.85), path.footprint.x);
    // In noise, steps end at the rungs of a ladder that is the same for neighbouring rays, or their errors would show
    // as ripples. In an endless node, the rungs part with the distance from the eye.
    float spread = OSGSDF_ENDLESS == 1 && isPatchy ? clamp(8.0 * path.footprint.y, 1e-5, 0.005) : 0.0;
    float rung = spread > 0.0 ? log(1.0 + spread * max(t, 0.0) / stride) / (spread - 0.5 * spread * spread)
                 : isPatchy   ? t / stride
                              : 0.0;
    osgSDF_Medium medium = osgSDF_mediumAt(osgSDF_firstMedium);
    vec3 heading = osgSDF_normalized(osgSDF_eyeTravel(path));
    // In rungs. The first step has no length, and only takes a sample.
    float pace = 0.0;
    // The longer a path is, the more it skips, so that any ends within the steps that it has.
    float haste = 1.0;
    for (int steps = 0; steps < 256 && t < end && sum.a > osgSDF_leastShown; ++steps)
    {
        float blur = max(haste * (stride + spread * max(t, 0.0)), osgSDF_pixelAt(path, t));
        float step = steps == 255 ? end - t : min(pace * blur, end - t);
        // The colour times the optical depth, and that depth.
        vec4 found = vec4(0.0);
        for (int i = osgSDF_firstMediumLayer; i < osgSDF_firstMediumLayer + osgSDF_mediumCount; ++i)
        {
            if (osgSDF_sides[i] >= 0.0)
                continue;
            osgSDF_solid = OSGSDF_FIRST_LAYER + i;
            if (OSGSDF_MEDIA > 1)
                medium = osgSDF_mediumAt(osgSDF_solid);
            vec2 ends = vec2(osgSDF_densities[i],
                             osgSDF_density(medium, osgSDF_advanced(path.unit, t + step).origin,
                                            isShadow && medium.softness == 0.0 ? 0.0 : (isShadow ? 0.5 : 1.05) * blur,
                                            isShadow));
            osgSDF_densities[i] = ends.y;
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
                found.rgb += depth * osgSDF_glow(medium, osgSDF_advanced(path.unit, seen).origin,
                                                 osgSDF_eyePoint(osgSDF_advanced(path.scene, seen).origin), heading);
            }
        }
        if (found.a > 0.0)
        {
            float passed = exp(-found.a);
            vec3 color = osgSDF_fogged(min(found.rgb / found.a, 1.0), osgSDF_rangeAlong(path, t + 0.5 * step, origin));
            sum = osgSDF_over(sum, vec4(color * (1.0 - passed), passed));
        }
        t += step;
        pace = steps == 0 ? 1.0 - fract(rung) : isShadow ? 1.0 : 1.0 + 2.0 * (1.0 - sum.a) * (1.0 - sum.a);
        haste *= steps > (isShadow ? 12 : 80) ? 1.05 : 1.0;
    }
    return sum;
}
#endif

// Marches a solid on from where it was left. A wall at or behind `wallEnd` is left out.
void osgSDF_findCrossing(osgSDF_Path path, int layer, float wallEnd, int origin)
{
    osgSDF_solid = OSGSDF_FIRST_LAYER + layer;
    float t = osgSDF_crossings[layer];
    float side = osgSDF_sides[layer] > 0.0 ? -1.0 : 1.0;
    bool isHit = osgSDF_march(path.unit, path.footprint, side, osgSDF_solidSpan(path, osgSDF_solid).y, t);
    vec4 wall = vec4(0.0, 0.0, 0.0, 1.0);
#if OSGSDF_WALLS
    if (isHit && t > path.start && t < wallEnd && osgSDF_solid < osgSDF_firstMedium)
        wall = osgSDF_wallAt(path, t, origin);
#endif
    osgSDF_crossings[layer] = isHit ? t : 1e30;
    osgSDF_walls[layer] = wall;
    osgSDF_sides[layer] = side;
}

vec4 osgSDF_layers(osgSDF_Path path, float wallEnd, int origin)
{
    for (int i = 0; i < osgSDF_layerCount; ++i)
    {
        vec2 span = osgSDF_solidSpan(path, OSGSDF_FIRST_LAYER + i);
        osgSDF_crossings[i] = span.x < span.y ? span.x : 1e30;
        osgSDF_walls[i] = vec4(0.0, 0.0, 0.0, 1.0);
        osgSDF_sides[i] = 0.0;
    }
    osgSDF_mustCross = true;
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    float t = path.start;
    for (int work = 0; t < path.end && sum.a > osgSDF_leastShown && work < osgSDF_workLimit; work += 100)
    {
        int nearest = 0;
        for (int i = 1; i < osgSDF_layerCount; ++i)
            nearest = osgSDF_crossings[i] < osgSDF_crossings[nearest] ? i : nearest;
        float next = min(osgSDF_crossings[nearest], path.end);
#if OSGSDF_MEDIA
        sum = osgSDF_throughMedia(sum, path, t, next, origin);
#endif
        t = next;
        if (t < path.end)
        {
            sum = osgSDF_over(sum, osgSDF_walls[nearest]);
            osgSDF_findCrossing(path, nearest, wallEnd, origin);
            work += osgSDF_work;
        }
    }
    osgSDF_mustCross = false;
    // What is left would show as a ghost of what lies behind.
    return sum.a > osgSDF_leastShown ? sum : vec4(sum.rgb / (1.0 - sum.a), 0.0);
}
