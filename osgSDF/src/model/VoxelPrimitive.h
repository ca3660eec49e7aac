#pragma once

#include <osgSDF/src/bricks/VoxelBricks.h>
#include <osgSDF/src/model/ComplexPrimitive.h>

namespace osgSDF {

/** One version of the bricks of a Grid or a Sculpt. */
class VoxelPrimitive : public ComplexPrimitive
{
public:
    /** Brings `bricks` up to date. `origin` is the place of the first voxel. Throws Error. */
    VoxelPrimitive(VoxelBricks& bricks, const VoxelField& field, const osg::Vec3d& origin, bool withColors);

    static ShaderCode shaderCode(bool withColors);

    LaneSamples sample(const LanePoints& points) const override;
    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override;
    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override;
};

}
