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

    std::shared_ptr<AppendBuffer<Texel>> texels = std::make_shared<AppendBuffer<Texel>>();
    std::uint32_t nodeCount = 0;
    std::size_t triangleCount = 0;
    osg::BoundingBoxd box;
};

}
