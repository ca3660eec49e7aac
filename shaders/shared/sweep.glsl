// The search for a Sweep's value: the least that its child has, over all poses along a path. The caller evaluates the
// child at `point`, and hands the result to osgSDF_continueSweep, for as long as `segment` is not negative.
//
// Each segment is sampled at steps that are short beside the child. Where the value falls and then rises, Kelley's
// cutting-plane method ("The cutting-plane method for solving convex programs", 1960) finds the minimum. For a convex
// child that does not turn, the segment's two ends are all the steps that it needs.
//
// Table: the number of nodes, the least gradient of the child, the tolerance, and whether the result is convex. Then a
// bounding volume hierarchy in depth-first order. A node is its least corner and the next node that is not below it;
// its greatest corner and its segment, or -1. A segment is its start and its step in t; its run and its angle; the
// quaternion at its start; the axis in the child's space, and the greatest speed of any of the child's points.

struct osgSDF_SweepSample
{
    float t;
    // The gradient in the Sweep's space, and the value.
    vec4 field;
    // The value's derivative by t.
    float slope;
};

struct osgSDF_SweepSearch
{
    // The address of the current segment, the next node to visit, and the leaf that was visited before all others.
    int segment;
    int node;
    int firstLeaf;
    float t;
    vec4 rotation;
    vec3 point;
    // The ends of a bracket, and the farthest sample so far.
    osgSDF_SweepSample low;
    osgSDF_SweepSample high;
    osgSDF_SweepSample ahead;
    // How often the bracket has been narrowed. -1 while the search steps ahead.
    int cuts;
    vec4 least;
};

vec3 osgSDF_crossProduct(vec3 a, vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// By a quaternion or, if `sense` is -1, by its inverse.
vec3 osgSDF_rotated(vec3 v, vec4 rotation, float sense)
{
    vec3 twice = osgSDF_crossProduct(osgSDF_xyz(rotation), v) * 2.0f;
    return v + twice * (sense * rotation.w) + osgSDF_crossProduct(osgSDF_xyz(rotation), twice);
}

float osgSDF_distanceToNode(vec3 p, int node, int at)
{
    vec3 low = osgSDF_xyz(osgSDF_number(at + 1 + 2 * node));
    vec3 high = osgSDF_xyz(osgSDF_number(at + 2 + 2 * node));
    return length(max(abs(p - (low + high) * 0.5f) - (high - low) * 0.5f, 0.0f));
}

osgSDF_SweepSearch osgSDF_posed(osgSDF_SweepSearch search, vec3 p, float t)
{
    vec4 run = osgSDF_number(search.segment + 1);
    vec4 first = osgSDF_number(search.segment + 2);
    search.t = t;
    search.rotation = first;
    if (run.w != 0.0f)
    {
        vec3 axis = osgSDF_xyz(osgSDF_number(search.segment + 3)) * sin(0.5f * t * run.w);
        float cosine = cos(0.5f * t * run.w);
        search.rotation =
            vec4(axis * first.w + osgSDF_xyz(first) * cosine + osgSDF_crossProduct(osgSDF_xyz(first), axis),
                 first.w * cosine - dot(osgSDF_xyz(first), axis));
    }
    search.point =
        osgSDF_rotated(p - osgSDF_xyz(osgSDF_number(search.segment)) - osgSDF_xyz(run) * t, search.rotation, -1.0f);
    return search;
}

// It starts at the segment whose box seems nearest, so that most others can be skipped.
osgSDF_SweepSearch osgSDF_startSweep(vec3 p, int at)
{
    int node = 0;
    while (osgSDF_number(at + 2 + 2 * node).w < 0.0f)
    {
        int second = int(osgSDF_number(at + 3 + 2 * node).w);
        node = osgSDF_distanceToNode(p, node + 1, at) <= osgSDF_distanceToNode(p, second, at) ? node + 1 : second;
    }
    osgSDF_SweepSearch search;
    search.segment = at + int(osgSDF_number(at + 2 + 2 * node).w);
    search.node = 0;
    search.firstLeaf = node;
    search.rotation = vec4(0.0f, 0.0f, 0.0f, 1.0f);
    search.point = p;
    search.t = 0.0f;
    search.least = vec4(0.0f, 0.0f, 1.0f, 1e30f);
    search.low.t = 0.0f;
    search.low.field = search.least;
    search.low.slope = 0.0f;
    search.high = search.low;
    search.ahead = search.low;
    search.cuts = -1;
    return osgSDF_posed(search, p, 0.0f);
}

osgSDF_SweepSearch osgSDF_nextSegment(osgSDF_SweepSearch search, vec3 p, int at)
{
    vec4 head = osgSDF_number(at);
    search.segment = -1;
    while (search.segment < 0 && search.node < int(head.x))
    {
        int segment = int(osgSDF_number(at + 2 + 2 * search.node).w);
        bool mayLower = search.node != search.firstLeaf &&
                        osgSDF_distanceToNode(p, search.node, at) * head.y <= max(search.least.w, 0.0f);
        search.segment = mayLower && segment >= 0 ? at + segment : -1;
        search.node = mayLower ? search.node + 1 : int(osgSDF_number(at + 1 + 2 * search.node).w);
    }
    return search;
}

// `child` is its gradient and value at search.point. A value is wanted to within `tolerance`, or the table's.
osgSDF_SweepSearch osgSDF_continueSweep(osgSDF_SweepSearch search, vec3 p, vec4 child, float tolerance, int at)
{
    vec4 run = osgSDF_number(search.segment + 1);
    vec4 spin = osgSDF_number(search.segment + 3);
    osgSDF_SweepSample found;
    found.t = search.t;
    found.field = vec4(osgSDF_rotated(osgSDF_xyz(child), search.rotation, 1.0f), child.w);
    found.slope = -dot(osgSDF_xyz(found.field), osgSDF_xyz(run)) -
                  run.w * dot(osgSDF_xyz(child), osgSDF_crossProduct(osgSDF_xyz(spin), search.point));
    if (child.w < search.least.w)
        search.least = found.field;
    if (search.cuts < 0)
    {
        search.low = search.ahead;
        search.high = found;
        search.ahead = found;
    }
    else if (found.slope < 0.0f)
        search.low = found;
    else
        search.high = found;

    float width = search.high.t - search.low.t;
    float t = -1.0f;
    if (width > 0.0f && search.low.slope < 0.0f && search.high.slope >= 0.0f)
    {
        // Where the two tangents meet. A value that is not convex can dip below them, but by no more than its slopes.
        float weight = search.high.slope / (search.high.slope - search.low.slope);
        float meeting = clamp((search.low.field.w - search.high.field.w + search.high.slope * width) /
                                  (search.high.slope - search.low.slope),
                              0.05f * width, 0.95f * width);
        float bottom = min(search.low.field.w + search.low.slope * meeting,
                           search.high.field.w - search.high.slope * (width - meeting));
        if (bottom < search.least.w - max(tolerance, osgSDF_number(at).z) && search.cuts < 24)
            t = search.low.t + meeting;
        // At the minimum the gradient is square to the motion. At an edge of the child, only this blend is.
        else if (min(search.low.field.w, search.high.field.w) <= search.least.w)
            search.least = vec4(osgSDF_xyz(search.low.field) * weight + osgSDF_xyz(search.high.field) * (1.0f - weight),
                                search.least.w);
    }
    search.cuts = t < 0.0f ? -1 : search.cuts + 1;
    if (t < 0.0f && search.ahead.t < 1.0f)
        t = min(search.ahead.t + max(osgSDF_number(search.segment).w, (search.ahead.field.w - search.least.w) / spin.w),
                1.0f);
    else if (t < 0.0f)
        search = osgSDF_nextSegment(search, p, at);
    if (search.segment >= 0)
        search = osgSDF_posed(search, p, max(t, 0.0f));
    return search;
}
