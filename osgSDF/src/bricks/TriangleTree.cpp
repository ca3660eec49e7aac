#include <osgSDF/src/bricks/TriangleTree.h>

#include <osgSDF/src/bricks/TriangleDistance.h>

#include <osg/Vec2d>

namespace osgSDF {
namespace {

using Frame = TriangleTree::Frame;
using Node = TriangleTree::Node;

constexpr std::size_t leafSize = 4;

/** The box of a part of a triangle. */
struct Piece
{
    osg::BoundingBoxf box;
    std::uint32_t triangle;
};

int longestAxis(const osg::BoundingBoxf& box)
{
    const osg::Vec3f size = box._max - box._min;
    return static_cast<int>(std::max_element(size.ptr(), size.ptr() + 3) - size.ptr());
}

/**
 * The boxes of long, slanted triangles all overlap, so those get several small ones (Ernst and Greiner, "Early split
 * clipping for bounding volume hierarchies", 2007).
 */
void addPieces(const std::vector<osg::Vec3f>& polygon, std::uint32_t triangle, float maxSide,
               std::vector<Piece>& pieces)
{
    osg::BoundingBoxf box;
    for (const osg::Vec3f& corner : polygon)
        box.expandBy(corner);
    const int axis = longestAxis(box);
    if (box._max[axis] - box._min[axis] <= maxSide)
        return pieces.push_back({box, triangle});
    const float middle = box.center()[axis];
    std::array<std::vector<osg::Vec3f>, 2> halves;
    for (std::size_t i = 0; i < polygon.size(); ++i)
    {
        const osg::Vec3f &a = polygon[i], &b = polygon[(i + 1) % polygon.size()];
        halves[a[axis] > middle].push_back(a);
        for (int half = 0; half < 2 && (a[axis] > middle) != (b[axis] > middle); ++half)
            halves[half].push_back(a + (b - a) * ((middle - a[axis]) / (b[axis] - a[axis])));
    }
    for (const std::vector<osg::Vec3f>& half : halves)
        addPieces(half, triangle, maxSide, pieces);
}

Frame frameOf(Triangle t)
{
    for (int turn = 0; turn < 2 && (t[1] - t[0]).length2() < std::max((t[2] - t[1]).length2(), (t[0] - t[2]).length2());
         ++turn)
        std::rotate(t.begin(), t.begin() + 1, t.end());
    const osg::Vec3d origin = (osg::Vec3d(t[0]) + t[1]) / 2, apex = osg::Vec3d(t[2]) - origin;
    osg::Vec3d xAxis = osg::Vec3d(t[1]) - t[0];
    const double half = 0.5 * xAxis.normalize();
    xAxis = half > 0.0 ? xAxis : osg::Vec3d(1, 0, 0);
    // A triangle with no area gets any plane that holds it.
    osg::Vec3d normal = xAxis ^ apex;
    if (!(normal.length() > 1e-9 * half))
        normal = xAxis ^ (std::abs(xAxis.x()) < 0.5 ? osg::Vec3d(1, 0, 0) : osg::Vec3d(0, 1, 0));
    normal.normalize();
    const osg::Vec3d yAxis = normal ^ xAxis;
    const auto edgeOf = [](const osg::Vec2d& from, const osg::Vec2d& to) {
        osg::Vec2d direction = to - from;
        const double length = direction.normalize();
        return Frame::Edge{(from + to) / 2, length > 0.0 ? direction : osg::Vec2d(-1, 0),
                           static_cast<float>(length / 2)};
    };
    const osg::Vec2d top(apex * xAxis, std::abs(apex * yAxis));
    return {
        origin, xAxis, yAxis, normal, static_cast<float>(half), {edgeOf({half, 0.0}, top), edgeOf(top, {-half, 0.0})}};
}

/** Fits a node's disc to its pieces, at right angles to their mean normal. */
void fitDisc(Node& node, const Piece* pieces, const std::vector<Triangle>& triangles, const Frame* frames)
{
    for (const Piece* piece = pieces; piece < pieces + node.count; ++piece)
    {
        const osg::Vec3f& normal = frames[piece->triangle].normal;
        node.normal += normal * (normal * node.normal < 0.0f ? -piece->box.radius2() : piece->box.radius2());
    }
    node.normal.normalize();
    float low = FLT_MAX, high = -FLT_MAX, squaredRadius = 0.0f;
    for (const Piece* piece = pieces; piece < pieces + node.count; ++piece)
        for (const osg::Vec3f& corner : triangles[piece->triangle])
        {
            const osg::Vec3f offset = corner - node.box.center();
            const float height = offset * node.normal;
            std::tie(low, high) = std::pair(glsl::min(low, height), glsl::max(high, height));
            squaredRadius = glsl::max(squaredRadius, offset.length2() - height * height);
        }
    node.center = node.box.center() + node.normal * (0.5f * (low + high));
    node.halfThickness = 0.5f * (high - low);
    node.radius = std::min(std::sqrt(squaredRadius), node.box.radius());
}

Lanes squaredDistances(const Node& node, const LanePoints& p)
{
    const osg::BoundingBoxf& box = node.box;
    return eachLane([&](int i) {
        const float x = glsl::max(glsl::max(box.xMin() - p.x[i], p.x[i] - box.xMax()), 0.0f);
        const float y = glsl::max(glsl::max(box.yMin() - p.y[i], p.y[i] - box.yMax()), 0.0f);
        const float z = glsl::max(glsl::max(box.zMin() - p.z[i], p.z[i] - box.zMax()), 0.0f);
        const osg::Vec3f offset = laneOf(p, i) - node.center;
        const float height = offset * node.normal;
        const float above = glsl::max(std::abs(height) - node.halfThickness, 0.0f);
        const float beside = glsl::max((offset - node.normal * height).length() - node.radius, 0.0f);
        // The factor allows for rounding.
        return 0.999f * glsl::max(x * x + y * y + z * z, above * above + beside * beside);
    });
}

bool isAnyWithin(const Lanes& a, const Lanes& b)
{
    int count = 0;
    OSGSDF_KEEP_LOOP
    for (int lane = 0; lane < laneCount; ++lane)
        count += a[lane] <= b[lane] ? 1 : 0;
    return count > 0;
}

/** Calls visit(leaf), nearest first, for the leaves within a squared reach of a point, until it returns false. */
template <class VisitLeaf>
void traverse(const std::vector<Node>& nodes, const LanePoints& points, const Lanes& squaredReach, VisitLeaf visit)
{
    struct Visit
    {
        Lanes distance;
        std::uint32_t node;
    };
    std::array<Visit, 40> stack; // NOLINT(cppcoreguidelines-pro-type-member-init)
    stack[0] = {allLanes(0.0f), 0};
    for (std::size_t depth = nodes.empty() ? 0 : 1; depth > 0;)
    {
        if (!isAnyWithin(stack[--depth].distance, squaredReach))
            continue;
        const Node& node = nodes[stack[depth].node];
        if (node.count > 0 && !visit(node))
            return;
        if (node.count > 0)
            continue;
        const Visit a{squaredDistances(nodes[node.first], points), node.first};
        const Visit b{squaredDistances(nodes[node.first + 1], points), node.first + 1};
        const bool isANearer = a.distance[0] + a.distance[laneCount - 1] < b.distance[0] + b.distance[laneCount - 1];
        stack[depth++] = isANearer ? b : a;
        stack[depth++] = isANearer ? a : b;
    }
}

OSGSDF_VECTORISED TriangleTree::Nearest search(const std::vector<Node>& nodes, const std::uint32_t* members,
                                               const Frame* frames, const LanePoints& points, const Lanes& limits)
{
    NearestSearch best(frames, points, limits);
    traverse(nodes, points, best.squaredDistances(), [&](const Node& leaf) {
        for (std::uint32_t i = leaf.first; i < leaf.first + leaf.count; ++i)
            best.test(members[i]);
        return true;
    });
    return best.result();
}

OSGSDF_VECTORISED std::vector<std::uint32_t> gather(const std::vector<Node>& nodes, const std::uint32_t* members,
                                                    const LanePoints& points, const Lanes& reach, std::size_t most)
{
    std::vector<std::uint32_t> found;
    traverse(nodes, points, eachLane([&](int i) { return reach[i] * reach[i]; }), [&](const Node& leaf) {
        found.insert(found.end(), members + leaf.first, members + leaf.first + leaf.count);
        return found.size() <= most;
    });
    return found;
}

}

TriangleTree::TriangleTree(const std::vector<Triangle>& triangles)
{
    osg::BoundingBoxf whole;
    double squaredLengths = 0.0;
    _triangles.reserve(triangles.size());
    _frames.reserve(triangles.size());
    for (const Triangle& triangle : triangles)
    {
        for (const osg::Vec3f& corner : triangle)
            whole.expandBy(corner);
        const Prepared& prepared = _triangles.emplace_back(
            Prepared{triangle[0], {triangle[1] - triangle[0], triangle[2] - triangle[1], triangle[0] - triangle[2]}});
        _frames.push_back(frameOf(triangle));
        squaredLengths += prepared.edges[0].length2() + prepared.edges[1].length2();
    }
    if (triangles.empty())
        return;
    // The second term keeps a pile of huge triangles from making millions of pieces.
    const auto maxSide = static_cast<float>(std::max(0.1 * whole.radius(), std::sqrt(squaredLengths / 1e6)));
    std::vector<Piece> pieces;
    for (std::uint32_t i = 0; i < triangles.size(); ++i)
        addPieces({triangles[i].begin(), triangles[i].end()}, i, maxSide, pieces);

    _nodes.push_back({{}, 0, static_cast<std::uint32_t>(pieces.size())});
    for (std::size_t index = 0; index < _nodes.size(); ++index)
    {
        const std::uint32_t first = _nodes[index].first, count = _nodes[index].count;
        const auto begin = pieces.begin() + first;
        osg::BoundingBoxf centers;
        for (auto piece = begin; piece != begin + count; ++piece)
        {
            _nodes[index].box.expandBy(piece->box);
            centers.expandBy(piece->box.center());
        }
        fitDisc(_nodes[index], &*begin, triangles, _frames.data());
        if (count <= leafSize)
            continue;
        const int axis = longestAxis(centers);
        std::nth_element(begin, begin + count / 2, begin + count, [axis](const Piece& a, const Piece& b) {
            return a.box._min[axis] + a.box._max[axis] < b.box._min[axis] + b.box._max[axis];
        });
        _nodes[index].first = static_cast<std::uint32_t>(_nodes.size());
        _nodes[index].count = 0;
        _nodes.insert(_nodes.end(), {{{}, first, count / 2}, {{}, first + count / 2, count - count / 2}});
    }
    _members.resize(pieces.size());
    std::transform(pieces.begin(), pieces.end(), _members.begin(), [](const Piece& piece) { return piece.triangle; });
}

TriangleTree::Nearest TriangleTree::nearest(const LanePoints& points, const Lanes& limits) const
{
    return search(_nodes, _members.data(), _frames.data(), points, limits);
}

std::optional<std::vector<std::uint32_t>> TriangleTree::within(const LanePoints& points, const Lanes& reach,
                                                               std::size_t most) const
{
    std::vector<std::uint32_t> found = gather(_nodes, _members.data(), points, reach, most);
    if (found.size() > most)
        return {};
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

}
