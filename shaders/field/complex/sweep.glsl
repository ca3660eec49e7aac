// A Sweep: the least value of its child along a path. shared/sweep.glsl has the search.

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface, inout osgSDF_Segment segment)
{
    int at = osgSDF_tableAt(leaf);
    int maxWork = segment.work + osgSDF_workLimit;
    osgSDF_SweepSearch search = osgSDF_startSweep(point, at);
    while (search.segment >= 0 && segment.work <= maxWork)
    {
        osgSDF_Surface child = $self_surface0(search.point, at + $address0, segment);
        if (child.field.w < search.least.w)
            surface = child;
        search = osgSDF_continueSweep(search, point, child.field, 0.02 * segment.coneRadius, at);
        segment.work += $instructions;
    }
    surface.field = search.least;
    return surface;
}

// A convex field lies above its tangents, and below its chords.
vec4 $self_innerBound(int leaf, osgSDF_Ray ray, inout osgSDF_Segment segment)
{
    bool isConvex = osgSDF_number(osgSDF_tableAt(leaf)).w != 0.0;
    vec3 travel = ray.direction * segment.extent;
    vec2 line = vec2(0.0);
    for (int end = 0; end < (isConvex && segment.side < 0.0 ? 2 : 1); ++end)
    {
        vec4 field = $self_innerSurface(leaf, ray.origin + float(end) * travel, osgSDF_noSurface, segment).field;
        field *= segment.side;
        line =
            end == 0 ? field.w + vec2(0.0, isConvex ? dot(field.xyz, travel) : -length(travel)) : vec2(line.x, field.w);
    }
    return vec4(line - vec2(0.0, segment.drift), 0.0, 0.0);
}
