#include <osgSDF/src/shapes/Registry.h>
#include <support/Meshes.h>
#include <support/Reference.h>
#include <support/TwinTest.h>
#include <support/Vocabulary.h>

#include <gmock/gmock.h>

namespace test {
namespace {

using osgSDF::Query;
using osgSDF::Tessellation;
using testing::HasSubstr;

Tessellation meshOf(const std::string& text, double tolerance, const osg::BoundingBoxd& region = {})
{
    return Query(*nodeOf(text)).tessellate({tolerance, region, {}});
}

/** Checks the distance from the mesh to the reference surface and back, and the volume, within `box`. */
void expectAccurate(const ShapePtr& shape, const osg::BoundingBoxd& box, double tolerance, Random& random)
{
    SCOPED_TRACE(textOf(shape));
    const Query query(*osg::ref_ptr(new osgSDF::SDFNode(shape)));
    const Tessellation mesh = query.tessellate({tolerance, {}, {}});
    ASSERT_EQ(flawOf(mesh), "");
    const Reference reference(*shape);
    const std::vector<osg::Vec3d> corners = cornersOf(mesh);
    for (int i = 0; i < 200 && !corners.empty(); ++i)
    {
        const osg::Vec3d* triangle = &corners[3 * random.below(mesh.triangles.size())];
        const double along = random.between(0, 1);
        const osg::Vec3d point =
            triangle[0] + (triangle[1] - triangle[0]) * along + (triangle[2] - triangle[1]) * random.between(0, along);
        if (std::abs(reference.value(point)) <= 0.9 * tolerance * reference.gradient(point).length())
            continue;
        const osg::Vec3d closest = query.getClosestPoint(point).value().point;
        ASSERT_NEAR(reference.value(closest), 0.0, 1e-4);
        ASSERT_LE((closest - point).length(), tolerance);
    }

    constexpr int samples = 3000;
    int inside = 0;
    for (int i = 0, crossings = 0; i < samples; ++i)
    {
        osg::Vec3d point = random.pointIn(box);
        if (reference.value(point) >= 0.0 || ++inside % 4 != 0 || ++crossings > 12)
            continue;
        osg::Vec3d outside = box.center() + random.direction() * (1.1 * box.radius());
        for (int step = 0; step < 25; ++step)
            (reference.value((point + outside) / 2) < 0.0 ? point : outside) = (point + outside) / 2;
        ASSERT_LE(distanceToTriangles(corners, point), tolerance);
    }
    const osg::Vec3d sides = box._max - box._min;
    const double perSample = sides.x() * sides.y() * sides.z() / samples;
    EXPECT_NEAR(mesh.volume, inside * perSample, 4 * std::sqrt(inside + 1.0) * perSample + 0.2 * tolerance * mesh.area);
}

osg::BoundingBoxd boxOf(const ShapePtr& shape)
{
    const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(shape);
    const osg::BoundingBox& box = node->getBoundingBox();
    return box.valid() ? osg::BoundingBoxd(box._min, box._max) : osg::BoundingBoxd(-1, -1, -1, 1, 1, 1);
}

TEST(Meshing, RandomTreesAreClosedAndAccurate)
{
    for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed)
    {
        SCOPED_TRACE(seed);
        Random random(seed);
        const ShapePtr shape = randomTree(random, 1 + seed % 10);
        expectAccurate(shape, boxOf(shape), 0.004 * boxOf(shape).radius(), random);
    }
}

// Each of these trees bends sharply between the samples of an octree cube or of an edge collapse.
TEST(Meshing, VerticesAndEdgesStayWithinToleranceAtSharpBends)
{
    for (const unsigned seed : {15u, 16u, 26u, 97u})
    {
        Random random(seed);
        const ShapePtr shape = randomTree(random, 1 + seed % 10);
        const double tolerance = 0.004 * boxOf(shape).radius();
        const Query query(*osg::ref_ptr(new osgSDF::SDFNode(shape)));
        const Tessellation mesh = query.tessellate({tolerance, {}, {}});
        ASSERT_EQ(flawOf(mesh), "");
        const Reference reference(*shape);
        const std::vector<osg::Vec3d> corners = cornersOf(mesh);
        double worst = 0.0;
        for (std::size_t i = 0; i < corners.size(); ++i)
            for (const double fraction : {0.0, 0.25, 0.5})
            {
                const osg::Vec3d point = corners[i] + (corners[i - i % 3 + (i + 1) % 3] - corners[i]) * fraction;
                if (std::abs(reference.value(point)) > 0.6 * tolerance * reference.gradient(point).length())
                    worst = std::max(worst, (query.getClosestPoint(point).value().point - point).length());
            }
        EXPECT_LE(worst, tolerance) << seed;
    }
}

TEST(Meshing, EveryKindOfShapeIsClosedAndAccurate)
{
    for (const osgSDF::ShapeType* type : referenceTypes())
    {
        Random random(2);
        const ShapePtr shape = randomShape(*type, random) & parse("Box { Size 2.5 2.5 2.5 }");
        expectAccurate(shape, boxOf(shape), 0.006, random);
    }
}

TEST(Meshing, MassPropertiesMatchClosedForms)
{
    const double pi = osg::PI;
    const std::tuple<std::string, double, double> cases[] = {
        {"Sphere {", 4 * pi / 3, 4 * pi},
        {"Box { Size 1 2 3 Rotation 10 20 30", 6, 22},
        {"Cylinder { Height 2", 2 * pi, 6 * pi},
        {"Torus { MinorRadius 0.5", pi * pi / 2, 2 * pi * pi},
        {"Shell { Thickness 0.2 Sphere { }", 4 * pi / 3 * (1.331 - 0.729), 4 * pi * 2.02}};
    for (const auto& [text, volume, area] : cases)
    {
        const Tessellation mesh = meshOf(text + " Position 1 2 3 }", 0.0005);
        EXPECT_NEAR(mesh.volume, volume, 0.002 * volume) << text;
        EXPECT_NEAR(mesh.area, area, 0.002 * area) << text;
        EXPECT_LT((mesh.centerOfMass - osg::Vec3d(1, 2, 3)).length(), 5e-4) << text;
    }
    EXPECT_NEAR(meshOf("Cone { Height 2 }", 0.0005).centerOfMass.z(), -0.5, 5e-4);
}

TEST(Meshing, FlatFacesHaveNoLargeFolds)
{
    for (const double tolerance : {0.0012, 0.002, 0.003, 0.004})
        EXPECT_NEAR(meshOf("Box { Size 1 2 3 Rotation 10 20 30 Position 1 2 3 }", tolerance).area, 22.0,
                    30 * tolerance);
}

TEST(Meshing, DrilledBlockKeepsItsCornersWithFewTriangles)
{
    const Tessellation mesh = meshOf("Subtract { Box { Size 2 2 1 } Cylinder { Radius 0.4 Height 1 } Cylinder { Radius "
                                     "0.15 Height 3 Rotation 90 0 0 } }",
                                     0.001);
    EXPECT_EQ(flawOf(mesh), "");
    EXPECT_LT(mesh.triangles.size(), 30000u);
    EXPECT_LT(distanceToTriangles(cornersOf(mesh), {1, -1, 0.5}), 1e-4);
    EXPECT_GT(distanceToTriangles(cornersOf(mesh), {0, 0, 0.5}), 0.39) << "the flush cut leaves no sheet";
}

TEST(Meshing, SmallPartOnALargeFaceIsFound)
{
    const Tessellation mesh =
        meshOf("Union { Box { Size 9 9 1 } Sphere { Radius 0.02 Position 1.3 2.1 0.495 } }", 0.002);
    EXPECT_LT(distanceToTriangles(cornersOf(mesh), {1.3, 2.1, 0.515}), 0.002);
}

TEST(Meshing, InstancesAreAppliedAndStayRightSideOut)
{
    const auto node = nodeOf("Box { }");
    node->addInstance(osg::Matrixd::scale(-2, 1, 1));
    node->addInstance(osg::Matrixd::translate(0, 6, 0));
    const Tessellation mesh = Query(*node, osg::Matrixd::scale(1, 1, 3)).tessellate();
    EXPECT_NEAR(mesh.volume, 9.0, 1e-3);
    EXPECT_NEAR(mesh.centerOfMass.y(), 2.0, 1e-3);
}

TEST(Meshing, ThinWallsAreKeptOrRefused)
{
    EXPECT_NEAR(meshOf("Box { Size 100 3 0.1 }", 0).volume, 30, 0.06);
    const Tessellation shell = meshOf("Shell { Thickness 0.02 Sphere { } }", 0.04);
    EXPECT_EQ(flawOf(shell), "");
    EXPECT_NEAR(shell.volume, 4 * osg::PI * 0.02, 0.02);
    EXPECT_THAT(meshOf("Shell { Thickness 0.0005 Sphere { } }", 0.004).error, HasSubstr("only 0.0005 thick"));
}

TEST(Meshing, RefusesWhatCannotBeDoneAndCanBeCancelled)
{
    EXPECT_THAT(meshOf("Plane { }", 0.01).error, HasSubstr("needs a region"));
    EXPECT_NEAR(meshOf("Plane { }", 0.01, {5, 0, -2, 8, 1, 1}).volume, 6.0, 1e-2);
    EXPECT_THAT(meshOf("Sphere { }", 1e-9).error, HasSubstr("too small"));
    EXPECT_THAT(meshOf("Sphere { }", NAN).error, HasSubstr("tolerance"));
    EXPECT_EQ(flawOf(meshOf("Subtract { Box { } Sphere { } }", 0.01)), "");

    std::vector<double> fractions;
    const auto stopAt = [&](double end) {
        return [&fractions, end](double fraction) { return fractions.emplace_back(fraction) < end; };
    };
    EXPECT_THAT(Query(*nodeOf("Gyroid { Period 0.3 }")).tessellate({3e-5, {-1, -1, -1, 1, 1, 1}, stopAt(2)}).error,
                HasSubstr("limit of 20000000 triangles"));
    EXPECT_TRUE(fractions.empty()) << "that is known before the work begins";
    EXPECT_THAT(Query(*nodeOf("Sphere { }")).tessellate({0.001, {}, stopAt(0.4)}).error, HasSubstr("cancelled"));
    EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
    EXPECT_LT(fractions.back(), 0.6);
}

TEST_F(TwinTest, MeshLooksLikeItsNode)
{
    for (const char* text : {"Subtract { Union { Box { Size 2 2 1 Color 1 0 0 } Twist { Box { Size 1 1 2 Color 0 1 0 } "
                             "} } Sphere { Radius 0.6 Position 1 -1 0.5 } }",
                             "Union { Blend 0.5 Sphere { Color 0 0 1 } Sphere { Radius 0.6 Position 1.2 0 0 } }"})
    {
        const auto subject = nodeOf(text);
        const Picture expected = stage.draw(subject);
        EXPECT_TRUE(
            agrees(compare(stage.draw(Query(*subject).tessellate({0.0005, {}, {}}).geometry), expected, {12.0f}), 0.02))
            << text;
    }
}

}
}
