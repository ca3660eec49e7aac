// Bakes shapes into a Grid's voxels: Grid::sample, add and subtract.

#include <osgSDF/src/accel/TapeSampler.h>
#include <osgSDF/src/compile/Compile.h>
#include <osgSDF/src/field/Field.h>
#include <osgSDF/src/shapes/GridAccess.h>
#include <osgSDF/src/tree/BoxEstimate.h>
#include <osgSDF/src/util/Parallel.h>

#include <climits>

namespace osgSDF {
namespace {

/** Values are kept this many voxels from the surface. */
constexpr double bandInVoxels = 3.0;

/** A shape's field in its parent's space. It needs no tight box, which would take longer than a short cut does. */
class Tool
{
public:
    /** Throws Error. */
    Tool(const Shape& shape, const osg::BoundingBoxd& region)
    {
        const FlatTree tree = flattenTree(shape);
        const osg::BoundingBoxd outer = estimateBox(tree).outer;
        box = outer.intersect(region);
        if (longestSide(box) == 0.0 || isEndless(box))
            return;
        if (tree.hasOffsets)
        {
            Field field = makeField(shape);
            if (!field.refusal.empty())
                throw Error("The shape is faulty: " + field.refusal + ".");
            _tape = std::move(field.tape);
        }
        else
            _tape = compileTape(tree, {box.center(), 0.55 * longestSide(isEndless(outer) ? box : outer)});
        if (!_tape.instructions.empty())
            sampler.emplace(_tape);
    }

    osg::BoundingBoxd box;
    /** Unset if the shape is empty there. */
    std::optional<TapeSampler> sampler;

private:
    Tape _tape;
};

osg::Vec3i octantAt(int index)
{
    return {index & 1, index >> 1 & 1, index >> 2};
}

/** The mean length of the gradient at the surface. With no surface, one by which the values span the band, or 1. */
double slopeOf(const Voxels& voxels, float isoValue, const osg::Vec3d& spacing)
{
    double sum = 0.0, count = 0.0, highest = 0.0;
    voxels.allBlocks().forEach([&](const osg::Vec3i& index) {
        const Voxels::Block& block = voxels.block(index);
        highest = std::max<double>({highest, block.most - isoValue, isoValue - block.least});
        if (count > 1e5 || block.least >= isoValue || block.most < isoValue)
            return;
        const IndexBox all = Voxels::voxelsOf(index);
        IndexBox{all.first, all.end - osg::Vec3i(1, 1, 1)}.forEach([&](const osg::Vec3i& at) {
            const float here = (*block.values)[all.offsetOf(at)];
            osg::Vec3d gradient;
            bool isCrossed = false;
            for (int axis = 0; axis < 3; ++axis)
            {
                const float next = (*block.values)[all.offsetOf(at + octantAt(1 << axis))];
                gradient[axis] = (next - here) / spacing[axis];
                isCrossed |= (next < isoValue) != (here < isoValue);
            }
            sum += isCrossed ? gradient.length() : 0.0;
            count += isCrossed;
        });
    });
    const double slope = count > 0.0 ? sum / count : std::min(highest / (bandInVoxels * spacing.x()), 1.0);
    return slope == 0.0 || std::abs(slope - 1.0) < 0.2 ? 1.0 : slope;
}

/**
 * Works on "levels": distances that are negative on the side which the tool takes over. A cut is then a union with the
 * air, as an addition is with the solid. A voxel's level falls to the tool's value, but no lower than the band.
 */
class Baker
{
public:
    Baker(const Grid& grid, const Tool& tool, bool adds, float slope)
        : _tool(tool), _matrix(grid.getVoxelMatrix()), _spacing(_matrix.getScale()),
          _isoValue(static_cast<float>(grid.getIsoValue())), _slope(grid.isInsideAbove() == adds ? -slope : slope),
          _band(static_cast<float>(bandInVoxels * longestSide({{}, _spacing})))
    {
    }

    IndexBox run(Voxels& voxels) const
    {
        const osg::BoundingBoxd box = transformed(grown(_tool.box, _band), osg::Matrixd::inverse(_matrix));
        IndexBox region;
        for (int axis = 0; axis < 3; ++axis)
        {
            region.first[axis] = static_cast<int>(std::ceil(box._min[axis]));
            region.end[axis] = static_cast<int>(std::floor(box._max[axis])) + 1;
        }
        const IndexBox blocks = region.within(voxels.all()).coarsened(Voxels::blockShift);
        IndexBox changed, cleared;
        // A slab at a time, so that the results take little memory beside the grid.
        for (int z = blocks.first.z(); z < blocks.end.z(); z += 8)
        {
            std::vector<osg::Vec3i> open;
            blocks.within({{0, 0, z}, {INT_MAX, INT_MAX, z + 8}}).forEach([&](const osg::Vec3i& index) {
                if (highestLevel(voxels.block(index)) > -0.999f * _band)
                    open.push_back(index);
            });
            std::vector<std::unique_ptr<Voxels::Values>> results(open.size());
            parallelFor(open.size(), [&](std::size_t i, std::size_t /*worker*/) {
                Voxels::Values values = voxels.valuesOf(open[i]);
                if (lower(values, Voxels::voxelsOf(open[i]), Voxels::voxelsOf(open[i]).first, Voxels::blockSide))
                    results[i] = std::make_unique<Voxels::Values>(values);
            });
            for (std::size_t i = 0; i < open.size(); ++i)
            {
                if (!results[i])
                    continue;
                const bool wasCrossed = highestLevel(voxels.block(open[i])) >= 0.0f;
                voxels.setBlock(open[i], *results[i]);
                changed = changed.unitedWith(Voxels::voxelsOf(open[i]).within(region));
                if (wasCrossed && highestLevel(voxels.block(open[i])) < 0.0f)
                    cleared = cleared.unitedWith({open[i], open[i] + osg::Vec3i(1, 1, 1)});
            }
        }
        if (!cleared.isEmpty())
            dropErased(voxels, cleared.grown(1).within(voxels.allBlocks()));
        return changed;
    }

private:
    float levelOf(float value) const { return (value - _isoValue) * _perValue; }
    float valueOf(float level) const { return _isoValue + _slope * level; }
    float highestLevel(const Voxels::Block& block) const { return levelOf(_slope > 0.0f ? block.most : block.least); }

    /** Within a cube of a block's voxels. Returns whether any has changed. */
    bool lower(Voxels::Values& values, const IndexBox& block, const osg::Vec3i& first, int side) const
    {
        const int half = side / 2;
        const osg::Vec3d center = (toVec3d(first) + osg::Vec3d(0.5, 0.5, 0.5) * (side - 1)) * _matrix;
        LaneIntervals bounds{};
        // Cuts that only just meet must leave no sheet between them.
        if (side == 2)
            bounds.low = bounds.high = scaled(_tool.sampler->valuesAt(center, _spacing * 0.5), 1.0f, -1e-4f * _band);
        else
            bounds = _tool.sampler->boundsAt(center, _spacing * (0.5 * half), _spacing.length() * 0.5 * (half - 1));
        bool hasChanged = false;
        for (int i = 0; i < laneCount; ++i)
        {
            const IndexBox octant{first + octantAt(i) * half,
                                  first + octantAt(i) * half + osg::Vec3i(half, half, half)};
            const float least = std::max(bounds.low[i], -_band);
            const bool isSettled = side == 2 || bounds.high[i] <= -_band;
            bool mayChange = false;
            if (least < _band)
                octant.forEach([&](const osg::Vec3i& at) {
                    float& value = values[block.offsetOf(at)];
                    const bool isHigher = levelOf(value) > least + 1e-5f * _band;
                    value = isHigher && isSettled ? valueOf(least) : value;
                    mayChange |= isHigher;
                });
            hasChanged |= mayChange && (isSettled || lower(values, block, octant.first, half));
        }
        return hasChanged;
    }

    /** Cuts that overlap leave ripples in the air. Away from the surface, they would only take memory. */
    void dropErased(Voxels& voxels, const IndexBox& blocks) const
    {
        blocks.forEach([&](const osg::Vec3i& index) {
            bool isErased = voxels.block(index).values && highestLevel(voxels.block(index)) < 0.0f;
            const IndexBox around = IndexBox{index, index + osg::Vec3i(1, 1, 1)}.grown(isErased ? 1 : 0);
            around.within(voxels.allBlocks()).forEach([&](const osg::Vec3i& other) {
                isErased &= highestLevel(voxels.block(other)) < 0.0f;
            });
            if (isErased)
                voxels.setBlock(index, valueOf(-_band));
        });
    }

    const Tool& _tool;
    osg::Matrixd _matrix;
    osg::Vec3d _spacing;
    float _isoValue, _slope, _band;
    float _perValue = 1.0f / _slope;
};

}

bool Grid::combine(const Shape& shape, bool adds)
{
    return trySetting(*this, [&] {
        const osg::BoundingBoxd all = grown({{}, toVec3d(getCounts())}, bandInVoxels);
        const Tool tool(shape, transformed(all, getVoxelMatrix()));
        const bool wasAbove = isInsideAbove();
        GridAccess::edit(*this, [&](Voxels& voxels) {
            if (voxels.slope == 0.0f)
                voxels.slope =
                    static_cast<float>(slopeOf(voxels, static_cast<float>(_isoValue), _spacing) * _spacing.x());
            return !tool.sampler
                       ? IndexBox()
                       : Baker(*this, tool, adds, static_cast<float>(voxels.slope / _spacing.x())).run(voxels);
        });
        // Auto goes by the range of the values, which this may have changed.
        if (isInsideAbove() != wasAbove)
            setInside(wasAbove ? Inside::Above : Inside::Below);
    });
}

bool Grid::sample(const Shape& shape, double spacing)
{
    const osg::ref_ptr<Grid> made = new Grid;
    const bool isMade = trySetting(*this, [&] {
        const osg::BoundingBoxd box = shape.getBoundingBox();
        if (!box.valid() || isEndless(box) || !(spacing > 1e-15 && spacing < largestNumber))
            throw Error("Only a finite shape that is not empty can be sampled, at a spacing over 0.");
        // Faces that lie on round numbers then pass between the voxels.
        const osg::Vec3d counts = (box._max - box._min) / spacing + osg::Vec3d(2, 2, 2) * (bandInVoxels + 0.5);
        Entry entry;
        entry.voxels =
            std::make_shared<Voxels>(osg::Vec3d(std::ceil(counts.x()), std::ceil(counts.y()), std::ceil(counts.z())),
                                     static_cast<float>(bandInVoxels * spacing));
        made->_samples = std::make_shared<const Entry>(std::move(entry));
        made->_spacing = osg::Vec3d(1, 1, 1) * spacing;
        made->_origin = box._min - made->_spacing * (bandInVoxels - 0.5);
    });
    return isMade && made->add(shape) && set(_samples, made->_samples) && set(_file, nullptr) &&
           set(_spacing, made->_spacing) && set(_origin, made->_origin) && set(_isoValue, 0.0) &&
           set(_inside, Inside::Auto);
}

}
