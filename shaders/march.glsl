// Finds where a ray first meets the surface.
//
// Each step bounds the field from below by a line over a stretch of the ray, and goes to where that line meets zero.
// Near a surface this is Newton's method, so a grazing ray costs no more than a steep one. No step is shorter than
// sphere tracing's, and none passes a surface.

// Bounds a pixel's work, so that no scene can stall the driver. Each step counts once, and so does each part in it.
const int osgSDF_workLimit = 60000;

// `direction` has length 1. A pixel at t is (footprint.x + t footprint.y) across. On a hit, t is left there: it has
// not moved at all if the ray began beyond the surface.
bool osgSDF_march(vec3 origin, vec3 direction, vec2 footprint, float side, float end, inout float t)
{
    float reach = end - t;
    float cellEnd = OSGSDF_CELLS == 1 ? t : end;
    for (int work = 0; work < osgSDF_workLimit; work += OSGSDF_STEP_COUNT + 1)
    {
#if OSGSDF_CELLS
        if (t >= cellEnd)
        {
            if (osgSDF_seekCell(origin, direction, side, end, t, cellEnd))
                return true;
            if (t >= end)
                return false;
            reach = cellEnd - t;
        }
#endif
        reach = min(reach, cellEnd - t);
        float pixel = footprint.x + t * footprint.y;
        osgSDF_Probe probe = osgSDF_Probe(side, reach < pixel, 1.0);
        vec3 span = osgSDF_fieldSpan(osgSDF_Stretch(origin + t * direction, reach * direction), probe);
        if (span.x < -osgSDF_noise)
            return true;

        float clear = osgSDF_clearShare(span);
        bool isBlocked = clear < probe.validShare;
        float advance = min(clear, probe.validShare) * reach;
        t += advance + 0.25 * osgSDF_noise;
        // Only cuts, and unions seen from within, leave zeros that are no surface. Elsewhere, near enough is a hit.
        if (!OSGSDF_ANY_INTERSECTS && side > 0.0 && isBlocked && advance < 0.06 * pixel)
            return true;
        if (t >= end)
            return false;
        reach = isBlocked ? 2.0 * advance + osgSDF_noise : 4.0 * reach;
    }
    // A ray that runs out of work is creeping along a surface.
    return true;
}
