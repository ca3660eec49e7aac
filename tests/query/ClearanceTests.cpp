// Clearances against FCL and closed forms; mass properties against closed forms.

#include <oracles/Oracles.h>
#include <support/Log.h>
#include <support/Meshes.h>
#include <support/Twin.h>

#include <osg/ShapeDrawable>
#include <osg/io_utils>

#include <gmock/gmock.h>

namespace test {
namespace {

using osgSDF::Query;

Query at(const std::string& shape, const osg::Matrixd& matrix = {})
{
    return Query(*nodeOf(shape), matrix);
}

TEST(Clearances, AgreeWithFclOnFineMeshes)
{
    const auto fork =
        nodeOf("Subtract { Box { Size 2 1 1 Rounding 0.1 } Cylinder { Radius 0.35 Height 2 Position 0.8 0 0 } }");
    const auto ring =
        nodeOf("Union { Blend 0.2 Torus { MajorRadius 0.6 MinorRadius 0.15 } Cone { Radius 0.3 Position 0.6 0 0.3 } }");
    constexpr double tolerance = 1e-3;
    const auto meshOf = [&](const osgSDF::SDFNode& node) {
        return cornersOf(Query(node).tessellate({tolerance, {}, {}}));
    };
    const std::vector<osg::Vec3d> ringMesh = meshOf(*ring);
    const auto fcl = oracle::meshDistance(meshOf(*fork), ringMesh);
    const NodePtr model = modelOf(ringMesh);
    Random random(4);
    int apart = 0;
    for (int i = 0; i < 60; ++i)
    {
        const double angle = random.between(0, 6);
        osg::Matrixd pose = osg::Matrixd::rotate(angle, random.direction());
        pose.setTrans(random.atDistance(1.0, 2.5));
        const double expected = fcl(pose);
        apart += expected > 0.0;
        for (const auto& gap :
             {Query(*fork).getClearance(Query(*ring, pose)), Query(*fork).getClearance(*placed(model, pose))})
        {
            ASSERT_TRUE(gap);
            EXPECT_NEAR(std::max(gap->distance, 0.0), std::max(expected, 0.0), 2.0 * tolerance) << i;
            EXPECT_LT((gap->point + gap->normal * gap->distance - gap->otherPoint).length(), 3e-4) << i;
            EXPECT_NEAR(Query(*fork).getDistance(gap->point), 0.0, 1e-4) << i;
            EXPECT_NEAR(Query(*ring, pose).getDistance(gap->otherPoint), 0.0, 2.0 * tolerance) << i;
        }
    }
    EXPECT_GT(apart, 30);
    EXPECT_LT(apart, 60);
}

TEST(Clearances, OfBallsApartAndOverlapping)
{
    const osg::Vec3d way(0.6, 0, 0.8), far(4e6, -3e6, 1e6);
    for (const double apart : {50.0, 3.0, 1.5001, 1.3})
    {
        const auto gap =
            at("Sphere { Radius 1 }", osg::Matrixd::translate(far))
                .getClearance(at("Sphere { Radius 0.25 }",
                                 osg::Matrixd::scale(2, 2, 2) * osg::Matrixd::translate(far + way * apart)));
        ASSERT_TRUE(gap);
        EXPECT_NEAR(gap->distance, apart - 1.5, 2e-5);
        EXPECT_LT((gap->normal - way).length(), 5e-3) << gap->normal;
        EXPECT_LT((gap->point - far - way).length(), 5e-3);
    }
}

TEST(Clearances, NameThePartsAndHeedTheLimit)
{
    const Query pair = at(R"(Union { Box { Name "left" Position -2 0 0 } Box { Name "right" Position 2 0 0 } })");
    const NodePtr mesh = meshBox({}, {1, 1, 1}), ball = nodeOf("Sphere { Radius 0.5 Position -2 0 3 }");
    const osg::ref_ptr<osg::MatrixTransform> mover = placed(mesh, osg::Matrixd::translate(2, 0, 1.25));
    const NodePtr scene = group({mover, ball});
    auto gap = pair.getClearance(*scene).value();
    EXPECT_NEAR(gap.distance, 0.25, 1e-5);
    EXPECT_EQ(gap.part->getName(), "right");
    EXPECT_THAT(gap.otherPath, testing::Contains(mover.get()));
    EXPECT_FALSE(pair.getClearance(*scene, {}, 0.2));

    mover->setMatrix(osg::Matrixd::translate(2, 0, 9));
    gap = pair.getClearance(*scene).value();
    EXPECT_NEAR(gap.distance, 2.0, 1e-5);
    EXPECT_EQ(gap.part->getName(), "left");
    EXPECT_THAT(gap.otherPath, testing::Contains(ball.get()));
    EXPECT_FALSE(pair.getClearance(*group({})));
}

TEST(Clearances, AShapeWithinAMeshOverlapsIt)
{
    const auto gap = at("Sphere { Radius 0.2 Position 0.5 0 0 }").getClearance(*meshBox({}, {2, 4, 4}));
    EXPECT_NEAR(gap.value().distance, -0.7, 1e-3);
    // The two sides of its seam are rounded differently.
    const NodePtr can = new osg::ShapeDrawable(new osg::Cylinder({}, 10.0f, 10.0f));
    EXPECT_NEAR(at("Sphere { }").getClearance(*can).value().distance, -5.0, 0.01);
    EXPECT_NEAR(at("Plane { }").getClearance(at("Box { Position 0 0 0.4 }")).value().distance, -0.1, 1e-4);
}

TEST(MassProperties, OfATurnedBoxHaveTheirClosedForm)
{
    const osg::Matrixd turn = osg::Matrixd::rotate(0.7, osg::Vec3d(1, 2, 3));
    const auto body = at("Box { Size 1 2 3 }", turn * osg::Matrixd::translate(100, 0, 5)).getMassProperties(2.0);
    EXPECT_NEAR(body.mass, 12.0, 12e-4);
    EXPECT_LT((body.centerOfMass - osg::Vec3d(100, 0, 5)).length(), 1e-3);
    const osg::Matrixd expected = osg::Matrixd::inverse(turn) * osg::Matrixd::scale(13, 10, 5) * turn;
    for (int i = 0; i < 9; ++i)
        EXPECT_NEAR(body.inertia(i / 3, i % 3), expected(i / 3, i % 3), 5e-3) << i;
}

TEST(MassProperties, VolumesHaveTheirClosedForms)
{
    for (const auto& [shape, volume] : std::vector<std::pair<std::string, double>>{
             {"Torus { MajorRadius 1 MinorRadius 0.25 }", 2 * osg::PI * osg::PI / 16},
             {"Subtract { Box { Size 2 2 1 } Cylinder { Radius 0.5 Height 3 } }", 4 - osg::PI / 4},
             {"Subtract { Sphere { Radius 1 } Sphere { Radius 0.98 } }", 4 * osg::PI / 3 * (1 - std::pow(0.98, 3))},
             {"Box { Size 10 10 0.01 }", 1.0},
             {"Cylinder { Radius 0.05 Height 100 }", osg::PI / 4},
             {"Assembly { Box { } Box { Position 0.5 0 0 Color 1 1 1 0.5 } }", 1.5}})
        EXPECT_NEAR(at(shape).getVolume() / volume, 1.0, 2e-4) << shape;
    EXPECT_NEAR(at("Union { Sphere { } Sphere { Position 200 200 200 } }").getVolume(), 8 * osg::PI / 3, 0.01);
    EXPECT_THAT(at("Plane { }").getMassProperties().error, testing::HasSubstr("endless"));
}

TEST(Parts, ThatHoldAPointAreListed)
{
    const Query query =
        at(R"(Subtract { Union { Box { Name "a" } Box { Name "b" Position 0.6 0 0 } } Sphere { Radius 0.1 } })");
    const auto namesAt = [&](double x) {
        std::string names;
        for (const auto& part : query.getPartsAt({x, 0, 0}))
            names += part->getName();
        return names;
    };
    EXPECT_EQ(namesAt(-0.3) + "," + namesAt(0.0) + "," + namesAt(0.3) + "," + namesAt(0.8) + "," + namesAt(2),
              "a,,ab,b,");
}

}
}
