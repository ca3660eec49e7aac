#include <support/Reference.h>
#include <support/Shapes.h>

#include <osgSDF/field/Evaluate.h>
#include <osgSDF/field/Lanes.h>
#include <osgSDF/field/Sampling.h>
#include <osgSDF/render/Model.h>

#include <gtest/gtest.h>

#include <cstring>

namespace test {
namespace {

using namespace osgSDF;

/** Reads a CellTree's words as CellTree.h describes them. */
class CellReader
{
public:
    explicit CellReader(const Model& model) : _tape(model.field->tape), _tree(*model.cells)
    {
        for (std::uint32_t leaf = 0; leaf < _tree.leaves.leafSlots.size(); ++leaf)
            _leafInSlot[{_tree.leaves.leafSlots[leaf], _tape.leaves[leaf].isNegated}] = leaf;
    }

    /** Empty and solid cells, and points above a cell's plane, give only a sign. */
    LaneSamples at(const osg::Vec3d& local) const
    {
        const osg::Vec3f point = (local - _tape.space.center) / _tape.space.scale;
        Word cell{_tree.root << CellTree::addressShift | CellTree::divided, 0};
        double cells = 0.5;
        while ((cell.first & CellTree::kindMask) == CellTree::divided)
        {
            cells *= 4.0;
            const auto along = [&](int axis) { return static_cast<std::uint32_t>((point[axis] + 1.0) * cells) % 4; };
            cell = (*_tree.pool)[(cell.first >> CellTree::addressShift) + along(0) + 4 * along(1) + 16 * along(2)];
        }
        if ((cell.first & CellTree::kindMask) != CellTree::crossed)
            return {{}, allLanes((cell.first & CellTree::kindMask) == CellTree::empty ? 1.0f : -1.0f)};

        cells /= cell.first & CellTree::isWide ? 2.0 : 1.0;
        double height = 2.0 - (cell.second >> 10 & 127) / 32.0;
        for (int axis = 0; axis < 3; ++axis)
            height += ((cell.second >> (27 - 5 * axis) & 31) / 16.0 - 1.0) *
                      (2.0 * std::fmod((point[axis] + 1.0) * cells, 1.0) - 1.0);
        if (height > 0.0)
            return {{}, allLanes(1.0f)};

        Steps steps;
        for (std::uint32_t i = 0; i < (cell.second & CellTree::lengthMask); ++i)
        {
            const Word word = (*_tree.pool)[(cell.first >> CellTree::addressShift) + i];
            const std::uint32_t blend = word.second & ~CellTree::primitiveMask;
            const bool isNegated = (word.first & CellTree::isNegated) != 0;
            steps.push_back(
                {word.first & CellTree::pops ? none : _leafInSlot.at({word.first >> CellTree::slotShift, isNegated}),
                 word.first, 0.0f});
            std::memcpy(&steps.back().blend, &blend, sizeof blend);
        }
        return evaluate(_tape, steps, {allLanes(point.x()), allLanes(point.y()), allLanes(point.z())});
    }

private:
    const Tape& _tape;
    const CellTree& _tree;
    std::map<std::pair<std::uint32_t, bool>, std::uint32_t> _leafInSlot;
};

/** Returns how many points of the surface it has checked. */
int expectSameSurface(const Shape& shape, const Model& model, Random& random)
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

        osg::Vec3d inside = *ends[0];
        osg::Vec3d outside = *ends[1];
        for (int halving = 0; halving < 26; ++halving)
        {
            const osg::Vec3d middle = (inside + outside) / 2;
            (reference.value(middle) < 0.0 ? inside : outside) = middle;
        }
        const LaneSamples pruned = cells.at(inside);
        const osg::Vec3d gradient = reference.gradient(inside);
        EXPECT_LE(std::abs(pruned.value[0]) * model.field->tape.space.scale, tolerance * gradient.length());
        kinks +=
            (osg::Vec3d(pruned.gradient.x[0], pruned.gradient.y[0], pruned.gradient.z[0]) - gradient).length() > 4e-3
                ? 1
                : 0;
        ++checked;
    }
    EXPECT_LE(kinks, 1);
    return checked;
}

TEST(Pruning, KeepsTheSurfaceAndItsNormalsAlsoAfterEdits)
{
    int checked = 0;
    for (unsigned seed = 0; seed < 30 && !HasFailure(); ++seed)
    {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Random random(seed);
        const ShapePtr shape = randomTree(random, 15 + 3 * seed);
        Model model = makeModel(std::make_shared<Field>(makeField(*shape)), {}, nullptr);
        for (int edit = 0; edit < 4 && model.cells; ++edit)
        {
            checked += expectSameSurface(*shape, model, random);
            editAtRandom(*shape, random);
            model = makeModel(std::make_shared<Field>(makeField(*shape, &model.field->tape.space)), {}, &model);
        }
    }
    EXPECT_GT(checked, 3000);
}

TEST(Pruning, SamplingGivesTheWholeFieldNearAndFar)
{
    for (unsigned seed = 0; seed < 10; ++seed)
    {
        Random random(seed);
        const ShapePtr shape = randomTree(random, 60) | randomTree(random, 60);
        const Reference reference(*shape);
        const Tape tape = makeField(*shape).tape;
        std::vector<osg::Vec3f> points(5003);
        std::generate(points.begin(), points.end(),
                      [&] { return random.direction() * std::pow(random.between(0, 1.5), 3); });
        const std::vector<FieldSample> samples = sampleField(tape, points);
        for (std::size_t i = 0; i < points.size(); ++i)
            ASSERT_NEAR(
                samples[i].value,
                reference.value(osg::Vec3d(points[i]) * tape.space.scale + tape.space.center) / tape.space.scale, 5e-5)
                << "seed " << seed;
    }
}

TEST(Pruning, KeepsWhatAChainOfBlendsPassesOnFromFarAway)
{
    // Each slab is nearer than the last by part of a blend, so the very first still moves the surface a little.
    for (const double spacing : {0.2, 0.4, 0.55, 0.8})
    {
        const osg::ref_ptr<Union> chain = new Union;
        chain->setBlend(0.05);
        for (int i = 20; i >= 0; --i)
        {
            chain->addChild(new Box(osg::Vec3d(2, 2, 0.5)));
            chain->getChild(chain->getNumChildren() - 1)->setPosition({0, 0, -0.05 * spacing * i});
        }
        Random random(1);
        EXPECT_GT(expectSameSurface(*chain, makeModel(std::make_shared<Field>(makeField(*chain)), {}, nullptr), random),
                  20)
            << spacing;
    }
}

}
}
