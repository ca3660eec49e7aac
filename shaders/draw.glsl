// Marches one ray, and writes its fragment.

void osgSDF_drawAt(vec2 windowPosition)
{
    osgSDF_Trace trace = osgSDF_trace(windowPosition);
    if (trace.isHit)
    {
        gl_FragDepth = osgSDF_depthPlane(trace).z;
        osgSDF_shade(osgSDF_hitOf(trace));
    }
    // A discard must come last: after one, Mesa 22's llvmpipe marches through the walls of a pruned tree.
    if (!trace.isHit)
        discard;
}
