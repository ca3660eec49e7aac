// Marches one ray, and writes its fragment.

void osgSDF_drawAt(vec2 windowPosition)
{
    osgSDF_Trace trace = osgSDF_trace(windowPosition);
    if (!trace.isHit)
        discard;
    gl_FragDepth = osgSDF_depthPlane(trace).z;
    osgSDF_shade(osgSDF_hitOf(trace));
}
