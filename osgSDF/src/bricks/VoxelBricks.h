#pragma once

#include <osgSDF/src/bricks/BrickPages.h>
#include <osgSDF/src/bricks/VoxelSurface.h>

namespace osgSDF {

/**
 * A Grid's voxels as an octree of the bricks that BrickOctree.h describes. Bricks within
 * a cell of the surface have the voxels themselves, and coarser ones the distance to its surfels. Unlike bakeBricks()
 * it refines by a fixed rule, so an edit changes only the bricks around it. A brick's colours, if it has any, fill
 * another brick.
 */
class VoxelBricks
{
public:
    explicit VoxelBricks(const VoxelField& field);

    /** Notes an edit to these voxels. */
    void touch(const IndexBox& voxels) { _touched = _touched.unitedWith(voxels); }
    /** Catches up with the edits. Throws Error if the surface needs over maxBricks, and is then of no more use. */
    BrickPages update(const VoxelField& field);

    /** These two are in steps of the lattice. The first is that of the root brick. */
    float side() const { return static_cast<float>(4 << _topLevel); }
    osg::BoundingBoxf box() const { return _surface.box(); }

private:
    using Brick = BrickPages::Brick;
    /** A brick that may have to be made anew. */
    struct Task
    {
        osg::Vec3i place;
        std::uint32_t index;
        const Brick* parent;
        std::shared_ptr<Brick> made = {};
        /** Null if none of its samples has a colour. */
        std::shared_ptr<Brick> colors = {};
        /** A bit for each octant that needs a child. */
        unsigned refined = 0;
    };

    const std::shared_ptr<const Brick>& brickAt(std::uint32_t index) const;
    void store(std::uint32_t index, std::shared_ptr<const Brick> brick);
    std::uint32_t allocate();
    void release(std::uint32_t index);
    void make(Task& task, int level, const VoxelField& field, const IndexBox& changed) const;
    /** Stores what the task has made, with its children's indices. */
    void commit(Task& task);

    int _topLevel;
    VoxelSurface _surface;
    IndexBox _touched;
    std::vector<std::shared_ptr<BrickPages::Row>> _rows;
    /** Whether no version has been handed out that shares the row. */
    std::vector<bool> _isRowOwn;
    std::vector<std::uint32_t> _free;
    std::uint32_t _count = 0;
    std::shared_ptr<const void> _identity = std::make_shared<char>();
};

}
