// The first pass over a terrain: how far all rays of a tile of pixels can go before any comes near the ground.

out uvec2 osgSDF_tile;

void main()
{
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_tiles.xy + gl_FragCoord.xy * osgSDF_tiles.z, entry);
    osgSDF_aimField(path.unit);
    float t = path.start;
    float reach = path.end - t;
    float headStart = -1e30;
    for (int steps = 0; steps < 200 && t < path.end; ++steps)
    {
        reach = min(reach, path.end - t);
        vec2 margin = osgSDF_tiles.w * vec2(osgSDF_pixelAt(path, t), osgSDF_pixelAt(path, t + reach));
        // A body is skipped outside its box, which this widens by the margin.
        osgSDF_noise = 0.25 * margin.y;
        osgSDF_Probe probe =
            osgSDF_Probe(t, reach, 0.5 * osgSDF_pixelAt(path, t), 1.0, vec2(-1e30, 1e30), 1e30, 0.0, 1e30);
        vec2 line = osgSDF_fieldSpan(path.unit, probe).xy - margin;
        if (line.x < -0.5 * margin.x)
            break;
        headStart = t - margin.x;
        if (line.x < 0.1 * margin.x)
            break;
        float advance = min(reach * line.x / max(line.x - line.y, line.x), probe.limit);
        reach = (line.y < 0.0 || advance == probe.limit ? 2.0 : 4.0) * advance;
        t += advance;
        headStart = t < path.end ? headStart : t - margin.y;
    }
    osgSDF_tile = uvec2(floatBitsToUint(headStart), 0u);
}
