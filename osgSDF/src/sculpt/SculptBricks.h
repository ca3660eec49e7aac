#pragma once

#include <osgSDF/src/model/VoxelPrimitive.h>
#include <osgSDF/src/sculpt/SculptStep.h>

namespace osgSDF {

/** Keeps the bricks of a Sculpt up with its blocks, in a cube that has room for the solid to grow. */
class SculptBricks
{
public:
    /** The most voxels that a solid may span. */
    static constexpr int maxSpan = 1000;

    /** `extent` is the box of the solid, in voxels. */
    SculptBricks(const osg::BoundingBoxd& extent, const BlockMap& blocks);

    bool holds(const osg::BoundingBoxd& extent) const;
    /** After the blocks at some places have changed. Throws Error, and is then of no more use. */
    std::shared_ptr<const ComplexPrimitive> update(const BlockMap& blocks, const std::vector<osg::Vec3i>& changed,
                                                   double voxelSize);

private:
    /** The blocks that `_voxels` has. */
    IndexBox _cube;
    Voxels _voxels;
    VoxelBricks _bricks;
};

}
