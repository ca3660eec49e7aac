// One suite for every kind of shape that the Reference knows, and for random compositions of them.

#include "SurfaceCheck.h"

#include <support/ReferenceView.h>
#include <support/TwinTest.h>
#include <support/Vocabulary.h>

#include <osgSDF/src/node/FieldCache.h>
#include <osgSDF/src/shapes/Registry.h>

namespace test {
namespace {

/** The parameter is a keyword, or "Compositions". */
class Vocabulary : public testing::TestWithParam<std::string>
{
protected:
    bool isComposed() const { return !findType(GetParam()); }

    template <class Check>
    void forSamples(unsigned ofOneKind, unsigned composed, Check check)
    {
        for (unsigned seed = 0; seed < (isComposed() ? composed : ofOneKind) && !HasFailure(); ++seed)
        {
            Random random(seed);
            const ShapePtr shape =
                isComposed() ? randomComposition(random, 2 + seed % 2) : randomShape(*findType(GetParam()), random);
            if (seed % 2 == 1)
                placeAtRandom(*shape, random, 0.3);
            SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + textOf(shape));
            const Field field = makeField(*shape);
            ASSERT_EQ(field.refusal, "");
            check(shape, field, random);
        }
    }

    static ShapePtr finite(const ShapePtr& shape, const Field& field)
    {
        return isEndless(field.box) ? ShapePtr(shape & parse("Box { Size 2.5 2.5 2.5 }")) : shape;
    }
};

bool has(const ShapePtr& shape, const char* keyword)
{
    return textOf(shape).find(keyword) != std::string::npos;
}

bool hasBricks(const ShapePtr& shape)
{
    return has(shape, "Mesh") || has(shape, "Grid");
}

/** Bricks blend the gradients of their samples, which is smoother than the derivative of their value. */
double gradientErrorOf(const ShapePtr& shape, double usual)
{
    return hasBricks(shape) ? 0.25 : usual;
}

LanePoints inUnitSpace(const Tape& tape, const osg::Vec3d& point)
{
    return allLanes(osg::Vec3f((point - tape.space.center) / tape.space.scale));
}

TEST_P(Vocabulary, CpuHasTheReferencesValueAndGradient)
{
    int compared = 0;
    forSamples(20, 150, [&](const ShapePtr& shape, const Field& field, Random& random) {
        const Reference reference(*shape);
        const bool repeats = has(shape, "Repeat");
        const double kink = gradientErrorOf(shape, 0.01);
        int kinks = 0;
        for (int i = 0; i < 150 && field.box.valid(); ++i)
        {
            const osg::Vec3d point = random.vector(-1.3, 1.3);
            const double expected = reference.value(point);
            const LaneSamples at = evaluate(field.tape, field.tape.instructions, inUnitSpace(field.tape, point));
            ASSERT_TRUE(std::abs(expected) < 1e-4 || (at.value[0] < 0.0f) == (expected < 0.0)) << expected;
            if (repeats && std::abs(expected) > 0.03)
                continue;
            ASSERT_NEAR(at.value[0] * field.tape.space.scale, expected, 1e-4);
            const osg::Vec3d gradient(at.gradient.x[0], at.gradient.y[0], at.gradient.z[0]);
            // Away from its surface, a Mesh has few samples.
            if (kink > 0.01 && std::abs(expected) > 0.03)
                continue;
            kinks += (gradient - reference.gradient(point)).length() > kink * (1 + gradient.length()) ? 1 : 0;
            ++compared;
        }
        EXPECT_LE(kinks, 2);
    });
    EXPECT_GT(compared, 40);
}

TEST_P(Vocabulary, LipschitzBoundHolds)
{
    forSamples(12, 150, [&](const ShapePtr& shape, const Field& field, Random& random) {
        const Tape& tape = field.tape;
        // A repeat leaves out far copies. If their field rises more slowly than a distance, its own then jumps up.
        const bool mayJump = has(shape, "Repeat") && has(shape, "Glsl");
        for (int i = 0; i < 100 && field.box.valid(); ++i)
        {
            const osg::Vec3d center = random.vector(-1.3, 1.3);
            const double radius = std::pow(10.0, random.between(-2.5, 0.0));
            const LaneIntervals bound = evaluateIntervals(tape, tape.instructions, inUnitSpace(tape, center),
                                                          allLanes(static_cast<float>(radius / tape.space.scale)));
            for (int k = 0; k < 4; ++k)
            {
                const float value =
                    evaluate(tape, tape.instructions, inUnitSpace(tape, center + random.direction() * radius)).value[0];
                ASSERT_GE(value, bound.low[0] - 2e-5f);
                ASSERT_LE(value, mayJump && value > 0.0f ? FLT_MAX : bound.high[0] + 2e-5f);
            }
        }
    });
}

TEST_P(Vocabulary, BoxHoldsTheSurface)
{
    int inside = 0;
    forSamples(8, 100, [&](const ShapePtr& shape, const Field& field, Random& random) {
        const Reference reference(*shape);
        const osg::BoundingBoxd near = field.box.intersect(grown({{}, {}}, 3.0));
        const osg::BoundingBoxd around = near.valid() ? grown(near, 0.15) : grown({{}, {}}, 1.5);
        for (int i = 0; i < 600; ++i)
        {
            const osg::Vec3d point = i % 4 == 0 ? random.vector(-2.5, 2.5) : random.pointIn(around);
            if (reference.value(point) > -1e-5)
                continue;
            ASSERT_TRUE(field.box.contains(point)) << point.x() << " " << point.y() << " " << point.z();
            ++inside;
        }
    });
    EXPECT_GT(inside, 40);
}

TEST_P(Vocabulary, PruningKeepsTheSurface)
{
    int checked = 0;
    forSamples(3, 30, [&](const ShapePtr& sample, const Field& field, Random& random) {
        // Beside other parts, there is something to prune.
        const ShapePtr others = randomTree(random, 8);
        others->setPosition({1.5, 0, 0});
        const ShapePtr shape = finite(sample, field) | others;
        const GpuField model = makeGpuField(std::make_shared<Field>(makeField(*shape)), {0, {}}, nullptr);
        ASSERT_EQ(model.refusal, "");
        // Where an edge has swept it out, a surface's gradient is shorter inside than outside.
        checked += model.grid
                       ? expectSameSurface(*shape, model, random, 2, gradientErrorOf(shape, 0.02), has(shape, "Sweep"))
                       : 0;
    });
    EXPECT_GT(checked, 40);
}

TEST_P(Vocabulary, FileRoundTrips)
{
    forSamples(6, 60, [&](const ShapePtr& shape, const Field&, Random& random) {
        const ShapePtr copy = parse(textOf(shape));
        EXPECT_EQ(textOf(copy), textOf(shape));
        EXPECT_EQ(textOf(ShapePtr(osg::clone(shape.get(), osg::CopyOp::DEEP_COPY_ALL))), textOf(shape));
        const osg::Vec3d point = random.vector(-1, 1);
        EXPECT_EQ(Reference(*copy).value(point), Reference(*shape).value(point));
    });
}

TEST_P(Vocabulary, GpuDrawsTheReferencesSurface)
{
    Stage stage({128, 96});
    stage.lookAt({2.4, -4.0, 2.6});
    stage.setRange(2.0, 8.5);
    unsigned drawn = 0;
    int covered = 0;
    forSamples(1, 12, [&](const ShapePtr& sample, const Field& field, Random&) {
        // A solid that the near plane cuts is another test's.
        const bool isClear = !field.box.intersects({{0.5, -4.5, 1.2}, {3.0, -1.5, 3.0}});
        const ShapePtr shape = isClear ? sample : finite(sample, field);
        const NodePtr node = new SDFNode(shape);
        FieldCache::of(*shape)->setSettings({drawn++ % 2 == 0 ? 100u : 0u, {}});
        const Difference difference = compareWithReference(stage.draw(node), *shape, stage.camera(), 2, 5.0, 0.25);
        EXPECT_LE(hasBricks(shape) ? difference.inCoverage + difference.inDepth : difference.inAny,
                  4 + 0.03 * difference.covered)
            << difference;
        covered += difference.covered;
    });
    EXPECT_GT(covered, 50);
}

std::vector<std::string> kinds()
{
    std::vector<std::string> words{"Compositions"};
    for (const ShapeType* type : referenceTypes())
        words.emplace_back(type->keyword);
    return words;
}

INSTANTIATE_TEST_SUITE_P(, Vocabulary, testing::ValuesIn(kinds()), [](const auto& kind) { return kind.param; });

}
}
