#pragma once

#include <osgSDF/src/util/Boxes.h>

#include <osg/Vec4f>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace osgSDF {

/** Voxel indices from `first` up to, but not including, `end`. */
struct IndexBox
{
    osg::Vec3i first, end;

    bool isEmpty() const { return first.x() >= end.x() || first.y() >= end.y() || first.z() >= end.z(); }
    osg::Vec3i size() const { return end - first; }
    IndexBox grown(int by) const { return {first - osg::Vec3i(by, by, by), end + osg::Vec3i(by, by, by)}; }
    bool contains(const osg::Vec3i& at) const
    {
        return at.x() >= first.x() && at.x() < end.x() && at.y() >= first.y() && at.y() < end.y() &&
               at.z() >= first.z() && at.z() < end.z();
    }
    IndexBox within(const IndexBox& other) const;
    IndexBox unitedWith(const IndexBox& other) const;
    /** The cells of side 2^shift that it touches. */
    IndexBox coarsened(int shift) const;

    /** X varies fastest. */
    template <class Visit>
    void forEach(Visit visit) const
    {
        for (int z = first.z(); z < end.z(); ++z)
            for (int y = first.y(); y < end.y(); ++y)
                for (int x = first.x(); x < end.x(); ++x)
                    visit(osg::Vec3i(x, y, z));
    }
    std::size_t offsetOf(const osg::Vec3i& at) const
    {
        const osg::Vec3i from = at - first;
        return (static_cast<std::size_t>(from.z()) * size().y() + from.y()) * size().x() + from.x();
    }
    std::size_t count() const { return isEmpty() ? 0 : static_cast<std::size_t>(size().x()) * size().y() * size().z(); }
};

/** A Grid's samples, in blocks of 8 x 8 x 8. One whose values are all equal has just that. Copies share their blocks.
 */
class Voxels
{
public:
    static constexpr int blockShift = 3, blockSide = 1 << blockShift;
    static constexpr int maxSide = 4096;
    static constexpr double maxCount = 1 << 30;

    using Values = std::array<float, blockSide * blockSide * blockSide>;
    /** Premultiplied RGBA, with eight bits for each. Red has the lowest. */
    using Colors = std::array<std::uint32_t, std::tuple_size_v<Values>>;
    struct Block
    {
        static Block of(const Values& values);
        Values allValues() const;
        /** Copies those that lie in a region to its array, if this is the block at `index`. */
        void read(const osg::Vec3i& index, const IndexBox& region, float* regionValues) const;

        /** Null if `least` is `most`. Past the grid's end, they repeat its last voxel. */
        std::shared_ptr<const Values> values;
        float least, most;
        /** Null if all are 0. */
        std::shared_ptr<const Colors> colors = {};
    };

    /** Throws Error if a count is not whole, or is past a limit. */
    Voxels(const osg::Vec3d& counts, float value);

    IndexBox all() const { return {{}, _counts}; }
    IndexBox allBlocks() const { return all().coarsened(blockShift); }
    static IndexBox voxelsOf(const osg::Vec3i& block)
    {
        return {block * blockSide, (block + osg::Vec3i(1, 1, 1)) * blockSide};
    }
    const Block& block(const osg::Vec3i& index) const { return _blocks[_blockBox.offsetOf(index)]; }
    Values valuesOf(const osg::Vec3i& index) const { return block(index).allValues(); }
    void replace(const osg::Vec3i& index, Block block);
    void setBlock(const osg::Vec3i& index, Values values);
    void setBlock(const osg::Vec3i& index, float value);

    /** The region must lie within the grid. */
    float at(const osg::Vec3i& index) const;
    std::uint32_t colorAt(const osg::Vec3i& index) const;
    void read(const IndexBox& region, float* values) const;
    void write(const IndexBox& region, const float* values);

    bool hasNegative() const { return _negativeBlocks > 0; }
    bool hasColors() const { return _coloredBlocks > 0; }
    std::size_t bytes() const { return _blocks.size() * sizeof(Block) + _denseBlocks * sizeof(Values); }

    /** As its file places it. */
    osg::Vec3d origin, spacing = {1.0, 1.0, 1.0};
    /** Its file or its type says that the solid has the higher values. */
    bool isDensity = false;
    /** How much the values change over one voxel along X, at the surface. It is 0 until a shape is baked in. */
    float slope = 0.0f;

private:
    osg::Vec3i _counts;
    IndexBox _blockBox;
    std::vector<Block> _blocks;
    std::size_t _denseBlocks = 0, _negativeBlocks = 0, _coloredBlocks = 0;
};

/** Tells apart the places within a million of the origin. */
inline std::uint64_t keyOf(const osg::Vec3i& place)
{
    constexpr int bias = 1 << 20;
    return std::uint64_t(place.x() + bias) | std::uint64_t(place.y() + bias) << 21 |
           std::uint64_t(place.z() + bias) << 42;
}

inline std::uint32_t packRgba(const osg::Vec4f& color)
{
    std::uint32_t packed = 0;
    for (int i = 0; i < 4; ++i)
        packed |= static_cast<std::uint32_t>(std::lround(255.0f * std::clamp(color[i], 0.0f, 1.0f))) << 8 * i;
    return packed;
}

/** Throws an Error that names the first voxel which is not a number, or is over 1e15. */
void checkVoxels(const IndexBox& region, const float* values);

}
