#pragma once

#include <support/Random.h>
#include <support/Reference.h>

#include <osgSDF/src/render/data/GpuField.h>
#include <osgSDF/src/tape/Evaluate.h>

#include <gtest/gtest.h>

#include <cstring>
#include <variant>

namespace test {

using namespace osgSDF;

/** Reads a PruningGrid's words as PruningGrid.h describes them. */
class CellReader
{
public:
    explicit CellReader(const GpuField& model) { follow(model); }

    /** Reads the grid after an edit. Cells that the edit did not touch may still name the leaves that it replaced. */
    void follow(const GpuField& model)
    {
        const Tape& tape = model.field->tape;
        if (_grid.leaves.pool != model.grid->leaves.pool)
            _leafInSlot.clear();
        _grid = *model.grid;
        _tape.space = tape.space;
        // Leaves only point to these.
        _complexes.insert(_complexes.end(), tape.complexes.begin(), tape.complexes.end());
        const auto shifted = [by = static_cast<std::uint32_t>(_tape.frames.size())](std::uint32_t frame) {
            return frame == none ? none : frame + by;
        };
        for (const Frame& frame : tape.frames)
            _tape.frames.push_back({frame.rows, frame.axes, shifted(frame.parent)});
        for (Leaf leaf : tape.leaves)
        {
            leaf.frame = shifted(leaf.frame);
            if (_leafInSlot.try_emplace({_grid.leaves.leafSlots[leaf.index], leaf.isNegated}, _tape.leaves.size())
                    .second)
                _tape.add(leaf);
        }
    }

    /** Empty and solid cells, and points above a cell's plane, give only a sign. */
    LaneSamples at(const osg::Vec3d& local, bool readsBand = false) const
    {
        const osg::Vec3f point = (local - _tape.space.center) / _tape.space.scale;
        const std::variant<float, Instructions> found = lookUp(point, readsBand);
        const Instructions* list = std::get_if<Instructions>(&found);
        return list ? evaluate(_tape, *list, allLanes(point)) : LaneSamples{{}, allLanes(std::get<float>(found))};
    }

    /** For a point of the surface. */
    osg::Vec4f colorAt(const osg::Vec3d& local) const
    {
        const osg::Vec3f point = (local - _tape.space.center) / _tape.space.scale;
        return surfaceAt(_tape, std::get<Instructions>(lookUp(point, false)), point).color;
    }

private:
    std::variant<float, Instructions> lookUp(const osg::Vec3f& point, bool readsBand) const
    {
        const std::uint32_t root = readsBand ? _grid.roots[0].band : _grid.roots[0].surface;
        Word cell{root << PruningGrid::addressShift | PruningGrid::divided, 0};
        double cells = 0.5;
        while ((cell.first & PruningGrid::kindMask) == PruningGrid::divided)
        {
            cells *= 4.0;
            const auto along = [&](int axis) { return static_cast<std::uint32_t>((point[axis] + 1.0) * cells) % 4; };
            cell = (*_grid.pool)[(cell.first >> PruningGrid::addressShift) + along(0) + 4 * along(1) + 16 * along(2)];
        }
        if ((cell.first & PruningGrid::kindMask) != PruningGrid::crossed)
            return (cell.first & PruningGrid::kindMask) == PruningGrid::empty ? 1.0f : -1.0f;

        cells /= cell.first & PruningGrid::isWide ? 2.0 : 1.0;
        double height = 2.0 - (cell.second >> 10 & 127) / 32.0;
        for (int axis = 0; axis < 3; ++axis)
            height += ((cell.second >> (27 - 5 * axis) & 31) / 16.0 - 1.0) *
                      (2.0 * std::fmod((point[axis] + 1.0) * cells, 1.0) - 1.0);
        if (height > 0.0)
            return 1.0f;

        Instructions instructions;
        for (std::uint32_t i = 0; i < (cell.second & PruningGrid::lengthMask); ++i)
        {
            const Word word = (*_grid.pool)[(cell.first >> PruningGrid::addressShift) + i];
            const std::uint32_t blend = word.second & ~PruningGrid::primitiveMask & ~Instruction::isChamfer;
            const bool isNegated = (word.first & InstructionBits::isNegated) != 0;
            instructions.push_back(
                {word.first & InstructionBits::pops ? none
                                                    : _leafInSlot.at({word.first >> PruningGrid::slotShift, isNegated}),
                 (word.first & (InstructionBits::pops - 1)) | (word.second & Instruction::isChamfer), 0.0f});
            std::memcpy(&instructions.back().blend, &blend, sizeof blend);
        }
        return instructions;
    }

    Tape _tape;
    PruningGrid _grid;
    decltype(Tape::complexes) _complexes;
    std::map<std::pair<std::uint32_t, bool>, std::uint32_t> _leafInSlot;
};

/** A point just inside the surface, between one inside and one outside. */
template <class ValueAt>
osg::Vec3d bisected(ValueAt valueAt, osg::Vec3d inside, osg::Vec3d outside, int halvings)
{
    for (int i = 0; i < halvings; ++i)
    {
        const osg::Vec3d middle = (inside + outside) / 2;
        (valueAt(middle) < 0.0 ? inside : outside) = middle;
    }
    return inside;
}

/** Compares the pruning grid with the reference field. Returns how many points of the surface it has checked. */
inline int expectSameSurface(const Shape& shape, const GpuField& model, Random& random, int maxKinks = 1,
                             double kink = 4e-3, bool isLengthFree = false)
{
    const Reference reference(shape);
    const CellReader cells(model);
    const double tolerance = 1e-4 * model.field->box.radius();
    int checked = 0;
    int kinks = 0;
    std::array<std::optional<osg::Vec3d>, 2> ends;
    for (int i = 0; i < 300 && !testing::Test::HasFailure(); ++i)
    {
        const osg::Vec3d point = random.pointIn(model.field->box);
        const double value = reference.value(point);
        EXPECT_TRUE(std::abs(value) < tolerance || (cells.at(point).value[0] < 0.0f) == (value < 0.0)) << value;
        ends[value < 0.0 ? 0 : 1] = point;
        if (!ends[0] || !ends[1] || i % 5 != 0)
            continue;

        const osg::Vec3d inside =
            bisected([&](const osg::Vec3d& at) { return reference.value(at); }, *ends[0], *ends[1], 26);
        const LaneSamples pruned = cells.at(inside);
        const osg::Vec3d gradient = reference.gradient(inside);
        EXPECT_LE(std::abs(pruned.value[0]) * model.field->tape.space.scale, tolerance * gradient.length());
        osg::Vec3d found(pruned.gradient.x[0], pruned.gradient.y[0], pruned.gradient.z[0]);
        if (isLengthFree)
            found *= gradient.length() / found.length();
        kinks += (found - gradient).length() > kink ? 1 : 0;
        ++checked;
    }
    EXPECT_LE(kinks, maxKinks);
    return checked;
}

}
