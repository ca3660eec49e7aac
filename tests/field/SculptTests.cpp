// Sculpts against the trees of exact shapes that their strokes stand for, and edited ones against those built afresh.

#include <support/EffectTest.h>
#include <support/Meshes.h>

#include <osgSDF/Properties>
#include <osgSDF/src/model/ShapeAccess.h>

#include <gmock/gmock.h>

#include <future>

namespace test {
namespace {

using namespace osgSDF;
using testing::HasSubstr;

class Sculpts : public EffectTest
{
protected:
    testing::AssertionResult looksLike(const ShapePtr& ours, const std::string& expected)
    {
        return lookAlike(new SDFNode(ours), nodeOf(expected), 0.035, 14.0f);
    }
};

TEST_F(Sculpts, AddAndCarveAsBlendedTubesDo)
{
    const std::string ridge = "Points 0.2 -0.9 0.3 0.3  0.7 -0.6 0.3 0.2  1.3 -0.3 0.6 0.1 ";
    const std::string groove = "Points -0.6 -0.8 -0.3 0.2  0.6 -0.8 -0.3 0.25 ";
    const ShapePtr sculpt =
        parse("Sculpt { VoxelSize 0.025 Color 0.9 0.8 0.6 Sphere { Radius 1 } Stroke { " + ridge +
              "Blend 0.15 Symmetry X Color 1 0 0 } Stroke { " + groove + "Brush Carve Blend 0.1 } }");
    const std::string exact =
        "Subtract { Color 0.9 0.8 0.6 Blend 0.1 Union { Blend 0.15 Sphere { Radius 1 } Mirror { Tube { " + ridge +
        "Color 1 0 0 } } } Tube { " + groove + "} }";
    EXPECT_TRUE(looksLike(sculpt, exact));
    const Query ours = queryOf(sculpt), theirs = queryOf(parse(exact));
    EXPECT_NEAR(ours.getVolume(1e-3) / theirs.getVolume(1e-3), 1.0, 3e-3);
    Random random(1);
    for (int i = 0; i < 200; ++i)
        EXPECT_LT(std::abs(theirs.getDistanceBound(ours.castRay(random.direction() * 3, {}).value().point)), 0.006)
            << i;
}

TEST_F(Sculpts, KeepTheColoursOfTheirShapesUnderPaint)
{
    const std::string parts =
        "Sphere { Radius 0.8 Position -0.7 0 0 Color 0 0 1 } Union { Sphere { Radius 0.6 Position 0.9 0 0 } "
        "Sphere { Radius 0.3 Position 0.3 0 0.9 Color 0 1 0 } } ";
    const ShapePtr sculpt = parse("Sculpt { VoxelSize 0.03 Color 1 1 0 " + parts + "}");
    EXPECT_TRUE(looksLike(sculpt, "Union { Color 1 1 0 " + parts + "}"));
    const ShapePtr paint = parse("Stroke { Brush Paint Strength 0.5 Color 1 0 0 Points -0.7 0 0 0.92  -0.7 0 0 0.92 }");
    sculpt->asOperator()->addChild(paint);
    const std::string others = parts.substr(parts.find("Union"));
    EXPECT_TRUE(looksLike(sculpt, "Union { Color 1 1 0 Sphere { Radius 0.8 Position -0.7 0 0 Color 0.5 0 0.5 } " +
                                      others + "}"));

    paint->removeColor();
    static_cast<Stroke&>(*paint).setStrength(1.0);
    EXPECT_TRUE(looksLike(sculpt, "Union { Color 1 1 0 Sphere { Radius 0.8 Position -0.7 0 0 } " + others + "}"));
    const osg::ref_ptr<osg::Geometry> mesh = queryOf(sculpt).tessellate({0.02}).geometry;
    const auto& colors = dynamic_cast<const osg::Vec4Array&>(*mesh->getColorArray());
    const auto countOf = [&](const osg::Vec4& color) {
        return std::count_if(colors.begin(), colors.end(),
                             [&](const osg::Vec4& own) { return (own - color).length() < 0.02f; });
    };
    EXPECT_GT(countOf({1, 1, 0, 1}), 100);
    EXPECT_GT(countOf({0, 1, 0, 1}), 10);
    EXPECT_EQ(countOf({0, 0, 1, 1}), 0);
}

TEST_F(Sculpts, ShareTheirVoxelsWithACopyUntilOneChanges)
{
    const ShapePtr sculpt = parse("Sculpt { VoxelSize 0.04 Position -0.8 0 0 Sphere { Radius 0.7 } }");
    const ShapePtr copy = osg::clone(sculpt.get(), osg::CopyOp::DEEP_COPY_ALL);
    copy->setPosition({0.8, 0, 0});
    EXPECT_EQ(complexOf(*copy), complexOf(*sculpt));
    sculpt->asOperator()->addChild(parse("Stroke { Points 0 0 0 0.3  0 0 0.9 0.3 }"));
    EXPECT_TRUE(looksLike(
        sculpt | copy,
        "Union { Mirror { Sphere { Radius 0.7 Position 0.8 0 0 } } Tube { Points -0.8 0 0 0.3  -0.8 0 0.9 0.3 } }"));
}

TEST(Sculpt, SmoothingDampsRipplesAsAGaussianFilterDoes)
{
    // A sine wave along X, with a period of 12 voxels, is damped by the kernel's
    // transform.
    const ShapePtr sculpt = parse(R"(Sculpt { VoxelSize 1 Intersect { Box { Size 100 60 40 } Glsl {
        Source "float map(vec3 p) { return p.z - 0.4 * cos(p.x * 0.5235988); }" } } })");
    const auto heightAt = [&](double x) { return queryOf(sculpt).castRay({x, 0, 9}, {x, 0, -9}).value().point.z(); };
    ASSERT_NEAR(heightAt(0) - heightAt(6), 0.8, 0.03);
    sculpt->asOperator()->addChild(parse("Stroke { Brush Smooth Points 0 0 0 22  6 0 0 22 }"));
    double gain = 0.0, sum = 0.0;
    for (int i = -6; i <= 6; ++i)
        gain += std::exp(-i * i / 18.0) * std::cos(i * osg::PI / 6), sum += std::exp(-i * i / 18.0);
    EXPECT_NEAR(heightAt(0) - heightAt(6), 0.8 * gain / sum, 0.02);
    EXPECT_NEAR(heightAt(0) + heightAt(6), 0.0, 0.02);
    EXPECT_NEAR(heightAt(-36) - heightAt(-42), 0.8, 0.03);
}

osg::ref_ptr<Stroke> randomStroke(Random& random)
{
    osg::ref_ptr<Stroke> stroke = new Stroke;
    const osg::Vec3d start = random.atDistance(0.8, 1.3);
    stroke->setPoints(
        {{start, random.between(0.1, 0.4)}, {start + random.vector(-0.5, 0.5), random.between(0.1, 0.4)}});
    stroke->setBrush(static_cast<Brush>(random.below(4)));
    stroke->setSymmetry(static_cast<Symmetry>(random.below(4)));
    stroke->setBlend(random.between(0.0, 0.3));
    if (random.chance(0.5))
        stroke->setColor(random.color());
    return stroke;
}

void editSculpt(Operator& sculpt, Random& random)
{
    const unsigned index = random.chance(0.4) ? sculpt.getNumChildren() - 1 : random.below(sculpt.getNumChildren());
    Shape& child = *sculpt.getChild(index);
    auto* stroke = dynamic_cast<Stroke*>(&child);
    const unsigned choice = random.below(7);
    if (choice == 0 && stroke)
        sculpt.removeChildren(index, 1);
    else if (choice == 1 && stroke)
    {
        std::vector<osg::Vec4d> points = stroke->getPoints();
        points.push_back(points.back() + osg::Vec4d(random.vector(-0.4, 0.4), 0.0));
        stroke->setPoints(points);
    }
    else if (choice == 2 && stroke)
        stroke->setBrush(static_cast<Brush>(random.below(4)));
    else if (choice == 3)
        child.setPosition(random.vector(-0.3, 0.3));
    else if (choice == 4 && stroke)
        child.setHidden(!child.getHidden());
    else
        sculpt.insertChild(index + 1, randomStroke(random));
}

TEST(Sculpt, AfterAnyEditsIsWhatItsFileGives)
{
    for (unsigned seed = 0; seed < 3; ++seed)
    {
        Random random(seed);
        const ShapePtr sculpt = parse("Sculpt { VoxelSize 0.06 Sphere { Radius 1 } }");
        for (int i = 0; i < 12; ++i)
            sculpt->asOperator()->addChild(randomStroke(random));
        for (int step = 0; step < 40; ++step)
        {
            do
                editSculpt(*sculpt->asOperator(), random);
            while (random.chance(0.25));
            const std::shared_ptr<const ComplexPrimitive> edited = complexOf(*sculpt);
            if (step % 8 != 7)
                continue;
            const ShapePtr copy = parse(textOf(sculpt));
            const std::shared_ptr<const ComplexPrimitive> fresh = complexOf(*copy);
            const Query surface = queryOf(copy);
            for (int i = 0; i < 400; ++i)
                if (const std::optional<Hit> hit = surface.castRay(random.direction() * 4, {}))
                {
                    const osg::Vec3f here = hit->point - edited->center, there = hit->point - fresh->center;
                    ASSERT_NEAR(edited->sample(allLanes(here)).value[0], 0.0, 5e-4) << seed << " " << step;
                    ASSERT_LT((edited->colorAt(here).value() - fresh->colorAt(there).value()).length(), 0.01)
                        << seed << " " << step;
                }
        }
    }
}

TEST(Sculpt, GrowsPastItsFirstBoundsAndCanBeEmptied)
{
    const ShapePtr sculpt = parse("Sculpt { VoxelSize 0.05 Sphere { Radius 0.5 } }");
    const osg::ref_ptr<SDFNode> node = new SDFNode(sculpt);
    EXPECT_NEAR(sculpt->getBoundingBox().zMax(), 0.5, 0.03);
    sculpt->asOperator()->addChild(
        parse("Stroke { Points 0 0 0 0.1  0 0 3 0.1 Scale 2 Rotation 0 90 0 Position 0 0 1 }"));
    EXPECT_NEAR(Query(*node).getDistance({7, 0, 1}), 0.8, 0.01);
    EXPECT_NEAR(Query(*node).getDistance({0, 0, -1}), 0.5, 0.01);
    sculpt->asOperator()->removeChildren(0, 2);
    EXPECT_FALSE(sculpt->getBoundingBox().valid());
}

TEST(Sculpt, NamesWhatItCannotHold)
{
    const auto problemWith = [](const std::string& child) {
        const osg::ref_ptr<Sculpt> sculpt = new Sculpt;
        sculpt->addChild(parse(child));
        return findProblem(*sculpt).message;
    };
    EXPECT_THAT(problemWith("Plane { }"), HasSubstr("endless"));
    EXPECT_THAT(problemWith("Box { Size 20 1 1 }"), HasSubstr("the limit is 1000. Make VoxelSize larger than 0.02"));
    EXPECT_THAT(problemWith("Stroke { Position 1e9 0 0 }"), HasSubstr("from its origin"));
    EXPECT_THAT(problemWith("Stroke { Brush Carve Points 0 0 0 100  0 0 1 100 }"), HasSubstr("strokes would span"));
    EXPECT_THAT(problemWith("Stroke { Brush Carve Points 0 0 0 7  0 0 0 7 }"), HasSubstr("too many voxels"));

    ShapePtr nested = new Sphere;
    for (int i = 0; i < 5000; ++i)
    {
        const osg::ref_ptr<Sculpt> outer = new Sculpt;
        outer->addChild(std::exchange(nested, outer));
    }
    EXPECT_THAT(findProblem(*nested).message, HasSubstr("another Sculpt"));
}

TEST(Preparing, CanBeCancelledAndTakenUpAgain)
{
    for (const auto& [text, value] :
         {std::pair("Sculpt { VoxelSize 0.2 Sphere { Radius 1 } }", 0.05),
          {"Offset { Distance 0.2 Intersect { Sphere { Radius 0.5 } Box { Size 9 9 0.99 } } }", 0.5}})
    {
        const osg::ref_ptr<SDFNode> node = new SDFNode(parse(text));
        // Reading has baked it. An edit leaves that to be done again.
        if (auto* sculpt = dynamic_cast<Sculpt*>(node->getShape()))
            sculpt->setVoxelSize(value);
        else
            static_cast<Offset*>(node->getShape())->setDistance(value);
        std::atomic<bool> isCancelled = true;
        EXPECT_FALSE(prepare(*node->getShape(), isCancelled)) << text;
        isCancelled = false;
        EXPECT_EQ(std::async([&] { return prepare(*node->getShape(), isCancelled); }).get().value().message, "");
        EXPECT_NEAR(Query(*node).getDistance({3, 0, 0}), 2.0, 0.01);
    }
}

}
}
