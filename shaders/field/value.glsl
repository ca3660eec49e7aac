#include "field/field.glsl"

// An object's field at any point, for effects that look away from the surface. It is clamped to the narrow band, since
// beyond that a grid has pruned it and complex primitives are skipped. A grid with no band keeps only the sign.
float osgSDF_valueAt(int object, vec3 point, float pixel, float bandWidth, bool wantsDistance)
{
    osgSDF_Ray ray = osgSDF_Ray(point, vec3(0.0, 0.0, 1.0));
    osgSDF_Segment segment = osgSDF_segment(0.0, 0.0, pixel, osgSDF_epsilonAt(ray, 0.0), 1.0, 0);
    segment.distanceBand = wantsDistance ? bandWidth : 0.0;
    osgSDF_LeafRays leafRays;
    osgSDF_transformRay(ray, leafRays);
#if OSGSDF_HAS_GRID
    osgSDF_Tape tape = osgSDF_outerTape(object);
    uint kind = tape.first == tape.end ? OSGSDF_EMPTY : OSGSDF_CROSSED;
    if (OSGSDF_IS_PRUNED && max(abs(point.x), max(abs(point.y), abs(point.z))) < 0.9999)
    {
        uint shift;
        ivec2 roots = osgSDF_rootsOf(object);
        uvec2 cell = osgSDF_cellAt(roots.y != 0 ? roots.y : roots.x, floatBitsToUint(0.5 * point + 1.5), shift);
        tape = osgSDF_cellTape(object, cell);
        kind = cell.x & OSGSDF_KIND_MASK;
    }
    float value = kind == OSGSDF_SOLID ? -bandWidth : bandWidth;
    if (kind == OSGSDF_CROSSED)
        value = osgSDF_fieldBound(tape, leafRays, ray, segment).x;
#else
    osgSDF_reflectRay(ray, 0.0, leafRays);
    float value = osgSDF_fieldBound(osgSDF_Tape(object, 0, 0), leafRays, ray, segment).x;
#endif
    return clamp(value, -bandWidth, bandWidth);
}
