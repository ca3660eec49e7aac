// The one loop that finds where a ray meets the surface, for view, shadow and reflected rays alike.
//
// How far a step goes is up to a step policy, chosen for the whole shader by render/codegen/ShaderSources.cpp:
//
//   segment_tracing.glsl  any field
//   sphere_tracing.glsl   a field that is one user GLSL shape
//   sector_roots.glsl     a sensor that is one SphereSector
//   cone_tracing.glsl     the cone prepass
//
// A policy has a state, osgSDF_Stepper, and three functions: osgSDF_startSteps; osgSDF_step, which returns whether
// the march goes on; and osgSDF_endSteps.

#include "field/field.glsl"
#include "march/path.glsl"

struct osgSDF_March
{
    // A path's, in unit space.
    osgSDF_Ray ray;
    vec2 footprint;
    // The object to march. In a grid, the march leaves the list of the last cell here.
    osgSDF_Tape tape;
    // As in osgSDF_Segment.
    float side;
    // End beyond the surface and not merely near it, so that another march can go on from there.
    bool mustCross;
    // A hit leaves t at the surface, or unchanged if the ray began beyond the surface.
    float t;
    float end;
    bool isHit;
    // Where the ray may first have passed within half a pixel of a surface, so that something thin may lie beside it.
    float grazedAt;
    int work;
};

osgSDF_March osgSDF_newMarch(osgSDF_Path path, int object, float start, float end)
{
    return osgSDF_March(path.unit, path.footprint, osgSDF_Tape(object, 0, 0), 1.0, false, start, end, false,
                        osgSDF_never, 0);
}

#include "generated/step_policy.glsl"

// march.t must be less than march.end.
void osgSDF_march(inout osgSDF_March march)
{
    march.isHit = false;
    march.work = 0;
    osgSDF_Stepper stepper = osgSDF_startSteps(march);
#ifdef OSGSDF_POLICY_HAS_LOOP
    osgSDF_step(march, stepper);
#else
    while (march.work <= osgSDF_workLimit)
        if (!osgSDF_step(march, stepper))
            break;
#endif
    osgSDF_endSteps(march, stepper);
}
