#pragma once

#include <osgSDF/Stroke>
#include <osgSDF/src/bricks/Voxels.h>

#include <unordered_map>
#include <unordered_set>

// What one child of a Sculpt does to its voxels. Lengths are in voxels, whose centres lie half way between integers, so
// that a mirror image has the same values.

namespace osgSDF {

/** The half width of the level set's narrow band, at which distances are clamped. No blend is wider. */
constexpr float sculptBand = 12.0f;

struct PlaceHash
{
    std::size_t operator()(const osg::Vec3i& place) const { return std::hash<std::uint64_t>()(keyOf(place)); }
};

template <class Value>
using PlaceMap = std::unordered_map<osg::Vec3i, Value, PlaceHash>;

using PlaceSet = std::unordered_set<osg::Vec3i, PlaceHash>;

inline const Voxels::Block airBlock{nullptr, sculptBand, sculptBand};
/** A block that is not in it is air. */
using BlockMap = PlaceMap<Voxels::Block>;

inline const Voxels::Block& blockIn(const BlockMap& blocks, const osg::Vec3i& place)
{
    const auto found = blocks.find(place);
    return found == blocks.end() ? airBlock : found->second;
}

/** Those that a box touches. */
inline IndexBox blocksIn(const osg::BoundingBoxd& box)
{
    IndexBox voxels;
    for (int axis = 0; axis < 3 && box.valid(); ++axis)
    {
        voxels.first[axis] = static_cast<int>(std::floor(box._min[axis]));
        voxels.end[axis] = static_cast<int>(std::floor(box._max[axis])) + 1;
    }
    return voxels.coarsened(Voxels::blockShift);
}

inline bool haveSameVoxels(const Voxels::Block& a, const Voxels::Block& b)
{
    const auto areEqual = [](const auto& x, const auto& y) { return x == y || (x && y && *x == *y); };
    return a.least == b.least && a.most == b.most && areEqual(a.values, b.values) && areEqual(a.colors, b.colors);
}

struct SculptStep
{
    bool hasBrushOf(const SculptStep& other) const
    {
        return brush == other.brush && symmetry == other.symmetry && blend == other.blend &&
               strength == other.strength && color == other.color && !solid == !other.solid;
    }
    bool operator==(const SculptStep& other) const
    {
        return hasBrushOf(other) && points == other.points && solid == other.solid;
    }

    /** These two are for a child that is not a Stroke, in place of all the rest. */
    std::shared_ptr<const BlockMap> solid = {};
    osg::BoundingBoxd solidBox = {};
    /** Each with its radius. */
    std::vector<osg::Vec4f> points = {};
    Brush brush = Brush::Add;
    Symmetry symmetry = Symmetry::Off;
    float blend = 0.0f;
    float strength = 1.0f;
    std::uint32_t color = 0;
};

}
