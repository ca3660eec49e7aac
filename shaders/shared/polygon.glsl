// The exact profile of a region that is bounded by lines and arcs. profile/PolygonTable.cpp writes the table: a binary
// tree in preorder, which is walked without a stack. Each node has:
//   its bounding box;
//   the length of its subtree, its number of edges if it is a leaf, and the y of its first and its last corner;
//   in a leaf, each corner: x, y, the sine of half the angle by which its edge turns, and 1 if that is no boundary.
// The solid is on the left of each edge. The sign is the parity of the crossings of a ray along +X. A node's edges are
// consecutive, so if it is far away, its two ends tell their parity.

float osgSDF_squaredGap(vec2 p, vec4 box)
{
    vec2 gap = p - vec2(clamp(p.x, box.x, box.z), clamp(p.y, box.y, box.w));
    return dot(gap, gap);
}

// The leaf that is reached by going to the nearer child each time.
int osgSDF_nearEdges(vec2 p, int node)
{
    while (osgSDF_number(node + 1).y == 0.0f)
    {
        int second = node + 2 + int(osgSDF_number(node + 3).x);
        bool isSecond = osgSDF_squaredGap(p, osgSDF_number(second)) < osgSDF_squaredGap(p, osgSDF_number(node + 2));
        node = isSecond ? second : node + 2;
    }
    return node;
}

struct osgSDF_EdgeSample
{
    // From the nearest point, and the outward direction there.
    vec2 offset;
    vec2 normal;
    bool crossesRay;
};

osgSDF_EdgeSample osgSDF_sampleEdge(vec2 p, vec4 start, vec2 end)
{
    vec2 run = end - osgSDF_xy(start);
    vec2 from = p - osgSDF_xy(start);
    float across = osgSDF_cross(run, from);
    bool isLeft = across > 0.0f || (across == 0.0f && run.x > 0.0f);
    osgSDF_EdgeSample edge;
    edge.offset = from - run * clamp(dot(from, run) / (dot(run, run) + OSGSDF_TINY), 0.0f, 1.0f);
    edge.normal = vec2(run.y, -run.x);
    edge.crossesRay = (start.y > p.y) != (end.y > p.y) && isLeft == (run.y > 0.0f);
    if (start.z != 0.0f)
    {
        // In the frame of the chord, and without the centre, so that a nearly straight arc stays precise.
        float inverse = inversesqrt(dot(run, run) + OSGSDF_TINY);
        float halfChord = 0.5f * dot(run, run) * inverse;
        vec2 q = vec2(dot(from, run) * inverse - halfChord, across * inverse);
        float cosine = sqrt(1.0f - start.z * start.z);
        float curvature = 2.0f * start.z * inverse;
        float power = curvature * ((q.x - halfChord) * (q.x + halfChord) + q.y * q.y) - 2.0f * q.y * cosine;
        vec3 outward = osgSDF_disc(vec2(curvature * q.x, curvature * q.y - cosine), 0.0f);
        edge.normal = osgSDF_turn(vec2(outward.x, outward.y), run * inverse);
        bool isAbreast = (abs(q.x) - halfChord) * cosine + q.y * start.z < 0.0f && outward.z > 1e-6f;
        edge.offset = isAbreast ? edge.normal * (power / (1.0f + outward.z)) : q.x < 0.0f ? from : p - end;
        // Between the chord and the arc.
        edge.crossesRay = edge.crossesRay != (isLeft != (start.z > 0.0f) && power * start.z < 0.0f);
    }
    return edge;
}

vec3 osgSDF_polygon(vec2 p, int at)
{
    int end = at + int(osgSDF_number(at + 1).x);
    float least = 1e37f;
    vec4 nearest = vec4(0.0f, 0.0f, 1.0f, 0.0f);
    bool isInside = false;
    // A near leaf comes first, so that most others can be skipped.
    int node = osgSDF_nearEdges(p, at);
    for (bool isPrimed = node == at; node < end;)
    {
        vec4 box = osgSDF_number(node);
        vec4 head = osgSDF_number(node + 1);
        bool isNear = osgSDF_squaredGap(p, box) <= least;
        isInside = isInside != (!isNear && p.x < box.x && (head.z > p.y) != (head.w > p.y));
        vec4 corner = osgSDF_number(node + 2);
        for (int i = 0; i < (isNear ? int(head.y) : 0); ++i)
        {
            vec4 next = osgSDF_number(node + 3 + i);
            osgSDF_EdgeSample edge = osgSDF_sampleEdge(p, corner, osgSDF_xy(next));
            if (dot(edge.offset, edge.offset) < least && corner.w == 0.0f)
            {
                least = dot(edge.offset, edge.offset);
                nearest = vec4(edge.offset.x, edge.offset.y, edge.normal.x, edge.normal.y);
            }
            isInside = isInside != edge.crossesRay;
            corner = next;
        }
        node = !isPrimed ? at : node + (isNear && head.y == 0.0f ? 2 : int(head.x));
        isInside = isInside && isPrimed;
        isPrimed = true;
    }
    // On the surface the offset is all rounding error, so the edge's normal serves as the gradient.
    vec4 whole = osgSDF_number(at);
    float side = isInside ? -1.0f : 1.0f;
    float gap = length(osgSDF_xy(nearest));
    bool isOnEdge = gap < 5e-5f * length(osgSDF_zw(whole) - osgSDF_xy(whole));
    vec3 normal = osgSDF_disc(isOnEdge ? osgSDF_zw(nearest) : osgSDF_xy(nearest) * side, 0.0f);
    return vec3(normal.x, normal.y, side * gap);
}

// A polygon that is turned about the origin and then scaled, both at a rate along z. The value is the polygon's own
// times the lesser factor, so the gradient across z is no longer than 1. `scale` has the factors, and then their rates.
vec4 osgSDF_wall(vec2 p, vec4 scale, float angle, float angleRate, int at)
{
    vec2 factors = vec2(max(scale.x, 1e-6f), max(scale.y, 1e-6f));
    vec2 unscaled = vec2(p.x / factors.x, p.y / factors.y);
    vec2 turn = vec2(cos(angle), sin(angle));
    vec3 own = osgSDF_polygon(osgSDF_turn(unscaled, vec2(turn.x, -turn.y)), at);
    vec2 normal = osgSDF_turn(vec2(own.x, own.y), turn);
    float least = min(factors.x, factors.y);
    vec2 across = vec2(normal.x * least / factors.x, normal.y * least / factors.y);
    float rise = (factors.x < factors.y ? scale.z : scale.w) * own.z - across.x * unscaled.x * scale.z -
                 across.y * unscaled.y * scale.w - least * angleRate * osgSDF_cross(unscaled, normal);
    return vec4(across.x, across.y, rise, least * own.z);
}

// Ends a wall at two planes, with rounded edges. The wall was taken at p clamped to the box of these half sides.
vec4 osgSDF_capWall(vec4 wall, vec3 p, vec3 halfSides, float rounding)
{
    vec2 past = vec2(p.x - clamp(p.x, -halfSides.x, halfSides.x), p.y - clamp(p.y, -halfSides.y, halfSides.y));
    vec3 gradient =
        vec3(past.x == 0.0f ? wall.x : 0.0f, past.y == 0.0f ? wall.y : 0.0f, abs(p.z) <= halfSides.z ? wall.z : 0.0f);
    float value = wall.w;
    if (dot(past, past) > OSGSDF_TOUCHING)
    {
        vec4 both = osgSDF_sphere(vec3(past.x, past.y, max(value, 0.0f)), 0.0f);
        gradient = gradient * both.z + vec3(both.x, both.y, 0.0f);
        value = both.w;
    }
    vec4 capped = osgSDF_extrude(vec3(1.0f, 0.0f, value + rounding), p.z, halfSides.z - rounding);
    return vec4(gradient * capped.x + vec3(0.0f, 0.0f, capped.z), capped.w - rounding);
}
