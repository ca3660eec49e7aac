// Marches each pixel or, on a multisampled target, each sample.

void main()
{
#if OSGSDF_PER_SAMPLE
    osgSDF_Trace trace = osgSDF_trace(floor(gl_FragCoord.xy) + gl_SamplePosition);
#else
    osgSDF_Trace trace = osgSDF_trace(floor(gl_FragCoord.xy) + 0.5);
#endif
    if (!trace.isHit)
        discard;
    gl_FragDepth = osgSDF_depthPlane(trace).z;
    osgSDF_shade(osgSDF_hitOf(trace));
}
