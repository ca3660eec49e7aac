// The distance from eight points to a triangle: the inner loop of each search for the nearest one.

#pragma once

#include <osgSDF/src/bricks/TriangleTree.h>
#include <osgSDF/src/util/GlslTypes.h>

namespace osgSDF {

/** Where a point lies in the plane of a triangle, relative to one edge. */
struct EdgeOffset
{
    /** How far it is past the nearer end, in the edge's direction, and how far outside its line. */
    float beyond;
    float outside;

    float length2() const { return beyond * beyond + outside * outside; }
};

/** The offsets of a point from a triangle's edges and its plane. These have no branches, so that they are vectorised.
 */
struct TriangleOffsets
{
    std::array<EdgeOffset, 3> edges;
    float height;

    /** Whether it is above the face. The last term is for slivers, whose edges are too near to parallel to tell. */
    bool isOverFace() const
    {
        return glsl::max(glsl::max(edges[0].outside, edges[1].outside),
                         glsl::max(edges[2].outside, std::abs(edges[0].beyond))) <= 0.0f;
    }
};

inline TriangleOffsets offsetsFrom(const TriangleTree::Frame& frame, const osg::Vec3f& point)
{
    const osg::Vec3f p = point - frame.origin;
    const float x = p * frame.xAxis, y = p * frame.yAxis;
    const auto past = [](float along, float half) { return along - glsl::clamp(along, -half, half); };
    const auto fromEdge = [&](const TriangleTree::Frame::Edge& e) {
        const float dx = x - e.middle.x(), dy = y - e.middle.y();
        return EdgeOffset{past(dx * e.direction.x() + dy * e.direction.y(), e.halfLength),
                          dx * e.direction.y() - dy * e.direction.x()};
    };
    return {{EdgeOffset{past(x, frame.halfLength), -y}, fromEdge(frame.edges[0]), fromEdge(frame.edges[1])},
            p * frame.normal};
}

inline float squaredDistanceTo(const TriangleTree::Frame& frame, const osg::Vec3f& point)
{
    const TriangleOffsets o = offsetsFrom(frame, point);
    const float toEdges = glsl::min(o.edges[0].length2(), glsl::min(o.edges[1].length2(), o.edges[2].length2()));
    return (o.isOverFace() ? 0.0f : toEdges) + o.height * o.height;
}

/** From the triangle's nearest point to the given one. */
inline osg::Vec3f offsetFrom(const TriangleTree::Frame& frame, const osg::Vec3f& point)
{
    const TriangleOffsets o = offsetsFrom(frame, point);
    float x = o.edges[0].beyond, y = -o.edges[0].outside, least = o.edges[0].length2();
    const auto tryEdge = [&](const EdgeOffset& e, const osg::Vec2f direction) {
        const float edgeX = e.beyond * direction.x() + e.outside * direction.y();
        const float edgeY = e.beyond * direction.y() - e.outside * direction.x();
        x = e.length2() < least ? edgeX : x;
        y = e.length2() < least ? edgeY : y;
        least = glsl::min(least, e.length2());
    };
    tryEdge(o.edges[1], frame.edges[0].direction);
    tryEdge(o.edges[2], frame.edges[1].direction);
    return (frame.xAxis * x + frame.yAxis * y) * (o.isOverFace() ? 0.0f : 1.0f) + frame.normal * o.height;
}

/** The frame is a copy, since a compiler does not vectorise loads that it has moved into branches. */
inline LanePoints offsetsOfLanes(const TriangleTree::Frame frame, const LanePoints& points)
{
    LanePoints offsets;
    OSGSDF_KEEP_LOOP
    for (int i = 0; i < laneCount; ++i)
        setLane(offsets, i, offsetFrom(frame, laneOf(points, i)));
    return offsets;
}

/** The nearest triangle so far in each lane. */
class NearestSearch
{
public:
    NearestSearch(const TriangleTree::Frame* frames, const LanePoints& points, const Lanes& limits)
        : _frames(frames), _points(points), _squares(eachLane([&](int i) { return limits[i] * limits[i]; }))
    {
        _triangles.fill(noTriangle);
    }

    const Lanes& squaredDistances() const { return _squares; }

    void test(std::uint32_t triangle)
    {
        const TriangleTree::Frame frame = _frames[triangle];
        const auto index = static_cast<std::int32_t>(triangle);
        const Lanes squares = eachLane([&](int i) { return squaredDistanceTo(frame, laneOf(_points, i)); });
        OSGSDF_KEEP_LOOP
        for (int i = 0; i < laneCount; ++i)
        {
            // A tie goes to the first triangle, so that no lane's result depends on the others.
            const int isNearer =
                int(squares[i] < _squares[i]) | (int(squares[i] == _squares[i]) & int(index < _triangles[i]));
            _triangles[i] ^= (_triangles[i] ^ index) & -isNearer;
            _squares[i] = glsl::min(_squares[i], squares[i]);
        }
    }

    /** The offsets are found only now, for the few triangles that have won. */
    TriangleTree::Nearest result() const
    {
        TriangleTree::Nearest nearest{
            {}, eachLane([&](int i) { return _triangles[i] == noTriangle ? 1e18f : std::sqrt(_squares[i]); }), {}};
        std::array<std::int32_t, laneCount> open = _triangles;
        for (std::int32_t index = 0; (index = highestOf(open)) != noTriangle;)
        {
            const LanePoints offsets = offsetsOfLanes(_frames[index], _points);
            OSGSDF_KEEP_LOOP
            for (int i = 0; i < laneCount; ++i)
            {
                const int isOwn = -int(open[i] == index);
                const auto weight = static_cast<float>(-isOwn);
                nearest.offset.x[i] += weight * offsets.x[i];
                nearest.offset.y[i] += weight * offsets.y[i];
                nearest.offset.z[i] += weight * offsets.z[i];
                nearest.triangle[i] |= index & isOwn;
                open[i] |= isOwn;
            }
        }
        return nearest;
    }

private:
    static constexpr std::int32_t noTriangle = -1;

    static std::int32_t highestOf(const std::array<std::int32_t, laneCount>& indices)
    {
        std::int32_t result = noTriangle;
        OSGSDF_KEEP_LOOP
        for (int i = 0; i < laneCount; ++i)
            result = indices[i] > result ? indices[i] : result;
        return result;
    }

    const TriangleTree::Frame* _frames;
    LanePoints _points;
    Lanes _squares;
    std::array<std::int32_t, laneCount> _triangles{};
};

}
