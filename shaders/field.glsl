// The parts of a field. Generated code or cells.glsl puts them together, as two functions:
//   osgSDF_fieldSpan     for marching: a lower bound on the field along a stretch of the ray;
//   osgSDF_fieldSurface  for shading: the gradient and colour at a point.
// Generated code takes the ray into each leaf's space ahead of the march, in two more:
//   osgSDF_aimField      once;
//   osgSDF_mirrorField   at each mirror plane, for the leaves below Mirrors. It returns the planes around t.
// Each function has one return, since NVIDIA's compiler makes a loop of a function with more.
// osgSDF_number(i) reads the records of field/Records.cpp. osgSDF_primitive and osgSDF_endBounds are generated.

// Bounds a pixel's work, so that no scene can stall the driver. Each step counts once, and so does each part in it.
const int osgSDF_workLimit = 60000;
int osgSDF_work = 0;

// Which of a node's solids all of these functions stand for.
int osgSDF_solid = 0;
// A march must then end beyond the surface, and not merely near it, so that the next can go on from there.
bool osgSDF_mustCross = false;

// A ray, in the coordinates of some frame. Its t is the same in all of them.
struct osgSDF_Ray
{
    vec3 origin;
    vec3 direction;
};

osgSDF_Ray osgSDF_advanced(osgSDF_Ray ray, float t)
{
    return osgSDF_Ray(ray.origin + t * ray.direction, ray.direction);
}

void osgSDF_setNoise(osgSDF_Ray ray, float t)
{
#if OSGSDF_ENDLESS
    osgSDF_noise = osgSDF_nearNoise * max(1.0, 0.125 * length(ray.origin) + 0.5 * abs(t));
#endif
}

// A stretch of the ray, and what the field has to say about it beside its bound.
struct osgSDF_Probe
{
    float t;
    float reach;
    float nearMiss;
    // 1 to look for the solid from outside, -1 to look for the outside from within: the field is then negated.
    float side;
    // The t of the last mirror plane, and of the next, where the bounds end. A zero on one can be a skin too.
    vec2 planes;
    // How near to zero both operands of any one intersection are. There, a zero can be a skin and no surface.
    float seam;
    // Below a warp, the true path strays from the ray. It does so by at most this at the end, and in proportion before.
    float drift;
    // The bounds hold for only this much of the stretch.
    float limit;
};

float osgSDF_offsetOf(int leaf)
{
    return OSGSDF_ANY_OFFSET ? osgSDF_number(leaf + 2).w : 0.0;
}

// A span is a vec4. x is the value at the start of the stretch. The line from x to y, at its end, stays below the
// field. z is a share of the stretch that is known to be clear, where that is more than the line shows, and w is a
// share that is clear by probe.nearMiss. This returns the best that is known of those two.
vec2 osgSDF_clearShares(vec4 span, osgSDF_Probe probe)
{
    vec2 heights = span.x + vec2(2.0 * osgSDF_noise, -probe.nearMiss);
    return max(span.zw, clamp(heights * (1.0 / max(span.x - span.y, 1e-30)), 0.0, 1.0));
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
    return mix(vec3(1.0), vec3(-1.0), lessThan(point * osgSDF_number(frame + 3).xyz, vec3(0.0)));
}

// The ray as it is reflected at t. Narrows `planes` to those before and after t.
osgSDF_Ray osgSDF_mirrorRay(int frame, osgSDF_Ray outer, float t, inout vec2 planes)
{
    vec3 origin = osgSDF_enterFrame(frame, outer.origin);
    vec3 direction = outer.direction * osgSDF_rows(frame);
    vec3 signsAfter = osgSDF_mirrorSigns(frame, direction);
    vec3 crossing = mix(-origin * signsAfter / max(abs(direction), 1e-20), vec3(-1e30),
                        equal(osgSDF_number(frame + 3).xyz, vec3(0.0)));

    bvec3 isBefore = lessThan(vec3(t), crossing);
    vec3 last = mix(crossing, vec3(planes.x), isBefore);
    vec3 next = mix(vec3(planes.y), crossing, isBefore);
    planes = vec2(max(max(planes.x, last.x), max(last.y, last.z)), min(min(planes.y, next.x), min(next.y, next.z)));
    vec3 signs = mix(signsAfter, -signsAfter, isBefore);
    return osgSDF_Ray(origin * signs, direction * signs);
}

osgSDF_Ray osgSDF_enterLeaf(int leaf, bool isUpright, osgSDF_Ray ray)
{
    ray.origin -= osgSDF_number(leaf).xyz;
    if (!isUpright)
    {
        mat3 rows = osgSDF_rows(leaf + 2);
        ray = osgSDF_Ray(ray.origin * rows, ray.direction * rows);
    }
    return ray;
}

// `polarity` is -1 for a cutter. `ray` is in the leaf's space, and starts where the stretch does.
vec4 osgSDF_leafSpan(int kind, int leaf, float polarity, osgSDF_Ray ray, osgSDF_Probe probe)
{
    vec4 arguments = vec4(osgSDF_number(leaf).w, osgSDF_number(leaf + 1).xyz);
    vec4 here = osgSDF_primitive(kind, ray.origin, arguments);
    vec4 span;
    if (polarity * probe.side > 0.0)
        span =
            vec4(here.w, osgSDF_endBounds(kind, ray.origin, ray.direction, probe.reach, here, arguments).x, 0.0, 0.0);
    else
        span =
            vec4(-here.w, -osgSDF_endBounds(kind, ray.origin, ray.direction, probe.reach, here, arguments).y, 0.0, 0.0);
    if (OSGSDF_ANY_OFFSET)
        span.xy -= polarity * probe.side * osgSDF_offsetOf(leaf);
    if (OSGSDF_ANY_BODY)
        span.y -= probe.drift;
    return span;
}

// `sense` is 1 for a union and -1 for an intersection.
vec4 osgSDF_foldSpans(vec4 a, vec4 b, float sense, float blend, int blendKind, inout osgSDF_Probe probe)
{
    vec4 span;
    if (sense * probe.side < 0.0)
    {
        probe.seam = min(probe.seam, max(abs(a.x), abs(b.x)));
        // An intersection is convex in its operands, so it lies above its tangent.
        vec2 folded = osgSDF_union(-a.x, -b.x, blend, blendKind);
        span = vec4(-folded.x, mix(a.y - a.x, b.y - b.x, folded.y) - folded.x,
                    max(osgSDF_clearShares(a, probe), osgSDF_clearShares(b, probe)));
    }
    // A union is concave in its operands, so it lies above its chord.
    else if (blend == 0.0)
        span = vec4(min(a.xy, b.xy), min(osgSDF_clearShares(a, probe), osgSDF_clearShares(b, probe)));
    else
        span = vec4(osgSDF_blendedUnion(a.x, b.x, blend, blendKind).x,
                    osgSDF_blendedUnion(a.y, b.y, blend, blendKind).x, 0.0, 0.0);
    return span;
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
    // The two finishes that have most of the surface, the second one's share, and the finish of the solid.
    vec4 finishes;
};

// A surface that is one leaf's alone.
osgSDF_Surface osgSDF_ownSurface(int leaf, vec4 field)
{
    vec4 color = osgSDF_number(leaf + 5);
    float finish = osgSDF_number(leaf + 3).w;
    return osgSDF_Surface(field, color, color, vec4(finish, finish, 0.0, finish));
}

const osgSDF_Surface osgSDF_noSurface = osgSDF_Surface(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));

// The greatest weight, and its finish. That finish's weights are then cleared.
vec2 osgSDF_takeHeaviest(vec4 finishes, inout vec4 weights)
{
    float weight = max(max(weights.x, weights.y), max(weights.z, weights.w));
    float finish = weights.x == weight   ? finishes.x
                   : weights.y == weight ? finishes.y
                   : weights.z == weight ? finishes.z
                                         : finishes.w;
    weights *= vec4(notEqual(finishes, vec4(finish)));
    return vec2(weight, finish);
}

vec4 osgSDF_mixFinishes(vec4 a, vec4 b, float share)
{
    vec4 finishes = vec4(a.xy, b.xy);
    vec4 own = vec4((1.0 - share) * vec2(1.0 - a.z, a.z), share * vec2(1.0 - b.z, b.z));
    vec4 weights = own * mat4(equal(finishes, finishes.xxxx), equal(finishes, finishes.yyyy),
                              equal(finishes, finishes.zzzz), equal(finishes, finishes.wwww));
    vec2 first = osgSDF_takeHeaviest(finishes, weights);
    vec2 second = osgSDF_takeHeaviest(finishes, weights);
    // Without the third's weight, the second has no share where those two change places.
    vec2 kept = vec2(first.x, second.x) - osgSDF_takeHeaviest(finishes, weights).x;
    return vec4(first.y, second.y, kept.y / max(kept.x + kept.y, 1e-6), share > 0.5 ? b.w : a.w);
}

osgSDF_Surface osgSDF_mixSurfaces(osgSDF_Surface a, osgSDF_Surface b, float share)
{
    osgSDF_Surface mixed = osgSDF_Surface(mix(a.field, b.field, share), mix(a.color, b.color, share),
                                          mix(a.body, b.body, share), vec4(0.0));
#if OSGSDF_MATERIALS
    mixed.finishes = share == 0.0   ? a.finishes
                     : share == 1.0 ? b.finishes
                                    : osgSDF_mixFinishes(a.finishes, b.finishes, share);
#endif
    return mixed;
}

osgSDF_Place osgSDF_mirrorPlace(int frame, osgSDF_Place outer)
{
    vec3 point = osgSDF_enterFrame(frame, outer.point);
    vec3 signs = osgSDF_mirrorSigns(frame, point);
    mat3 rows = osgSDF_rows(frame);
    return osgSDF_Place(point * signs, outer.pullBack * mat3(rows[0] * signs.x, rows[1] * signs.y, rows[2] * signs.z));
}

osgSDF_Surface osgSDF_leafSurface(int kind, int leaf, float polarity, bool isUpright, vec3 point)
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
    if (OSGSDF_ANY_OFFSET)
        field.w -= osgSDF_offsetOf(leaf);
    return osgSDF_ownSurface(leaf, field * polarity);
}

osgSDF_Surface osgSDF_leaveFrame(osgSDF_Surface surface, osgSDF_Place place)
{
    surface.field.xyz = place.pullBack * surface.field.xyz;
    return surface;
}

// `a` is the earlier child.
osgSDF_Surface osgSDF_foldSurfaces(osgSDF_Surface a, osgSDF_Surface b, float sense, float blend, int blendKind,
                                   bool cuts)
{
    vec2 folded = osgSDF_union(sense * a.field.w, sense * b.field.w, blend, blendKind);
    if (cuts)
    {
        b.color += (1.0 - b.color.a) * a.body;
        b.body = a.body;
        b.finishes =
            vec4(mix(b.finishes.xy, a.finishes.ww, lessThan(b.finishes.xy, vec2(0.0))), b.finishes.z, a.finishes.w);
    }
    osgSDF_Surface surface = osgSDF_mixSurfaces(a, b, folded.y);
    surface.field.w = sense * folded.x;
    return surface;
}
