#pragma once

#include <osgSDF/src/util/Lanes.h>

#include <osg/BoundingBox>
#include <osg/Vec2f>

#include <cstdint>
#include <optional>
#include <vector>

namespace osgSDF {

using Triangle = std::array<osg::Vec3f, 3>;

/** A bounding volume hierarchy that finds the nearest triangle to eight points at once. Thread-safe. */
class TriangleTree
{
public:
    struct Nearest
    {
        /** From the nearest point to the given one. */
        LanePoints offset;
        Lanes distance;
        std::array<std::uint32_t, laneCount> triangle;
    };

    TriangleTree() = default;
    explicit TriangleTree(const std::vector<Triangle>& triangles);

    /** It is quickest if the points are close together. A lane with no triangle nearer than its limit gets 1e18. */
    Nearest nearest(const LanePoints& points, const Lanes& limits = allLanes(1e18f)) const;
    /** In order, all triangles within reach of any of the points, and some others. Nothing if it meets over `most`. */
    std::optional<std::vector<std::uint32_t>> within(const LanePoints& points, const Lanes& reach,
                                                     std::size_t most) const;
    /** Invalid if there are no triangles. */
    osg::BoundingBoxf box() const { return _nodes.empty() ? osg::BoundingBoxf() : _nodes[0].box; }

    struct Prepared
    {
        osg::Vec3f corner;
        std::array<osg::Vec3f, 3> edges;
    };
    /**
     * A triangle in a frame of its own, in which the distance to it is a problem in the plane (Jones, "3D distance from
     * a point to a triangle", 1995). The longest edge lies along X, with its middle at the origin.
     */
    struct Frame
    {
        struct Edge
        {
            osg::Vec2f middle;
            osg::Vec2f direction;
            float halfLength;
        };

        osg::Vec3f origin;
        osg::Vec3f xAxis;
        osg::Vec3f yAxis;
        osg::Vec3f normal;
        float halfLength;
        /** The other two, anticlockwise. */
        std::array<Edge, 2> edges;
    };
    struct Node
    {
        osg::BoundingBoxf box;
        /** The first of two children or, in a leaf, of `count` members. */
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        /** A disc that holds the triangles too. Seen from afar, it fits a patch of a surface far closer than a box. */
        osg::Vec3f center = {};
        osg::Vec3f normal = {};
        float halfThickness = 0.0f;
        float radius = 0.0f;
    };

    const std::vector<Prepared>& triangles() const { return _triangles; }
    const Frame* frames() const { return _frames.data(); }

private:
    std::vector<Prepared> _triangles;
    std::vector<Frame> _frames;
    std::vector<Node> _nodes;
    /** Indices of triangles. A large one is a member of several leaves. */
    std::vector<std::uint32_t> _members;
};

}
