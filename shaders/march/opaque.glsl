// From a path to the first opaque surface along it.

#include "march/intersection.glsl"
#include "march/march.glsl"
#if OSGSDF_DRAWS_CAPS
#include "passes/cut/enclosure.glsl"
#endif

// The surface at which a march has ended. `cap` is the clip plane there, or -1.
osgSDF_Intersection osgSDF_intersectionOf(osgSDF_Path path, osgSDF_March march, bool isInnerWall, int cap)
{
    float pixel = osgSDF_pixelAt(path, march.t);
    float epsilon = osgSDF_epsilonAt(path.unit, march.t);
    // Terrain at a reduced resolution must not have more detail than that can show.
    float detail = OSGSDF_HAS_HEIGHT_MAP == 1 ? pixel * float(max(osgSDF_pass_stride, 1)) : pixel;
    osgSDF_Segment segment = osgSDF_segment(march.t, 0.0, detail, epsilon, 1.0, 0);
    osgSDF_Surface surface = osgSDF_fieldSurface(march.tape, osgSDF_advanced(path.unit, march.t).origin, segment);
    // The gradient is at hand, so a last Newton step costs next to nothing.
    float toZero = -surface.field.w / dot(surface.field.xyz, path.unit.direction);
    toZero = abs(toZero) < 2.0 * pixel + (OSGSDF_IS_ENDLESS == 1 ? 64.0 * epsilon : 0.0) ? toZero : 0.0;
    if (OSGSDF_DRAWS_CAPS == 1)
        surface.field.xyz *= -osgSDF_cut_keptSide;
    if (cap >= 0)
    {
        toZero = 0.0;
        surface.field.xyz = osgSDF_normalized(inverse(osgSDF_instance.rows) * -osgSDF_hostPlane(cap).xyz);
        surface.color = surface.uncutColor;
        surface.materials.xyz = vec3(surface.materials.ww, 0.0);
    }
    osgSDF_Intersection at =
        osgSDF_intersectionAt(path, march.t + toZero, surface.field.xyz, surface.color, surface.materials.xyz);
    at.object = march.tape.object;
    at.isInnerWall = isInnerWall;
    at.isCap = cap >= 0;
    return at;
}

#if OSGSDF_MAYBE_IS_MIXED
// Passes through an object's translucent walls. An object that the path starts in shows its inner wall.
void osgSDF_marchThroughWalls(osgSDF_Path path, inout osgSDF_March march)
{
    march.mustCross = march.side > 0.0 && march.tape.object >= OSGSDF_FIRST_LAYER;
    float start = march.t;
    bool isOpaque = false;
    for (int work = 0; !isOpaque && march.t < march.end && work < osgSDF_workLimit; work += march.work + 200)
    {
        osgSDF_march(march);
        isOpaque = march.isHit && !march.mustCross;
        if (march.isHit && march.mustCross && march.t > start)
            isOpaque = osgSDF_isOpaque(osgSDF_intersectionOf(path, march, false, -1).materials);
        march.t = march.isHit ? march.t : march.end;
        march.side = -march.side;
    }
    march.isHit = isOpaque;
}
#endif

// A new march goes through each object that has opaque walls, and keeps the nearest hit. One from within stays in its
// own.
void osgSDF_marchOpaque(osgSDF_Path path, inout osgSDF_March nearest)
{
#if OSGSDF_DRAWS_CAPS
    // A cap is a crossing of the cutter's surface that lies in a mesh. A path that starts inside finds so at once.
    float start = nearest.t;
    bool isCap = false;
    nearest.mustCross = true;
    nearest.side = 1.0;
    for (int work = 0; !isCap && nearest.t < nearest.end && work < osgSDF_workLimit; work += nearest.work + 1000)
    {
        osgSDF_march(nearest);
        if (nearest.isHit && nearest.t > start)
        {
            vec3 point = osgSDF_advanced(nearest.ray, nearest.t).origin;
            osgSDF_Segment segment =
                osgSDF_segment(nearest.t, 0.0, osgSDF_pixelAt(nearest, nearest.t), osgSDF_view_epsilon, 1.0, 0);
            vec4 field = osgSDF_fieldSurface(nearest.tape, point, segment).field;
            float slope = max(length(field.xyz), 1e-6);
            float toSurface = abs(field.w) < 4.0 * segment.coneRadius * slope ? -field.w / slope : 0.0;
            // Looking a little to the kept side, a face that is flush with the cutter gets a cap only where it has to.
            float beside = 8.0 * osgSDF_view_epsilon + 0.08 * segment.coneRadius;
            isCap = osgSDF_isEnclosed(point + field.xyz * ((toSurface + beside * osgSDF_cut_keptSide) / slope));
        }
        nearest.t = nearest.isHit ? nearest.t : nearest.end;
        nearest.side = -nearest.side;
    }
    nearest.isHit = isCap;
#elif OSGSDF_MAYBE_IS_MIXED
    osgSDF_March first = nearest;
    bool isInside = first.side < 0.0;
    nearest.isHit = false;
    nearest.t = path.end;
    int end = isInside ? first.tape.object + 1 : osgSDF_effects_opaqueEnd;
    for (int object = isInside ? first.tape.object : osgSDF_effects_firstObject; object < end; ++object)
    {
        vec2 range = isInside || OSGSDF_IS_MIXED == 0 ? vec2(path.start, path.end) : osgSDF_objectRange(path, object);
        osgSDF_March march = first;
        march.tape.object = object;
        march.t = range.x;
        march.end = min(range.y, nearest.t);
        osgSDF_marchThroughWalls(path, march);
        nearest.grazedAt = min(nearest.grazedAt, march.grazedAt);
        if (march.isHit || isInside)
        {
            nearest.isHit = march.isHit;
            nearest.t = march.t;
            nearest.tape = march.tape;
        }
    }
#else
    if (path.start < path.end)
        osgSDF_march(nearest);
#endif
}

// For a path that has not been clipped to the box.
osgSDF_March osgSDF_marchSecondary(osgSDF_Path path)
{
    path = osgSDF_withinBox(path);
    osgSDF_March march = osgSDF_newMarch(path, 0, path.start, path.end);
    osgSDF_marchOpaque(path, march);
    return march;
}

// `entry` is where the path would start if no plane cut it. A clip plane that cuts the solid is capped. The near plane
// leaves it open, as it would a mesh. The march skips to `likelyStart`, unless that proves to be in the solid.
osgSDF_Intersection osgSDF_firstOpaque(osgSDF_Path path, float entry, float likelyStart)
{
    // A fractal has detail between any two centres.
    bool isGuess = OSGSDF_IS_MIXED == 0 && !OSGSDF_ANY_ESTIMATE && likelyStart > path.start && likelyStart < path.end;
    osgSDF_March march = osgSDF_newMarch(path, 0, isGuess ? likelyStart : path.start, path.end);
    int cap = -1;
    bool isInnerWall = false;
    // A second call of the march would double the time to compile.
#if OSGSDF_MAYBE_MAY_START_INSIDE || OSGSDF_MAYBE_IS_PER_SAMPLE
    for (bool isDone = false; !isDone;)
#else
    bool isDone;
#endif
    {
        osgSDF_marchOpaque(path, march);
        bool isTooLate = isGuess && march.isHit && march.t == likelyStart;
        bool isCut = !isInnerWall && march.isHit && march.t == path.start && march.t > entry;
        cap = isCut ? path.startCap : -1;
        bool goesInside = OSGSDF_MAY_START_INSIDE == 1 && isCut && cap < 0;
        isInnerWall = isInnerWall || goesInside;
        march.side = isInnerWall ? -1.0 : 1.0;
        march.t = isTooLate ? path.start : march.t;
        isGuess = false;
        isDone = !goesInside && !isTooLate;
    }
    if (isInnerWall && !march.isHit)
    {
        cap = path.endCap;
        march.t = path.end;
        march.isHit = cap >= 0;
    }
    osgSDF_Intersection at = osgSDF_noIntersection(path);
    if (march.isHit)
        at = osgSDF_intersectionOf(path, march, isInnerWall, cap);
    at.grazedAt = march.grazedAt;
    at.hasGrazed = march.grazedAt < osgSDF_never;
    return at;
}
