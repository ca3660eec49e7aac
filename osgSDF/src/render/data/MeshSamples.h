#pragma once

#include <osgSDF/src/bricks/TriangleBvh.h>

namespace osgSDF {

/**
 * The unsigned distance to a mesh on a grid around its middle, for penumbras and occlusion. Those would visit hundreds
 * of triangles of a fine mesh for each pixel. Unlike the bricks of a Mesh, it takes milliseconds to make, and is right
 * only to about half its spacing.
 */
struct MeshSamples
{
    /** How many lie beyond the mesh's box on each side. */
    static constexpr int margin = 4;

    /** `stretch` scales the mesh first. `count` is along its longest side. */
    MeshSamples(const TriangleBvh& bvh, const osg::Vec3d& stretch, int count);

    std::array<int, 3> counts = {};
    double spacing = 0.0;
    /** In spacings. X runs fastest. */
    std::vector<float> distances;
};

}
