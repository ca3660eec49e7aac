#include <support/Reference.h>
#include <support/Vocabulary.h>

#include <osgSDF/Query>
#include <osgSDF/src/shapes/Registry.h>

#include <gtest/gtest.h>

#include <thread>

namespace test {
namespace {

using osgSDF::Hit;
using osgSDF::Query;

Query queryOf(const std::string& text, const osg::Matrixd& matrix = {})
{
    return Query(*nodeOf(text), matrix);
}

testing::AssertionResult isAt(const std::optional<Hit>& hit, const osg::Vec3d& point, double tolerance = 1e-5)
{
    if (!hit)
        return testing::AssertionFailure() << "no hit";
    return testing::AssertionResult((hit->point - point).length() <= tolerance)
           << "off by " << (hit->point - point).length();
}

osg::Vec3d clamped(const osg::Vec3d& p, const osg::Vec3d& half)
{
    return {std::clamp(p.x(), -half.x(), half.x()), std::clamp(p.y(), -half.y(), half.y()),
            std::clamp(p.z(), -half.z(), half.z())};
}

TEST(Queries, ASectorRunsClockwiseFromItsFirstAzimuthToItsSecond)
{
    for (const auto& [azimuth, start, opening] : {std::tuple("350 10", 350, 20),
                                                  {"170 -170", 170, 20},
                                                  {"10 -10", 10, 340},
                                                  {"700 -700", 340, 40},
                                                  {"360 0", 0, 360}})
    {
        const Query query = queryOf("SphereSector { Azimuth " + std::string(azimuth) + " }");
        for (int degrees = 1; degrees < 360; degrees += 2)
        {
            const double angle = osg::DegreesToRadians(static_cast<double>(start + degrees));
            EXPECT_EQ(query.getDistance({0.8 * std::sin(angle), 0.8 * std::cos(angle), 0.2}) < 0.0, degrees < opening)
                << azimuth << " at " << degrees;
        }
    }
}

TEST(Queries, SphereFarFromTheOriginHasItsClosedForms)
{
    const osg::Vec3d center(6378137, 5, -3);
    const Query query =
        queryOf("Sphere { Radius 0.5 }", osg::Matrixd::scale(2, -2, 2) * osg::Matrixd::translate(center));
    Random random(1);
    for (int i = 0; i < 200; ++i)
    {
        const osg::Vec3d direction = random.direction();
        const double radius = random.between(0.1, 4);
        const osg::Vec3d point = center + direction * radius;
        EXPECT_NEAR(query.getDistance(point), radius - 1, 1e-5);
        EXPECT_EQ(query.isInside(point), radius < 1);
        const std::optional<Hit> closest = query.getClosestPoint(point);
        ASSERT_TRUE(isAt(closest, center + direction));
        EXPECT_NEAR(closest->distance, radius - 1, 1e-5);
        EXPECT_LT((closest->normal - direction).length(), 1e-4);
        EXPECT_TRUE(isAt(query.castRay(point, radius < 1 ? center + direction * 2 : center), center + direction));
        EXPECT_NEAR(query.sweepSphere(point, center, 0.25).value().distance, std::max(radius - 1.25, 0.0), 1e-5);
    }
}

TEST(Queries, SmallOrFarSolidIsFound)
{
    const Query beads = queryOf("Repeat { Spacing 1 1 1 Count 30 30 1 Sphere { Radius 0.02 } }");
    EXPECT_NEAR(beads.getClosestPoint({0, 0, 1}).value().distance, std::sqrt(1.5) - 0.02, 3e-4);
    EXPECT_NEAR(beads.sweepSphere({0, 0, 5}, {}, 1).value().distance, 5 - std::sqrt(1.02 * 1.02 - 0.5), 1e-3);

    const Query lens = queryOf("Intersect { Sphere { Position -0.95 0 0 } Sphere { Position 0.95 0 0 } }");
    const double rim = std::sqrt(1 - 0.95 * 0.95);
    Random random(1);
    for (int i = 0; i < 40; ++i)
    {
        const osg::Vec3d point = random.direction() * 20;
        const osg::Vec3d direction = point + osg::Vec3d(std::copysign(0.95, point.x()), 0, 0);
        const double expected = std::abs(direction.x()) > 0.95 * direction.length()
                                    ? direction.length() - 1
                                    : std::hypot(point.x(), std::hypot(point.y(), point.z()) - rim);
        EXPECT_NEAR(lens.getClosestPoint(point).value().distance, expected, 1e-4);
    }

    const Query sphere = queryOf("Sphere { }");
    EXPECT_NEAR(sphere.getClosestPoint({1e6, 0, 0}).value().distance, 1e6 - 1, 1e-4);
    EXPECT_TRUE(isAt(sphere.sweepSphere({1e12, 0, 0}, {}, 0.1), {1, 0, 0}, 1e-3));
    EXPECT_TRUE(isAt(queryOf("Plane { }").sweepSphere({0, 0, 1e5}, {0, 0, -1}, 1), {}, 1e-3));
}

TEST(Queries, SeamOfPartsThatTouchIsInside)
{
    for (const char* text : {"Union { Box { Position 0.5 0 0 Size 1 4 1 } Box { Position -0.5 0 0 Size 1 4 1 } }",
                             "Repeat { Spacing 1 1 1 Count 4 4 1 Box { } }"})
    {
        SCOPED_TRACE(text);
        const Query floor = queryOf(text);
        EXPECT_TRUE(floor.isInside({0, 0, 0.1}));
        EXPECT_FALSE(floor.isInside({0, 0, 0.5}));
        EXPECT_TRUE(isAt(floor.castRay({0, 0, 3}, {0, 0, -3}), {0, 0, 0.5}));
        EXPECT_GT(floor.castRay({0, 0, 3}, {0, 0, -3}).value_or(Hit()).normal.z(), 0.999);
        EXPECT_TRUE(isAt(floor.castRay({0, 0, 0.1}, {0, 0, -3}), {0, 0, -0.5}));
        EXPECT_FALSE(floor.castRay({-0.5, 0.3, 0}, {0.5, 0.3, 0}));
        EXPECT_TRUE(isAt(floor.getClosestPoint({0, 0, 0.1}), {0, 0, 0.5}, 1e-4));
    }
}

TEST(Queries, SegmentMayEndOrBeginOnAFace)
{
    const Query box = queryOf("Box { Size 2 2 2 }");
    EXPECT_TRUE(isAt(box.castRay({0, 0, 5}, {0, 0, 1}), {0, 0, 1}));
    EXPECT_TRUE(isAt(box.castRay({0, 0, 0}, {0, 0, 1}), {0, 0, 1}));
    EXPECT_TRUE(isAt(box.castRay({0, 0, 1}, {0, 0, 0}), {0, 0, 1}));
    EXPECT_FALSE(box.castRay({0, 0, 1}, {0, 0, 5}));
    EXPECT_FALSE(box.castRay({0, 0, 5}, {0, 0, 1.00002}));
}

TEST(Queries, ClosestPointIsExactWhereTheFieldIsOnlyABound)
{
    const osg::Vec3d half(1, 0.5, 0.25);
    const Query boxes[] = {queryOf("Intersect { Box { Size 2 9 9 } Box { Size 9 1 9 } Box { Size 9 9 0.5 } }"),
                           queryOf("Box { Scale 2 1 0.5 }"), queryOf("Box { }", osg::Matrixd::scale(2, 1, 0.5))};
    const Query ellipsoid = queryOf("Ellipsoid { Radii 1 0.5 0.25 }");
    Random random(2);
    for (int i = 0; i < 100; ++i)
    {
        const osg::Vec3d point = random.atDistance(1.2, 3);
        for (const Query& box : boxes)
        {
            EXPECT_TRUE(isAt(box.getClosestPoint(point), clamped(point, half), 2e-5)) << i;
            EXPECT_NEAR(box.getDistance(point), (point - clamped(point, half)).length(), 3e-5) << i;
            EXPECT_LE(box.getDistanceBound(point), (point - clamped(point, half)).length() + 1e-6);
        }
        const osg::Vec3d direction = random.direction();
        const osg::Vec3d on = osg::componentMultiply(direction, half);
        osg::Vec3d normal = osg::componentDivide(direction, half);
        normal.normalize();
        EXPECT_TRUE(isAt(ellipsoid.getClosestPoint(on + normal * random.between(-0.03, 2)), on, 2e-5)) << i;
    }
}

TEST(Queries, FlushCutLeavesNoZeroThicknessSheet)
{
    const Query query = queryOf("Subtract { Box { Size 2 2 1 } Cylinder { Radius 0.5 Height 1 } }");
    EXPECT_FALSE(query.castRay({0.1, 0, 3}, {0.1, 0, -3}));
    EXPECT_FALSE(query.isInside({0.1, 0, 0.5}));
    EXPECT_TRUE(isAt(query.getClosestPoint({0.1, 0, 0.6}), {0.5, 0, 0.5}, 2e-5));
    EXPECT_FALSE(query.sweepSphere({0, 0, 3}, {0, 0, -3}, 0.45));
    EXPECT_NEAR(query.sweepSphere({0, 0, 3}, {0, 0, -3}, 0.625).value().distance, 2.5 - 0.375, 1e-4);
}

TEST(Queries, PolygonsAreFilledByTheEvenOddRule)
{
    const Query bowTie = queryOf("Extrusion { Outline -1 -1 1 1 1 -1 -1 1 }");
    for (const double side : {-1.0, 1.0})
    {
        EXPECT_TRUE(bowTie.isInside({0.5 * side, 0, 0}) && !bowTie.isInside({0, 0.5 * side, 0}));
        EXPECT_NEAR(bowTie.castRay({3 * side, 0.1, 0}, {}).value().normal.x(), side, 1e-4);
    }
    EXPECT_NEAR(bowTie.tessellate().volume, 2.0, 0.01);
    // A hole outside the outline is solid, and an edge that a hole shares with it is none.
    const Query query = queryOf("Extrusion { Outline 0 0 4 0 4 4 0 4 Hole 6 0 7 0 7 1 6 1 Hole 1 0 2 0 2 1 1 1 }");
    EXPECT_NEAR(query.castRay({9, 0.5, 0}, {0, 0.5, 0}).value().normal.x(), 1.0, 1e-4);
    EXPECT_NEAR(query.getDistance({1.5, 0, 0}), 0.5, 1e-5);
    EXPECT_NEAR(query.tessellate().volume, 16.0, 0.02);
}

TEST(Queries, BallLandsOnTerrainAndRollsAlongAPlane)
{
    const osg::ref_ptr<osgSDF::Terrain> terrain = new osgSDF::Terrain;
    terrain->setOctaves(3);
    const Query ground(*osg::ref_ptr(new osgSDF::SDFNode(terrain)));
    const Hit hit = ground.sweepSphere({300, 40, 200}, {300, 40, -10}, 2.0).value();
    const osg::Vec3d center(300, 40, 200 - hit.distance);
    EXPECT_NEAR(hit.point.z(), terrain->getHeightAt(hit.point.x(), hit.point.y()), 1e-3);
    EXPECT_LT((hit.point + hit.normal * 2.0 - center).length(), 0.03);
    EXPECT_FALSE(queryOf("Plane {}").sweepSphere({0, 0, 1}, {5, 0, 1}, 1.0));
}

TEST(Queries, EveryKindOfShapeAgreesWithTheReference)
{
    int hits = 0;
    for (const osgSDF::ShapeType* type : referenceTypes())
    {
        Random random(5);
        const ShapePtr shape = randomShape(*type, random);
        const Reference reference(*shape);
        const Query query(*osg::ref_ptr(new osgSDF::SDFNode(shape)));
        SCOPED_TRACE(textOf(shape));
        for (int i = 0; i < 12; ++i)
        {
            const osg::Vec3d point = random.vector(-1.5, 1.5);
            const bool isInside = reference.value(point) < 0.0;
            EXPECT_EQ(query.isInside(point), isInside);
            const std::optional<Hit> closest = query.getClosestPoint(point);
            if (!closest)
                continue;
            EXPECT_NEAR(reference.value(closest->point), 0.0, 1e-4);
            EXPECT_LE(std::abs(query.getDistanceBound(point)), std::abs(closest->distance) + 1e-5);
            EXPECT_NEAR(query.getDistance(point), closest->distance, 2e-3);

            const osg::Vec3d direction = closest->point - point + random.direction() * 0.05;
            const std::optional<Hit> hit = query.castRay(point, point + direction * 3);
            const osg::Vec3d end = hit ? hit->point : point + direction * 3;
            for (int k = 0; k < 50; ++k)
                EXPECT_EQ(reference.value(point + (end - point) * (k / 50.0)) < 0.0, isInside);
            EXPECT_NEAR(hit ? reference.value(end) : 0.0, 0.0, 1e-4);
            hits += hit ? 1 : 0;
        }
    }
    EXPECT_GT(hits, 250);
}

TEST(Queries, LargeTreeGivesTheSameFromManyThreadsAndInBatches)
{
    Random random(6);
    const ShapePtr shape = randomTree(random, 150);
    const Reference reference(*shape);
    const Query query(*osg::ref_ptr(new osgSDF::SDFNode(shape)));
    std::vector<osg::Vec3d> points(3001);
    std::generate(points.begin(), points.end(), [&] { return random.vector(-2, 2); });
    std::array<std::vector<double>, 4> results;
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (std::vector<double>& result : results)
        threads.emplace_back([&] { result = query.getDistanceBounds(points); });
    for (std::thread& thread : threads)
        thread.join();
    EXPECT_EQ(std::count(results.begin(), results.end(), results[0]), 4);

    points.resize(40);
    std::vector<Query::Path> paths;
    paths.reserve(points.size());
    for (const osg::Vec3d& point : points)
        paths.emplace_back(point, -point);
    const auto distances = query.getDistances(points);
    const auto rays = query.castRays(paths);
    const auto sweeps = query.sweepSpheres(paths, 0.1);
    const auto closest = query.getClosestPoints(points);
    for (std::size_t i = 0; i < points.size(); ++i)
    {
        EXPECT_NEAR(results[0][i], reference.value(points[i]), 1e-4);
        EXPECT_EQ(results[0][i], query.getDistanceBound(points[i]));
        EXPECT_EQ(distances[i], query.getDistance(points[i]));
        EXPECT_EQ(rays[i].value_or(Hit()).point, query.castRay(points[i], -points[i]).value_or(Hit()).point);
        EXPECT_LE(sweeps[i].value_or(Hit()).distance, rays[i] ? rays[i]->distance : 1e9);
        EXPECT_NEAR(reference.value(closest[i].value().point), 0.0, 1e-4);
    }
}

TEST(Queries, ManyThreadsMayMakeTheFirstAfterAnEdit)
{
    const osg::ref_ptr<osgSDF::SDFNode> node =
        nodeOf(R"(Union { Sphere { Name "ball" Radius 1 } Box { Position -9 0 0 } })");
    for (int height = 1; height <= 50; ++height)
    {
        node->getShape()->findShape("ball")->setPosition({0, 0, -1.0 * height});
        std::array<std::thread, 4> threads;
        for (std::thread& thread : threads)
            thread = std::thread([&] { EXPECT_NEAR(Query(*node).getDistance({0, 0, 2.0 - height}), 1.0, 1e-5); });
        for (std::thread& thread : threads)
            thread.join();
    }
}

TEST(Queries, NamePartsAndInstancesAndOutliveEdits)
{
    osg::ref_ptr<osgSDF::SDFNode> node = nodeOf(
        R"(Union { Union { Name "wheel" Sphere { } } Box { Position 3 0 0 } Sphere { Radius 9 Extinction 1 } })");
    node->addInstance(osg::Matrixd::scale(0, 0, 0));
    node->addInstance(osg::Matrixd::translate(0, 10, 0));
    node->addInstance(osg::Matrixd::translate(0, 20, 0));
    const Query query(*node);
    node->getShape()->asOperator()->removeChildren(0, 3);
    EXPECT_FALSE(Query(*node).getClosestPoint({}));
    EXPECT_EQ(Query(*node).getDistance({}), HUGE_VAL);
    node = nullptr;

    const Hit wheel = query.castRay({0, 30, 0}, {}).value();
    EXPECT_EQ(std::tuple(wheel.part->getName(), wheel.instance), std::tuple("wheel", 2u));
    const Hit box = query.getClosestPoint({3, 12, 0}).value();
    EXPECT_EQ(std::tuple(std::string(box.part->className()), box.instance), std::tuple("Box", 1u));
    EXPECT_FALSE(query.castRay({NAN, 0, 0}, {}) || query.getClosestPoint({HUGE_VAL, 0, 0}) ||
                 query.isInside({NAN, 0, 0}));
}

}
}
