// The first pass of smoothing: marches each pixel's centre into the scratch picture. It writes misses too.

out uvec2 osgSDF_center;

void main()
{
    osgSDF_Trace trace = osgSDF_trace(gl_FragCoord.xy);
    osgSDF_center = uvec2(0u, osgSDF_hasGrazed ? osgSDF_centerDoubtful : osgSDF_centerMissed);
    // An inner wall can have an alpha of its own, for which there is no room.
    if (trace.isHit)
        osgSDF_center =
            osgSDF_packCenter(osgSDF_depthPlane(trace).z, osgSDF_litColor(osgSDF_hitOf(trace)).rgb,
                              osgSDF_hasGrazed || osgSDF_isBack(trace) ? osgSDF_centerDoubtful : osgSDF_centerHit);
}
