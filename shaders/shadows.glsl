// What a node's parts keep from each other: the light of a lamp, and that of the sky.

#if OSGSDF_SHADOWS == 2
// A ray that passes close to a surface, for the length that it has come, is in its penumbra (Quilez, "Soft shadows in
// raymarched SDFs", 2010). Near the closest approach, steps are a fraction of the distance, so that no bands form.
float osgSDF_penumbraShare(osgSDF_Path path, float toLamp, vec3 normal)
{
    float end = min(path.end,
                    osgSDF_boxSpan(path.unit, osgSDF_boxMin - osgSDF_penumbra.y, osgSDF_boxMax + osgSDF_penumbra.y).y);
    // The cone stays above the surface that it leaves, and closes again before a lamp, which may hang beside another.
    float opening = clamp(dot(normal, path.unit.direction), 1e-3, osgSDF_penumbra.x);
    float least = 1.0;
    float t = 2.0 * path.footprint.x;
    for (int i = int(osgSDF_zero); i < 200 && t < end && least > 0.02; ++i)
    {
        float pixel = osgSDF_pixelAt(path, t);
        float value = osgSDF_valueAt(osgSDF_advanced(path.unit, t).origin, pixel, osgSDF_opaqueReach);
        float width = min(min(t, toLamp - t) * opening, osgSDF_penumbra.y);
        least = min(least, value / width);
        t += max((OSGSDF_ANY_LOOSE ? 0.5 : 1.0) * max(value - least * width, 0.4 * value),
                 0.2 * pixel + 0.01 * min(t, toLamp - t));
    }
    return smoothstep(0.02, 1.0, least);
}
#endif

#if OSGSDF_SHADOWS
float osgSDF_lampPassing(osgSDF_Trace trace, osgSDF_Lamp lamp)
{
    osgSDF_Path path = osgSDF_pathFrom(trace, lamp.toLight);
    float toLamp = min(lamp.range / length(osgSDF_eyeTravel(path)), 1e30);
    path.end = min(path.end, toLamp);
    float t;
    float share = osgSDF_meetsOpaque(path, t) ? 0.0 : 1.0;
#if OSGSDF_SHADOWS == 2
    if (share > 0.0)
        share =
            osgSDF_penumbraShare(path, toLamp, osgSDF_normalized(trace.gradient) * min(length(trace.gradient), 1.0));
#endif
#if OSGSDF_LAYERS
    if (share > 0.0)
        share *= osgSDF_layers(path, path.end, osgSDF_towardsLight).a;
#endif
    return share;
}

void osgSDF_castShadows(osgSDF_Trace trace, osgSDF_Hit hit)
{
    // What a shadow's ray grazes is no reason to march more samples.
    bool hadGrazed = osgSDF_hasGrazed;
    for (int i = OSGSDF_LIGHT_COUNT > 1 ? int(osgSDF_zero) : 0; i < OSGSDF_LIGHT_COUNT; ++i)
    {
        osgSDF_Lamp lamp = osgSDF_lampAt(i, hit.position);
        osgSDF_passing[i] = 0.0;
        if (osgSDF_isOn(i) && lamp.share > 0.0 && dot(lamp.toLight, hit.normal) > 0.0)
            osgSDF_passing[i] = osgSDF_lampPassing(trace, lamp);
    }
    osgSDF_hasGrazed = hadGrazed;
}
#endif

#if OSGSDF_OCCLUSION
// Above an open surface, the field rises with the height. It falls short where something else is nearer (Evans, "Fast
// approximations for global illumination on dynamic scenes", 2006). Squaring the shortfall leaves no sample an edge.
float osgSDF_openness(osgSDF_Trace trace)
{
    const int samples = 6;
    vec3 normal = osgSDF_normalized(trace.gradient);
    // A blend flattens the field too, but there the gradient is no measure of how it rises further out.
    float slope = clamp(length(trace.gradient), osgSDF_leastSlope, OSGSDF_ANY_LOOSE ? 100.0 : 1.0);
    float reach = min(osgSDF_occlusionReach, osgSDF_opaqueReach / slope);
    float hidden = 0.0;
    for (int i = 1 + int(osgSDF_zero); i <= samples; ++i)
    {
        float height = reach * float(i) / float(samples);
        float value = osgSDF_valueAt(trace.ray.origin + height * normal, trace.footprint.x, osgSDF_opaqueReach);
        float lack = clamp(1.0 - (value + (OSGSDF_ANY_LOOSE ? 0.25 * trace.lift : 0.0)) / (height * slope), 0.0, 1.0);
        hidden += lack * lack * (2.0 - lack);
    }
    return trace.isCap || trace.isInnerWall ? 1.0 : 1.0 - 0.65 * hidden / float(samples);
}
#endif
