// Grids against the shapes that they sample and against OpenVDB; HeightFields against the ground that they come from.

#include <oracles/Oracles.h>
#include <support/EffectTest.h>
#include <support/Folder.h>
#include <support/Meshes.h>

#include <osgSDF/Custom>

#include <osg/ShapeDrawable>
#include <osg/Texture2D>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

#include <gmock/gmock.h>

namespace test {
namespace {

using osgSDF::Grid;
using testing::HasSubstr;

template <class Value, class Function>
osg::ref_ptr<osg::Image> imageOf(const osg::Vec3i& counts, Function valueAt)
{
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(counts.x(), counts.y(), counts.z(), GL_LUMINANCE,
                         sizeof(Value) == 1 ? GL_UNSIGNED_BYTE : GL_FLOAT);
    for (int z = 0; z < counts.z(); ++z)
        for (int y = 0; y < counts.y(); ++y)
            for (int x = 0; x < counts.x(); ++x)
                *reinterpret_cast<Value*>(image->data(x, y, z)) = static_cast<Value>(valueAt(osg::Vec3d(x, y, z)));
    return image;
}

class Grids : public EffectTest
{
protected:
    Grids()
    {
        grid->setSpacing({0.05, 0.05, 0.05});
        grid->setOrigin({-1.5, -1.5, -1.5});
    }

    /** From a ball's centre to a voxel. */
    static double range(const osg::Vec3d& voxel) { return 0.05 * (voxel - osg::Vec3d(30, 30, 30)).length(); }

    testing::AssertionResult looksLike(const ShapePtr& ours, const std::string& expected, double fraction = 0.02)
    {
        return lookAlike(new osgSDF::SDFNode(ours), nodeOf(expected), fraction);
    }

    const osg::ref_ptr<Grid> grid = new Grid;
};

TEST_F(Grids, OfALevelSetShowAnyOfItsSurfaces)
{
    // It is no distance.
    ASSERT_TRUE(grid->setImage(
        *imageOf<float>({61, 61, 61}, [](const auto& at) { return 7.0 * (range(at) * range(at) - 1.0); })));
    EXPECT_TRUE(looksLike(grid, "Sphere { Radius 1 }"));
    EXPECT_NEAR(queryOf(grid).getDistance({0, 3, 4}), 4.0, 3e-3);
    EXPECT_NEAR(queryOf(grid).getVolume() / (4 * osg::PI / 3), 1.0, 5e-3);
    grid->setIsoValue(7.0 * 0.44);
    EXPECT_TRUE(looksLike(grid, "Sphere { Radius 1.2 }"));
}

TEST_F(Grids, OfADensityAreSolidAboveTheIsoValue)
{
    ASSERT_TRUE(grid->setImage(*imageOf<unsigned char>(
        {61, 61, 61}, [](const auto& at) { return std::clamp(128.0 + 600.0 * (1.0 - range(at)), 0.0, 255.0); })));
    grid->setIsoValue(0.5);
    EXPECT_TRUE(looksLike(grid, "Sphere { Radius 1 }"));
}

TEST(Densities, KeepTheirSideAndSurfaceThroughACutAndAFile)
{
    const Folder folder;
    for (const double spacing : {0.001, 1.0, 50.0})
    {
        const osg::ref_ptr<Grid> grid = new Grid;
        grid->setImage(*imageOf<float>({32, 32, 32}, [](const osg::Vec3d& at) {
            return std::clamp(0.5 + 0.2 * (10.0 - (at - osg::Vec3d(16, 16, 16)).length()), 0.0, 1.0);
        }));
        grid->setIsoValue(0.5);
        grid->setSpacing(osg::Vec3d(1, 1, 1) * spacing);
        const ShapePtr half = parse("Plane { }");
        half->setPosition({0, 0, 16 * spacing});
        ASSERT_TRUE(grid->subtract(*half));
        ASSERT_TRUE(osgDB::writeNodeFile(*osg::ref_ptr(new osgSDF::SDFNode(grid)), folder / "half.vdb"));
        const osgSDF::Query read(*osgDB::readRefFile<osgSDF::SDFNode>(folder / "half.vdb"));
        EXPECT_NEAR(read.getVolume(1e-3) / std::pow(spacing, 3) / (2000 * osg::PI / 3), 1.0, 0.015) << spacing;
    }
}

TEST(OpenVdb, ASolidThatFillsItsGridIsKept)
{
    const Folder folder;
    const osg::ref_ptr<Grid> grid = new Grid;
    grid->allocate({20, 20, 20}, -1.0f);
    ASSERT_TRUE(osgDB::writeNodeFile(*osg::ref_ptr(new osgSDF::SDFNode(grid)), folder / "full.vdb"));
    EXPECT_NEAR(osgSDF::Query(*osgDB::readRefFile<osgSDF::SDFNode>(folder / "full.vdb")).getVolume(1e-3), 8000.0, 80.0);
}

TEST_F(Grids, CutAndBlend)
{
    ASSERT_TRUE(grid->sample(*parse("Sphere { Radius 1 }"), 0.03));
    for (const std::string start : {"Subtract { Box { Size 2 2 1 } ", "Union { Blend 0.4 Box { Size 2.6 2 0.4 } "})
    {
        const ShapePtr both = parse(start + "}");
        both->asOperator()->addChild(grid.get());
        EXPECT_TRUE(looksLike(both, start + "Sphere { Radius 1 } }", 0.03)) << start;
    }
}

TEST_F(Grids, AreMedia)
{
    ASSERT_TRUE(grid->sample(*parse("Sphere { Radius 1 }"), 0.03));
    grid->setExtinction(1.0);
    EXPECT_LT(meanError(unlit(new osgSDF::SDFNode(grid)), unlit(nodeOf("Sphere { Radius 1 Extinction 1 }")), {}), 2.0);
}

TEST_F(Grids, FollowEditsOfARegion)
{
    ASSERT_TRUE(grid->allocate({61, 61, 61}, 1.0f));
    const NodePtr node = new osgSDF::SDFNode(grid);
    for (const double radius : {1.3, 0.9})
    {
        for (int z = 0; z < 60; z += 6)
        {
            ASSERT_TRUE(grid->setRegion({0, 0, z}, *imageOf<float>({61, 61, 6}, [&](const osg::Vec3d& at) {
                                            return std::clamp((range(at + osg::Vec3d(0, 0, z)) - radius) / 0.2, -1.0,
                                                              1.0);
                                        })));
            stage.draw(node);
        }
        EXPECT_TRUE(looksLike(grid, "Sphere { Radius " + std::to_string(radius) + " }"));
    }
    const osg::ref_ptr<Grid> copy = osg::clone(grid.get());
    ASSERT_TRUE(grid->subtract(*parse("Box { Size 4 4 4 Position 0 0 2.01 }")));
    EXPECT_NEAR(queryOf(grid).getDistance({0, 0, 0.5}), 0.49, 2e-3);
    EXPECT_NEAR(queryOf(copy).getDistance({0, 0, 0.5}), -0.4, 2e-3);
}

TEST(GridInput, ThatIsBadIsNamedAndChangesNothing)
{
    const osg::ref_ptr<Grid> grid = new Grid;
    ASSERT_TRUE(grid->allocate({9, 9, 9}, -1.0f));
    const auto holed =
        imageOf<float>({4, 4, 4}, [](const osg::Vec3d& at) { return at == osg::Vec3d(1, 2, 3) ? NAN : 1.0f; });
    EXPECT_FALSE(grid->setImage(*holed));
    EXPECT_THAT(takeLog(), HasSubstr("Voxel 1 2 3 is not a number"));
    EXPECT_FALSE(grid->setRegion({1, 1, 1}, *holed));
    EXPECT_THAT(takeLog(), HasSubstr("is not a number"));
    EXPECT_FALSE(grid->setRegion({7, 0, 0}, *holed));
    EXPECT_THAT(takeLog(), HasSubstr("do not lie within"));
    EXPECT_FALSE(grid->allocate({2000, 2000, 2000}, 0.0f));
    EXPECT_THAT(takeLog(), HasSubstr("2000 x 2000 x 2000"));
    EXPECT_NEAR(queryOf(grid).getDistance({4, 4, 10}), 1.5, 0.01);
}

TEST(GridInput, IsSavedExactly)
{
    const osg::ref_ptr<Grid> grid = new Grid;
    ASSERT_TRUE(grid->sample(*parse("Torus { }"), 0.02));
    const ShapePtr read = parse(textOf(grid));
    const auto before = grid->getRegion({}, grid->getCounts()),
               after = dynamic_cast<Grid&>(*read).getRegion({}, grid->getCounts());
    ASSERT_TRUE(after);
    EXPECT_TRUE(std::equal(before->data(), before->data() + before->getTotalSizeInBytes(), after->data()));
}

// A declaration lasts, so it gets a process of its own.
TEST(GridInput, LeavesAnApplicationItsKeywords)
{
    const auto keepsBoth = [] {
        const std::string formula = "float map(vec3 p) { return length(p) - 1.0; }";
        const ShapePtr both =
            osgSDF::Custom::declare({"Grid", {}, formula}) && osgSDF::Custom::declare({"Points", {}, formula})
                ? parse(textOf(parse("Union { Grid { } osgSDF::Grid { } Sweep { Points { } Points 0 0 1 } }")))
                : nullptr;
        return both && dynamic_cast<osgSDF::Custom*>(both->asOperator()->getChild(0)) &&
               dynamic_cast<Grid*>(both->asOperator()->getChild(1));
    };
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(std::_Exit(keepsBoth() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(OpenVdb, ALevelSetOf512VoxelsASideSurvivesARoundTrip)
{
    const Folder folder;
    const std::string theirs = folder / "theirs.vdb", ours = folder / "ours.vdb";
    oracle::writeVdb(theirs, {{10, 20, -5}, 2.54, 0.01});
    const auto node = osgDB::readRefFile<osgSDF::SDFNode>(theirs);
    ASSERT_TRUE(node);
    EXPECT_GE(dynamic_cast<Grid&>(*node->getShape()).getCounts().x(), 512);
    EXPECT_NEAR(osgSDF::Query(*node).getDistance({10, 23, -1}), 5.0 - 2.54, 1e-3);
    ASSERT_TRUE(osgDB::writeNodeFile(*node, ours));
    const oracle::VdbGrid before = oracle::readVdb(theirs), after = oracle::readVdb(ours);
    EXPECT_TRUE(after.isLevelSet);
    EXPECT_EQ(after.activeCount, before.activeCount);
    EXPECT_EQ(after.differenceFrom(theirs), 0.0);
    EXPECT_EQ(after.valueAt({10, 20, -5}), before.valueAt({10, 20, -5}));
}

TEST(OpenVdb, AnyShapeIsWrittenAsDistances)
{
    const Folder folder;
    const NodePtr scene = placed(nodeOf("Torus { MajorRadius 1 MinorRadius 0.4 }"), osg::Matrixd::translate(5, 0, 0));
    ASSERT_TRUE(osgDB::writeNodeFile(*scene, folder / "ring.vdb", osg::ref_ptr(new osgDB::Options("voxelSize=0.04"))));
    const oracle::VdbGrid grid = oracle::readVdb(folder / "ring.vdb");
    Random random(1);
    for (int i = 0; i < 300; ++i)
    {
        const osg::Vec3d p = random.vector(-1.5, 1.5);
        const double expected = std::hypot(std::hypot(p.x(), p.y()) - 1.0, p.z()) - 0.4;
        EXPECT_NEAR(std::clamp(grid.valueAt(p + osg::Vec3d(5, 0, 0)), -0.04, 0.04), std::clamp(expected, -0.04, 0.04),
                    1e-3);
    }
}

TEST(OpenVdb, FogIsADensityAndBadVoxelsAreNamed)
{
    const Folder folder;
    const osg::ref_ptr<Grid> grid = new Grid;
    oracle::writeVdb(folder / "fog.vdb", {{}, 1.0, 0.05, true});
    ASSERT_TRUE(grid->setFile(folder / "fog.vdb"));
    EXPECT_NEAR(queryOf(grid).getDistance({2, 0, 0}), 1.0, 0.05);
    oracle::writeVdb(folder / "nan.vdb", {{}, 1.0, 0.05, false, {{{20, -1, 2}, NAN}}});
    EXPECT_FALSE(grid->setFile(folder / "nan.vdb"));
    EXPECT_THAT(takeLog(), HasSubstr("Voxel 20 -1 2"));
    oracle::writeVdb(folder / "wide.vdb", {{}, 1.0, 0.05, false, {{{90000, 0, 0}, 0.0f}}});
    EXPECT_FALSE(grid->setFile(folder / "wide.vdb"));
    EXPECT_THAT(takeLog(), HasSubstr("past a Grid's limit"));
}

using Grounds = EffectTest;

TEST_F(Grounds, BecomeHeightFieldsInTheirPlace)
{
    const osg::ref_ptr<osg::HeightField> heights = new osg::HeightField;
    heights->allocate(41, 31);
    heights->setOrigin({-2, -1.5, 0.3f});
    heights->setXInterval(0.1f);
    heights->setYInterval(0.1f);
    const auto heightAt = [](double x, double y) { return 0.2 * std::sin(2 * x + y); };
    for (unsigned i = 0; i < 41 * 31; ++i)
    {
        const osg::Vec3 vertex = heights->getVertex(i % 41, i / 41);
        heights->setHeight(i % 41, i / 41, static_cast<float>(heightAt(vertex.x(), vertex.y())));
    }
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(32, 32, 1, GL_RGB, GL_UNSIGNED_BYTE);
    for (unsigned i = 0; i < 32 * 32; ++i)
        image->setColor(osg::Vec4d(i % 32 / 31.0, (i >> 5) / 31.0, 0.5, 1), i % 32, i / 32);
    const NodePtr terrain = new osg::ShapeDrawable(heights);
    terrain->getOrCreateStateSet()->setTextureAttributeAndModes(0, new osg::Texture2D(image));

    const osg::ref_ptr<osgSDF::HeightField> direct = new osgSDF::HeightField, sampled = new osgSDF::HeightField;
    ASSERT_TRUE(direct->setHeights(*heights));
    ASSERT_TRUE(sampled->setTerrain(*terrain, 161));
    for (const auto& solid : {direct, sampled})
        for (const double x : {-1.9, 0.13, 1.5})
            EXPECT_NEAR(queryOf(solid).getDistance({x, 0.7, 0.3 + heightAt(x, 0.7)}), 0.0, 3e-3);
    stage.lookAt({0, -1, 5.5});
    EXPECT_TRUE(agrees(compare(unlit(new osgSDF::SDFNode(sampled)), unlit(terrain), {8.0f, 0.02f}), 0.03));
    EXPECT_FALSE(sampled->setTerrain(*group({})));
    EXPECT_THAT(takeLog(), HasSubstr("no"));
}

}
}
