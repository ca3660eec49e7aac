// Finds where a ray first meets the surface.
//
// Each step bounds the field from below by a line over a stretch of the ray, and goes to where that line meets zero.
// Near a surface this is Newton's method, so a grazing ray costs no more than a steep one. No step is shorter than
// sphere tracing's, and none passes a surface.

// Whether the ray may have come within half a pixel of a surface and gone on. Something thin may then lie beside it.
bool osgSDF_hasGrazed = false;

// Where the last step outside the solid began, and the value there.
vec2 osgSDF_outside = vec2(0.0);

// Where only a Lipschitz constant is known, a short step does not mean that the surface is near: the ray may graze
// it, or the field may be steep. The last two values tell. Returns whether this is a hit, and lengthens the step.
bool osgSDF_closeIn(float t, float value, float pixel, inout float advance)
{
    float near = osgSDF_nearEnough * pixel;
    float rest = value < osgSDF_outside.y ? value * (t - osgSDF_outside.x) / (osgSDF_outside.y - value) : 1e30;
    // A fractal's field may never reach zero.
    bool isHit = rest < near || value < (OSGSDF_ANY_ESTIMATE ? 0.5 : 0.05) * near;
    if (value < 2.0 * near)
        advance = max(advance, rest < 1e30 ? min(rest, 4.0 * near) : isHit ? 0.0 : 0.5 * near);
    return isHit && value < 2.0 * near;
}

// Tries a stretch of length `reach`, and sets the next one's. Returns true on a hit.
bool osgSDF_step(osgSDF_Ray ray, vec2 footprint, float side, vec2 planes, float setEnd, float end, inout float t,
                 inout float reach)
{
    reach = min(reach, setEnd - t);
    float pixel = footprint.x + t * footprint.y;
    osgSDF_Probe probe = osgSDF_Probe(t, reach, 0.5 * pixel, side, planes, 1e30, 0.0, 1e30);
    vec4 span = osgSDF_fieldSpan(ray, probe);
    bool isWithin = span.x < -osgSDF_noise;

    vec2 clear = osgSDF_clearShares(span, probe) * reach;
    float advance = clear.x;
    bool isBlocked = advance < 0.999 * reach;
    if (OSGSDF_ANY_FRAMED)
        probe.seam = min(probe.seam, min(t - probe.planes.x, probe.planes.y - t));
    if (OSGSDF_CELLS == 1 && OSGSDF_ANY_FRAMED && t + advance > probe.planes.y)
    {
        advance = probe.planes.y - t;
        isBlocked = false;
    }
    bool isNear = isBlocked && advance < osgSDF_nearEnough * pixel && probe.seam > pixel;
    bool isLimited = OSGSDF_ANY_BODY && advance > probe.limit;
    if (OSGSDF_ANY_BODY)
        advance = min(advance, probe.limit);
    bool isCreeping = isNear && !isLimited;
    if (OSGSDF_ANY_LOOSE && isNear)
        isNear = !isLimited && osgSDF_closeIn(t, span.x, pixel, advance);
    if (osgSDF_mustCross && isCreeping)
        advance =
            min(1.05 * advance + (OSGSDF_ANY_LOOSE ? 0.25 : 0.03) * osgSDF_nearEnough * pixel, 0.999 * (setEnd - t));
    // A paste's Lipschitz constant and a terrain's lines are estimates, so the last step can have been too long.
    if (OSGSDF_ANY_BODY && isWithin && span.x < -0.5 * pixel && t - osgSDF_outside.x > pixel + 8.0 * osgSDF_noise)
    {
        reach = 0.25 * (t - osgSDF_outside.x);
        t -= 2.0 * reach;
        advance = 0.0;
        clear.y = 0.0;
        isWithin = false;
        isNear = false;
    }
    else
    {
        osgSDF_outside = vec2(t, span.x);
        t += isWithin ? 0.0 : advance + 0.25 * osgSDF_noise;
        reach = isLimited ? max(2.0 * advance, 0.5 * reach) : isBlocked ? 2.0 * advance + osgSDF_noise : 4.0 * reach;
    }
    // Every ray comes close just before its hit, which does not count.
    osgSDF_hasGrazed = osgSDF_hasGrazed || advance - clear.y > (t < end ? 8.0 * pixel : 0.0);
    return isWithin || (isNear && !osgSDF_mustCross);
}

// The ray's direction has length 1. A pixel at t is (footprint.x + t footprint.y) across. On a hit, t is left there: it
// has not moved at all if the ray began beyond the surface.
bool osgSDF_march(osgSDF_Ray ray, vec2 footprint, float side, float end, inout float t)
{
    osgSDF_aimField(ray);
    float reach = end - t;
    // The stretch of the ray for which the field is set up: a cell, or up to a mirror plane.
    float setEnd = OSGSDF_CELLS == 1 || OSGSDF_ANY_FRAMED ? t : end;
    const vec2 noPlanes = vec2(-1e30, 1e30);
    vec2 planes = noPlanes;
    bool isHit = false;
    osgSDF_outside = vec2(t, 0.0);
    for (osgSDF_work = 0; !isHit && t < end; osgSDF_work += OSGSDF_STEP_COUNT + 1)
    {
        osgSDF_setNoise(ray, t);
        if (t >= setEnd)
        {
#if OSGSDF_CELLS
            isHit = osgSDF_seek(ray, side, end, t, setEnd);
#else
            planes = osgSDF_mirrorField(ray, t, noPlanes);
            setEnd = min(planes.y, end);
#endif
            reach = setEnd - t;
            osgSDF_outside = vec2(t, 0.0);
        }
        // A ray that runs out of work is creeping along a surface.
        if (OSGSDF_CELLS == 0 || (!isHit && t < setEnd))
            isHit = osgSDF_step(ray, footprint, side, planes, setEnd, end, t, reach) || osgSDF_work > osgSDF_workLimit;
    }
    return isHit;
}
