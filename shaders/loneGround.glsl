// In place of march.glsl, for a field that is one endless body with lines of its own, such as a terrain. Its rays take
// dozens of steps, and each is spared the care that cuts, mirrors and boxes need.

bool osgSDF_hasGrazed = true;

bool osgSDF_march(osgSDF_Ray ray, vec2 footprint, float side, float end, inout float t)
{
    osgSDF_Ray inner = osgSDF_enterLeaf(0, false, ray);
    osgSDF_setNoise(ray, t);
    float start = t;
    // After a head start, the ground is near.
    float reach = min(end - t, 30.0 * (footprint.x + t * footprint.y));
    // The last step that began outside the solid: its start, and the value there.
    vec2 outside = vec2(t, 0.0);
    float value = 0.0;
    float pixel = 0.0;
    int stepWork = 1 + int(osgSDF_number(7).w);
    for (osgSDF_work = 0; t < end && osgSDF_work <= osgSDF_workLimit; osgSDF_work += stepWork)
    {
        pixel = footprint.x + t * footprint.y;
        osgSDF_Probe probe = osgSDF_Probe(t, reach, 0.5 * pixel, side, vec2(0.0), 0.0, 0.0, 0.0);
        vec2 line = osgSDF_body0_innerSpan(0, osgSDF_advanced(inner, t), probe).xy;
        value = line.x;
        float near = osgSDF_nearEnough * pixel + osgSDF_noise;
        // The lines are estimates, so the last step can have been too long.
        bool hasOvershot = value < -4.0 * near && t > outside.x + near;
        if (value < near && !hasOvershot)
            break;
        float advance = hasOvershot ? 0.5 * (outside.x - t) : reach * value / max(value - line.y, value);
        outside = hasOvershot ? outside : vec2(t, value);
        reach = hasOvershot ? -0.5 * advance : (line.y < 0.0 ? 2.0 : 4.0) * advance;
        t += advance;
        reach = min(reach, end - t);
    }
    bool isHit = t < end;
    if (t > start && value < outside.y)
        t += clamp(value * (t - outside.x) / (outside.y - value), outside.x - t, 4.0 * pixel);
    return isHit;
}
