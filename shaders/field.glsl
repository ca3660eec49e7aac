// The parts of a field. Generated code or cells.glsl puts them together, as two functions:
//   osgSDF_fieldSpan     for marching: a lower bound on the field along a stretch of the ray;
//   osgSDF_fieldSurface  for shading: the gradient and colour at a point.
// osgSDF_number(i) reads the records of field/Records.cpp. osgSDF_primitive and osgSDF_isConvex are generated.

// A stretch of a ray, in the coordinates of some frame.
struct osgSDF_Stretch
{
    vec3 start;
    vec3 travel;
};

// What holds for a stretch in every frame.
struct osgSDF_Probe
{
    // 1 to look for the solid from outside, -1 to look for the outside from within: the field is then negated.
    float side;
    // Under a pixel long, so that any formula may be taken as straight.
    bool isShort;
    // The share of the stretch that comes before a mirror plane, where the bounds end.
    float validShare;
};

// A span is a vec3. x is the value at the start of the stretch. The line from x to y, at its end, stays below the
// field. z is a share of the stretch that is known to be clear, where that is more than the line shows.
float osgSDF_clearShare(vec3 span)
{
    return max(span.z, clamp((span.x + 2.0 * osgSDF_noise) / max(span.x - span.y, 1e-30), 0.0, 1.0));
}

mat3 osgSDF_rows(int address)
{
    return mat3(osgSDF_number(address).xyz, osgSDF_number(address + 1).xyz, osgSDF_number(address + 2).xyz);
}

vec3 osgSDF_enterFrame(int frame, vec3 point)
{
    return vec4(point, 1.0) * mat3x4(osgSDF_number(frame), osgSDF_number(frame + 1), osgSDF_number(frame + 2));
}

vec3 osgSDF_mirrorSigns(int frame, vec3 point)
{
    return 1.0 - 2.0 * osgSDF_number(frame + 3).xyz * vec3(lessThan(point, vec3(0.0)));
}

osgSDF_Stretch osgSDF_mirrorStretch(int frame, osgSDF_Stretch outer, inout osgSDF_Probe probe)
{
    vec3 start = osgSDF_enterFrame(frame, outer.start);
    vec3 travel = outer.travel * osgSDF_rows(frame);
    // A ray that has stopped on the plane belongs to the side that it is going to.
    vec3 signs = osgSDF_mirrorSigns(frame, start + sign(travel) * (0.25 * osgSDF_noise));
    start *= signs;
    travel *= signs;
    vec3 approach = -travel * osgSDF_number(frame + 3).xyz;
    vec3 shares = mix(vec3(1.0), start / approach, greaterThan(approach, max(start, 0.0)));
    probe.validShare = min(min(probe.validShare, shares.x), min(shares.y, shares.z));
    return osgSDF_Stretch(start, travel);
}

// `polarity` is -1 for a cutter.
vec3 osgSDF_leafSpan(int kind, int leaf, bool isUpright, float polarity, osgSDF_Stretch stretch, osgSDF_Probe probe)
{
    vec4 center = osgSDF_number(leaf);
    vec4 arguments = vec4(center.w, osgSDF_number(leaf + 1).xyz);
    vec3 start = stretch.start - center.xyz;
    vec3 travel = stretch.travel;
    if (!isUpright)
    {
        mat3 rows = osgSDF_rows(leaf + 2);
        start *= rows;
        travel *= rows;
    }
    float sense = polarity * probe.side;
    vec4 here = osgSDF_primitive(kind, start, arguments);
    // A convex field lies above its tangent, and its negation above its chord. Others have only Lipschitz's bound.
    float rise = dot(here.xyz, travel);
    if (!osgSDF_isConvex(kind))
        rise = probe.isShort ? rise : -sense * length(travel);
    else if (sense < 0.0)
        rise = osgSDF_primitive(kind, start + travel, arguments).w - here.w;
    return vec3(sense * here.w, sense * (here.w + rise), 0.0);
}

// `sense` is 1 for the lesser of two values and -1 for the greater.
vec3 osgSDF_foldSpans(vec3 a, vec3 b, float sense, float blend, bool isExponential)
{
    if (sense < 0.0)
    {
        // An intersection is convex in its operands, so it lies above its tangent.
        vec2 folded = osgSDF_union(-a.x, -b.x, blend, isExponential);
        return vec3(-folded.x, mix(a.y - a.x, b.y - b.x, folded.y) - folded.x, max(osgSDF_clearShare(a), osgSDF_clearShare(b)));
    }
    // A union is concave in its operands, so it lies above its chord.
    if (blend == 0.0)
        return vec3(min(a.xy, b.xy), min(osgSDF_clearShare(a), osgSDF_clearShare(b)));
    return vec3(osgSDF_union(a.x, b.x, blend, isExponential).x, osgSDF_union(a.y, b.y, blend, isExponential).x, 0.0);
}

// A point in some frame, and the matrix that takes a gradient from there back to unit space.
struct osgSDF_Place
{
    vec3 point;
    mat3 pullBack;
};

// Colours are premultiplied by their share, which is in alpha. What is left is inherited.
struct osgSDF_Surface
{
    // The gradient, and the value.
    vec4 field;
    vec4 color;
    // The colour of the solid here, which cutters do not change.
    vec4 body;
};

osgSDF_Place osgSDF_mirrorPlace(int frame, osgSDF_Place outer)
{
    vec3 point = osgSDF_enterFrame(frame, outer.point);
    vec3 signs = osgSDF_mirrorSigns(frame, point);
    mat3 rows = osgSDF_rows(frame);
    return osgSDF_Place(point * signs, outer.pullBack * mat3(rows[0] * signs.x, rows[1] * signs.y, rows[2] * signs.z));
}

osgSDF_Surface osgSDF_leafSurface(int kind, int leaf, bool isUpright, float polarity, vec3 point)
{
    vec4 center = osgSDF_number(leaf);
    vec4 arguments = vec4(center.w, osgSDF_number(leaf + 1).xyz);
    vec3 local = point - center.xyz;
    mat3 rows = mat3(1.0);
    if (!isUpright)
    {
        rows = osgSDF_rows(leaf + 2);
        local *= rows;
    }
    vec4 field = osgSDF_primitive(kind, local, arguments);
    if (!isUpright)
        field.xyz = rows * field.xyz;
    vec4 color = osgSDF_number(leaf + 5);
    return osgSDF_Surface(field * polarity, color, color);
}

osgSDF_Surface osgSDF_leaveFrame(osgSDF_Surface surface, osgSDF_Place place)
{
    surface.field.xyz = place.pullBack * surface.field.xyz;
    return surface;
}

// `a` is the earlier child.
osgSDF_Surface osgSDF_foldSurfaces(osgSDF_Surface a, osgSDF_Surface b, float sense, float blend, bool isExponential, bool cuts)
{
    vec2 folded = osgSDF_union(sense * a.field.w, sense * b.field.w, blend, isExponential);
    if (cuts)
    {
        b.color += (1.0 - b.color.a) * a.body;
        b.body = a.body;
    }
    return osgSDF_Surface(vec4(mix(a.field.xyz, b.field.xyz, folded.y), sense * folded.x), mix(a.color, b.color, folded.y),
                          mix(a.body, b.body, folded.y));
}
