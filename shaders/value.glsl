// The current solid's field at any point, for effects that look away from the surface. Beyond `reach` from zero, a
// large tree does not know its value, and a body is skipped. So there it is cut off, in the same way for all.

float osgSDF_valueAt(vec3 point, float pixel, float reach)
{
    osgSDF_Ray ray = osgSDF_Ray(point, vec3(0.0, 0.0, 1.0));
    osgSDF_Probe probe = osgSDF_Probe(0.0, 0.0, 0.5 * pixel, 1.0, vec2(-1e30, 1e30), 1e30, 0.0, 1e30);
    osgSDF_work = 0;
    osgSDF_aimField(ray);
    float value = reach;
#if OSGSDF_CELLS
    uvec2 cell = uvec2(uint(osgSDF_outerSteps.x) << OSGSDF_ADDRESS_SHIFT, osgSDF_outerSteps.y - osgSDF_outerSteps.x);
    cell.x |= cell.y == 0u ? OSGSDF_EMPTY : OSGSDF_CROSSED;
    if (max(abs(point.x), max(abs(point.y), abs(point.z))) < 0.9999)
    {
        osgSDF_root = int(osgSDF_word(osgSDF_directory + 2 * osgSDF_solid).y);
        uint shift;
        cell = osgSDF_cellAt(floatBitsToUint(0.5 * point + 1.5), shift);
    }
    osgSDF_useSteps(cell);
    if ((cell.x & OSGSDF_KIND_MASK) == OSGSDF_CROSSED)
        value = osgSDF_fieldSpan(ray, probe).x;
    else if ((cell.x & OSGSDF_KIND_MASK) == OSGSDF_SOLID)
        value = -reach;
#else
    osgSDF_mirrorField(ray, 0.0, probe.planes);
    value = osgSDF_fieldSpan(ray, probe).x;
#endif
    return clamp(value, -reach, reach);
}
