#include <osgSDF/src/sculpt/SculptBricks.h>

#include <osgSDF/src/bricks/BrickSamples.h>
#include <osgSDF/src/util/Parallel.h>

namespace osgSDF {
namespace {

constexpr int side = Voxels::blockSide;
const osg::Vec3i ones(1, 1, 1);

/** With a VoxelField's margins, its side is just within a power of two. */
IndexBox cubeAround(const osg::BoundingBoxd& extent)
{
    int blocks = 7;
    while (blocks * side < std::min<double>(2.0 * longestSide(extent) + 2 * side, SculptBricks::maxSpan))
        blocks = 2 * blocks + 1;
    const osg::Vec3i middle = blocksIn({extent.center(), extent.center()}).first;
    return IndexBox{middle, middle + ones}.grown(blocks / 2);
}

VoxelField fieldOf(const Voxels& voxels, double voxelSize)
{
    return {voxels, {voxelSize, voxelSize, voxelSize}, 0.0f, 1.0f};
}

/** The voxels of a block that differ where bricks read them, which is near the surface. */
IndexBox visibleChange(const Voxels::Block& before, const Voxels::Block& after)
{
    constexpr float reach = 3.0f;
    if (std::min(before.least, after.least) >= reach || std::max(before.most, after.most) <= -reach ||
        (before.values == after.values && before.least == after.least && before.colors == after.colors))
        return {};
    const Voxels::Values old = before.allValues(), now = after.allValues();
    osg::BoundingBoxf box;
    for (int i = 0; i < static_cast<int>(old.size()); ++i)
        if (std::clamp(old[i], -reach, reach) != std::clamp(now[i], -reach, reach) ||
            (std::abs(now[i]) < reach &&
             (before.colors ? (*before.colors)[i] : 0) != (after.colors ? (*after.colors)[i] : 0)))
            box.expandBy(toVec3f(cornerOf(i, side)));
    const auto whole = [](const osg::Vec3f& v) { return osg::Vec3i(int(v.x()), int(v.y()), int(v.z())); };
    return box.valid() ? IndexBox{whole(box._min), whole(box._max) + ones} : IndexBox();
}

/** Unites the boxes that are near each other. A stroke and its mirror image are cheaper apart. */
void addToClusters(std::vector<IndexBox>& clusters, IndexBox box)
{
    for (auto other = clusters.begin(); other != clusters.end();)
        if (other->grown(side).within(box).isEmpty() && clusters.size() < 8)
            ++other;
        else
        {
            box = box.unitedWith(*other);
            clusters.erase(other);
            other = clusters.begin();
        }
    clusters.push_back(box);
}

}

SculptBricks::SculptBricks(const osg::BoundingBoxd& extent, const BlockMap& blocks)
    : _cube(cubeAround(extent)), _voxels(toVec3d(_cube.size() * side), sculptBand), _bricks(fieldOf(_voxels, 1.0))
{
    for (const auto& [place, block] : blocks)
        if (_cube.contains(place))
            _voxels.replace(place - _cube.first, block);
}

bool SculptBricks::holds(const osg::BoundingBoxd& extent) const
{
    const IndexBox needed = blocksIn(grown(extent, 3.0));
    return needed.within(_cube).count() == needed.count();
}

std::shared_ptr<const ComplexPrimitive> SculptBricks::update(const BlockMap& blocks,
                                                             const std::vector<osg::Vec3i>& changed, double voxelSize)
{
    std::vector<IndexBox> boxes(changed.size()), clusters;
    parallelFor(changed.size(), [&](std::size_t i, std::size_t /*worker*/) {
        if (_cube.contains(changed[i]))
            boxes[i] = visibleChange(_voxels.block(changed[i] - _cube.first), blockIn(blocks, changed[i]));
    });
    for (std::size_t i = 0; i < changed.size(); ++i)
    {
        const osg::Vec3i index = changed[i] - _cube.first;
        if (_cube.contains(changed[i]))
            _voxels.replace(index, blockIn(blocks, changed[i]));
        if (!boxes[i].isEmpty())
            addToClusters(clusters, {index * side + boxes[i].first, index * side + boxes[i].end});
    }
    const VoxelField field = fieldOf(_voxels, voxelSize);
    for (const IndexBox& cluster : clusters)
    {
        _bricks.touch(cluster);
        _bricks.update(field);
    }
    const osg::Vec3d origin = (toVec3d(_cube.first * side) + osg::Vec3d(0.5, 0.5, 0.5)) * voxelSize;
    return std::make_shared<const VoxelPrimitive>(_bricks, field, origin, true);
}

}
