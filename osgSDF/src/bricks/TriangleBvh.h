#pragma once

#include <osgSDF/src/util/AppendBuffer.h>
#include <osgSDF/src/util/Texel.h>

#include <osg/Geometry>

namespace osgSDF {

/**
 * A Geometry's triangles in a bounding volume hierarchy, for shaders/passes/scene/triangles.glsl. Unlike TriangleTree
 * it is for rays, is quick to build, and has each triangle once.
 *
 * A node is two texels: its least corner, and the index of the next node that is not below it, or else its count of
 * triangles, negated; its greatest corner, and its first triangle. After the nodes, a triangle is six: each corner and
 * its normal; and each corner's texture coordinates, colour and alpha. Points are counted from the middle of `box`.
 */
struct TriangleBvh
{
    /** Indices must be exact as floats. */
    static constexpr std::size_t maxTriangles = 4000000;

    /** Has no nodes if the Geometry has no triangles, or too many. */
    explicit TriangleBvh(const osg::Geometry& geometry);
    /** Three corners for each triangle. */
    static osg::ref_ptr<osg::Geometry> geometryOf(const std::vector<osg::Vec3d>& corners);

    struct Node
    {
        osg::BoundingBoxd box;
        /** The next node that is not below it. So the children of node i are i + 1, and the skip of that. */
        std::uint32_t skip;
        /** Only a leaf has triangles. */
        std::uint32_t first, end;
    };
    Node node(std::uint32_t index) const;
    std::array<osg::Vec3d, 3> corners(std::uint32_t triangle) const;

    /** How many more triangles a ray leaves by their front than by their back. It is in the Geometry's own space. */
    int crossings(const osg::Vec3d& origin, const osg::Vec3d& direction) const;

    std::shared_ptr<AppendBuffer<Texel>> texels = std::make_shared<AppendBuffer<Texel>>();
    std::uint32_t nodeCount = 0;
    std::size_t triangleCount = 0;
    osg::BoundingBoxd box;
    /** Each edge is run along as often one way as the other. */
    bool isClosed = false;
    /** -1 if its normals say that the triangles are clockwise. */
    int orientation = 1;
    /** The mean of the triangles' outward normals, by area. */
    osg::Vec3d meanNormal;
};

}
