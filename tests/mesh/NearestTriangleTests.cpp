#include <support/Meshes.h>
#include <support/Random.h>

#include <osgSDF/src/bricks/NearbyTriangles.h>

#include <gtest/gtest.h>

namespace test {
namespace {

using osgSDF::laneOf;

/** Of very different sizes. Some are slivers, segments or points. */
std::vector<osgSDF::Triangle> randomTriangles(Random& random, unsigned count)
{
    std::vector<osgSDF::Triangle> triangles;
    for (unsigned i = 0; i < count; ++i)
    {
        const osg::Vec3f a = random.vector(-8, 8), b = a + random.direction() * std::exp2(random.between(-6, 3));
        const osg::Vec3f c = std::array<osg::Vec3f, 3>{a + random.direction(), a + (b - a) * 0.3f, b}[i % 5 % 3];
        triangles.push_back(i % 7 == 6 ? osgSDF::Triangle{a, a, a} : osgSDF::Triangle{a, b, c});
    }
    return triangles;
}

TEST(NearestTriangle, NarrowedListsAgreeWithTheDistanceToEveryTriangle)
{
    for (unsigned seed = 0; seed < 100; ++seed)
    {
        Random random(seed);
        const std::vector<osgSDF::Triangle> triangles = randomTriangles(random, 1 + seed * seed / 5);
        std::vector<osg::Vec3d> corners;
        for (const osgSDF::Triangle& triangle : triangles)
            corners.insert(corners.end(), triangle.begin(), triangle.end());
        const osgSDF::TriangleTree tree(triangles);
        osgSDF::NearbyTriangles nearby(tree);
        for (osgSDF::BrickCube cube{{}, 8.0f}; cube.halfSide > 0.05f;)
        {
            nearby = nearby.narrow(cube, nearby.ceilingIn(cube));
            // Points of the cube's faces are the first to lose a triangle.
            const osgSDF::LanePoints points = osgSDF::lanePoints([&](int lane) {
                osg::Vec3f at = random.vector(-1, 1);
                at[lane % 3] = std::round(at[lane % 3]);
                return cube.center + at * cube.halfSide;
            });
            const osgSDF::TriangleTree::Nearest nearest = nearby.nearest(points);
            for (int i = 0; i < osgSDF::laneCount; ++i)
            {
                ASSERT_NEAR(nearest.distance[i], distanceToTriangles(corners, laneOf(points, i)), 1e-4) << seed;
                ASSERT_NEAR(laneOf(nearest.offset, i).length(), nearest.distance[i], 1e-4) << seed;
                ASSERT_LT(distanceToTriangles(corners, laneOf(points, i) - laneOf(nearest.offset, i)), 1e-4) << seed;
            }
            cube.halfSide /= 2;
            cube.center += laneOf(osgSDF::cornerSigns, static_cast<int>(random.below(8))) * cube.halfSide;
        }
    }
}

}
}
