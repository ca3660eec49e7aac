// Finds where a ray first meets the surface.
//
// Each step bounds the field from below by a line over a stretch of the ray, and goes to where that line meets zero.
// Near a surface this is Newton's method, so a grazing ray costs no more than a steep one. No step is shorter than
// sphere tracing's, and none passes a surface.

// Bounds a pixel's work, so that no scene can stall the driver. Each step counts once, and so does each part in it.
const int osgSDF_workLimit = 60000;

// Whether the ray has come within a pixel of a surface and gone on. Something thin may then lie beside it.
bool osgSDF_hasGrazed = false;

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
        osgSDF_Probe probe = osgSDF_Probe(t, reach, side, t + reach, 1e30);
        vec3 span = osgSDF_fieldSpan(osgSDF_Ray(origin, direction), probe);
        if (span.x < -osgSDF_noise)
            return true;

        float advance = osgSDF_clearShare(span) * reach;
        bool isBlocked = advance < min(reach, probe.validEnd - t) * 0.999;
        t = min(t + advance, probe.validEnd) + 0.25 * osgSDF_noise;
        float pixel = footprint.x + t * footprint.y;
        if (isBlocked && advance < 0.25 * pixel && probe.seam > pixel)
            return true;
        osgSDF_hasGrazed = osgSDF_hasGrazed || (span.x < pixel && advance > 8.0 * pixel);
        if (t >= end)
            return false;
        reach = isBlocked ? 2.0 * advance + osgSDF_noise : 4.0 * reach;
    }
    // A ray that runs out of work is creeping along a surface.
    return true;
}
