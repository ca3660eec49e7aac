// A SensorNode against gdal_viewshed, and against closed forms.

#include <support/EffectTest.h>
#include <support/Folder.h>

#include <osgSDF/CutNode>
#include <osgSDF/SensorNode>

#include <osg/KdTree>
#include <osg/LOD>
#include <osg/ShapeDrawable>
#include <osgUtil/Optimizer>

namespace test {
namespace {

using osgSDF::SensorNode;

osg::ref_ptr<SensorNode> sensorOf(const std::string& shape, const NodePtr& occluders)
{
    osg::ref_ptr<SensorNode> sensor = new SensorNode(parse(shape));
    sensor->setOccluders(occluders.get());
    sensor->setSeenColor({0, 1, 0, 1});
    sensor->setUnseenColor({1, 0, 0, 1});
    return sensor;
}

/** Hills on cells of side 1, whose centres have whole coordinates, and a mast on them. */
struct Hills
{
    static constexpr int side = 201, mastX = 90, mastY = 80;
    static constexpr double mastHeight = 6.0;

    static double heightAt(int x, int y)
    {
        return 6.0 * std::sin(0.05 * x + 1.0) * std::sin(0.06 * y) + 2.5 * std::sin(0.13 * x - 0.09 * y);
    }

    Hills()
    {
        const osg::ref_ptr<osg::HeightField> heights = new osg::HeightField;
        heights->allocate(side, side);
        for (int i = 0; i < side * side; ++i)
            heights->setHeight(i % side, i / side, static_cast<float>(heightAt(i % side, i / side)));
        ground = new osg::ShapeDrawable(heights);
        ground->accept(*osg::ref_ptr(new osg::KdTreeBuilder));
        sensor = sensorOf("Sphere { Radius 200 Color 1 1 1 0 }", ground);
        scene =
            group({ground, placed(sensor, osg::Matrixd::translate(mastX, mastY, heightAt(mastX, mastY) + mastHeight))});
    }

    /** The share of the cells for which `isSeen(point)` is what GDAL finds. */
    static double agreement(const std::function<bool(const osg::Vec3d&)>& isSeen)
    {
        const Folder folder;
        std::ostringstream grid, command;
        grid << "ncols " << side << "\nnrows " << side << "\nxllcenter 0\nyllcenter 0\ncellsize 1\n" << std::fixed;
        for (int i = 0; i < side * side; ++i)
            grid << heightAt(i % side, side - 1 - i / side) << (i % side == side - 1 ? '\n' : ' ');
        command << "gdal_viewshed -q -f ENVI -cc 0 -ox " << mastX << " -oy " << mastY << " -oz " << mastHeight << " "
                << folder.write("hills.asc", grid.str()) << " " << folder / "seen.raw";
        EXPECT_EQ(std::system(command.str().c_str()), 0);
        const std::string cells = contentOf(folder / "seen.raw");
        EXPECT_NEAR(static_cast<double>(std::count(cells.begin(), cells.end(), 0)) / (side * side), 0.5, 0.3);
        int alike = 0;
        for (int i = 0; i < side * side; ++i)
        {
            const int x = i % side, y = side - 1 - i / side;
            alike += isSeen(osg::Vec3d(x, y, heightAt(x, y))) == (cells.at(i) != 0);
        }
        std::cout << 100.0 * alike / (side * side) << "% of cells agree\n";
        return static_cast<double>(alike) / (side * side);
    }

    NodePtr ground, scene;
    osg::ref_ptr<SensorNode> sensor;
};

TEST(Viewsheds, IsVisibleAgreesWithGdal)
{
    const Hills hills;
    EXPECT_GE(Hills::agreement([&](const osg::Vec3d& point) { return hills.sensor->isVisible(point); }), 0.99);
}

TEST(Viewsheds, TheTintAgreesWithGdalAndWithIsVisible)
{
    const Hills hills;
    Stage stage({5 * Hills::side, 5 * Hills::side});
    stage.camera().setViewMatrixAsLookAt({0, 0, 300}, {}, osg::Y_AXIS);
    // The outer cells' centres lie just within the ground.
    stage.camera().setProjectionMatrixAsOrtho(-0.499, Hills::side - 0.501, -0.499, Hills::side - 0.501, 250, 350);
    stage.camera().setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
    const Picture picture = stage.draw(hills.scene);
    const auto isTinted = [&](int x, int y) { return picture.color(x, y).y() > picture.color(x, y).x(); };
    const osg::Matrixd worldFromWindow = osg::Matrixd::inverse(windowFromWorld(stage.camera()));
    int alike = 0;
    for (int i = 0; i < 143 * 143; ++i)
    {
        const int x = 3 + 7 * (i % 143), y = 3 + 7 * (i / 143);
        alike += isTinted(x, y) ==
                 hills.sensor->isVisible(osg::Vec3d(x + 0.5, y + 0.5, picture.depth(x, y)) * worldFromWindow +
                                         osg::Vec3d(0, 0, 1e-4));
    }
    std::cout << alike / (1.43 * 143) << "% of pixels agree\n";
    EXPECT_GE(alike, 0.99 * 143 * 143);

    // Six facets meet at a cell's centre. GDAL's answer is that for the one over which the line of sight arrives.
    const auto isCellTinted = [&](const osg::Vec3d& point) {
        osg::Vec2d back(Hills::mastX - point.x(), Hills::mastY - point.y());
        back.normalize();
        return isTinted(static_cast<int>(5 * point.x() + 2.5 + 1.9 * back.x()),
                        static_cast<int>(5 * point.y() + 2.5 + 1.9 * back.y()));
    };
    EXPECT_GE(Hills::agreement(isCellTinted), 0.99);
}

/** A sensor 1 above a floor, and a wall half as high, 1 away along X: its shadow ends at x = 2. */
class Sensors : public EffectOnEveryPath
{
protected:
    Sensors() { stage.lookAt({0.5, -3, 11}, {0.5, 0, 0}); }

    const osg::ref_ptr<osg::MatrixTransform> wall = placed(meshBox({0.95f, 0, 0.25f}, {0.1f, 20, 0.5f}), {});
    const osg::ref_ptr<osg::Group> occluders = group({meshBox({0, 0, -0.05f}, {20, 20, 0.1f}, {0, 0, 0.4f, 1}), wall});
    const osg::ref_ptr<SensorNode> sensor = sensorOf("Sphere { Radius 2.8 Color 1 1 1 0 }", occluders);
    const osg::ref_ptr<osg::MatrixTransform> mast = placed(sensor, osg::Matrixd::translate(0, 0, 1));
    const NodePtr scene = group({occluders, mast});

    testing::AssertionResult showsShadow(double origin, double from, double to)
    {
        return shows(unlit(scene), [&](const Ray& ray) -> MaybeColor {
            const osg::Vec3d at = ray.atHeight(0.0);
            const double range = (at - osg::Vec3d(origin, 0, 1)).length();
            if (std::abs(at.x() - from) < 0.25 || std::abs(at.x() - to) < 0.06 || std::abs(range - 2.8) < 0.06)
                return {};
            return range > 2.8 ? osg::Vec3f(0, 0, 0.4f) : at.x() > from && at.x() < to ? osg::X_AXIS : osg::Y_AXIS;
        });
    }
};

TEST_P(Sensors, TintWhatTheySeeAsAllMoves)
{
    EXPECT_TRUE(showsShadow(0.0, 1.0, 2.0));
    EXPECT_TRUE(sensor->isVisible({2.01, 0, 0}));
    EXPECT_FALSE(sensor->isVisible({1.99, 0, 0}));
    EXPECT_FALSE(sensor->isVisible({0, 0, 3.81}));
    mast->setMatrix(osg::Matrixd::rotate(1.0, osg::Vec3d(1, 2, 3)) * osg::Matrixd::translate(0.3, 0, 1));
    EXPECT_TRUE(showsShadow(0.3, 1.0, 1.7));
    wall->setMatrix(osg::Matrixd::translate(0.2, 0, 0));
    EXPECT_TRUE(showsShadow(0.3, 1.2, 2.1));
    EXPECT_FALSE(sensor->isVisible({2.09, 0, 0}));
}

TEST_P(Sensors, AreBlockedBySdfNodes)
{
    wall->setChild(0, sdf("Box { Size 0.1 20 0.5 Position 0.95 0 0.25 }"));
    EXPECT_TRUE(showsShadow(0.0, 1.0, 2.0));
    EXPECT_FALSE(sensor->isVisible({1.99, 0, 0}));
}

TEST_P(Sensors, SeeTheGroundBelowThemWhenDepthIsCoarse)
{
    stage.setRange(0.002, 100.0);
    EXPECT_TRUE(showsShadow(0.0, 1.0, 2.0));
}

TEST_P(Sensors, AreBlockedByMeshesThatWriteLogarithmicDepth)
{
    // It has the name of osgEarth's, and tells a perspective view and its far plane in the same way.
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, R"(
        void main()
        {
            float farthest = gl_ProjectionMatrix[3][2] / (1.0 + gl_ProjectionMatrix[2][2]);
            gl_FragColor = gl_Color;
            gl_FragDepth = gl_ProjectionMatrix[3][3] == 0.0 ? log(1.0 / gl_FragCoord.w + 1.0) / log(farthest + 1.0)
                                                            : gl_FragCoord.z;
        })"));
    program->getShader(0)->setName("oe_logDepth_vert");
    scene->getOrCreateStateSet()->setAttribute(program);
    for (const double farthest : {100.0, 10000.0, 11000.0, 12000.0, 13000.0})
    {
        stage.setRange(1.0, farthest);
        EXPECT_TRUE(showsShadow(0.0, 1.0, 2.0)) << farthest;
    }
}

TEST_P(Sensors, SurviveTheOptimizer)
{
    wall->setMatrix(osg::Matrixd::translate(0.2, 0, 0));
    wall->setDataVariance(osg::Object::STATIC);
    mast->setDataVariance(osg::Object::STATIC);
    osgUtil::Optimizer().optimize(scene);
    EXPECT_TRUE(showsShadow(0.0, 1.2, 2.4));
}

TEST_P(Sensors, FindTheirOccludersInTheScene)
{
    // A site that is placed twice, and a list of occluders that is in no scene.
    sensor->setOccluders(group({wall->getChild(0), occluders->getChild(0)}).get());
    wall->setMatrix(osg::Matrixd::translate(0.2, 0, 0));
    const NodePtr elsewhere = placed(scene, osg::Matrixd::translate(100, 0, 0));
    EXPECT_TRUE(showsShadow(0.0, 1.2, 2.4));
    EXPECT_FALSE(sensor->isVisible({102.39, 0, 0}));

    const osg::ref_ptr<osgSDF::CutNode> cut = new osgSDF::CutNode(parse("Box { Size 30 30 1 Position 0 0 0.75 }"));
    cut->addChild(wall);
    occluders->replaceChild(wall, cut);
    EXPECT_TRUE(showsShadow(0.0, 1.2, 1.6));
    EXPECT_TRUE(sensor->isVisible({101.61, 0, 0}));
}

TEST_P(Sensors, SeeTheLevelOfDetailThatIsDrawn)
{
    const osg::ref_ptr<osg::LOD> levels = new osg::LOD;
    levels->addChild(meshBox({0, 0, 0.2f}, {20, 20, 0.1f}), 0, 5);
    levels->addChild(occluders->getChild(0), 5, 100);
    occluders->setChild(0, levels);
    EXPECT_TRUE(showsShadow(0.0, 1.0, 2.0));
}

INSTANTIATE_TEST_SUITE_P(Paths, Sensors, testing::Values(RenderPath{1, false}, RenderPath{4, false}), nameOf);

using SensorVolumes = EffectTest;

TEST_F(SensorVolumes, LackWhatIsHidden)
{
    // Seen from the side, a beam along X, which ends at a plate that is not drawn.
    const auto sensor =
        sensorOf("Box { Size 4 0.4 2 Position 2 0 0 Color 1 1 1 0.5 }", meshBox({2, 0, 0}, {0.01f, 9, 9}));
    stage.lookAt({2, -9, 0}, {2, 0, 0});
    const Picture picture = unlit(sensor);
    EXPECT_NEAR(colorAt(picture, {1, 0, 0.3}).x(), 0.75f, 0.02f);
    EXPECT_EQ(colorAt(picture, {3, 0, 0.3}).x(), 0.0f);
    sensor->setOccluders(nullptr);
    EXPECT_EQ(changedPixels(unlit(sensor), unlit(new osgSDF::SDFNode(sensor->getShape()))), 0);
}

TEST_F(SensorVolumes, OfASectorLookLikeThoseThatAreTraced)
{
    for (const std::string form :
         {"Azimuth 300 60 Elevation -30 25", "Range 0.5 1 Azimuth 20 300 Elevation 0 60",
          "Azimuth 0 360 Elevation 10 90", "Azimuth 0 180 Elevation -90 90 Scale 1 -0.7 1.2 Rotation 20 30 40"})
        for (const osg::Vec3d& eye : {osg::Vec3d(2, -4, 1.5), osg::Vec3d(0.1, 0.7, 0.25)})
        {
            stage.lookAt(eye);
            stage.setRange(0.01, 10.0, 40.0);
            const auto sensor = sensorOf("SphereSector { Color 1 0.8 0.2 0.4 " + form + " }", nullptr);
            sensor->setSeenColor({});
            const Picture expected = lit(new osgSDF::SDFNode(sensor->getShape()), {1, -1, 1, 0});
            EXPECT_LT(changedPixels(lit(sensor, {1, -1, 1, 0}), expected), 60) << form;
        }
}

TEST_F(SensorVolumes, HaveEdgesSpokesAndAGroundLine)
{
    const NodePtr floor = meshBox({0, 0, -0.55f}, {20, 20, 0.1f}, {0, 0, 0, 1});
    const auto sensor = sensorOf("SphereSector { Range 0 3 Azimuth 330 30 Elevation -40 20 Color 1 1 1 0 }", floor);
    sensor->setSeenColor({});
    sensor->setLineWidth(4.0);
    stage.lookAt({5, -3, 6}, {0, 1.5, 0});
    const auto toward = [](double azimuth, double elevation) {
        const double a = osg::DegreesToRadians(azimuth), e = osg::DegreesToRadians(elevation);
        return osg::Vec3d(std::sin(a) * std::cos(e), std::cos(a) * std::cos(e), std::sin(e));
    };
    for (int lines = 0; lines < 3; ++lines)
    {
        sensor->setEdgeLines(lines == 0);
        sensor->setSpokes(lines == 1);
        sensor->setGroundLine(lines == 2);
        const Picture picture = unlit(group({floor, sensor}));
        EXPECT_NEAR(colorAt(picture, toward(5, 20) * 3).x(), lines == 0, 0.1) << lines;
        EXPECT_NEAR(colorAt(picture, toward(-30, 20) * 1.7).x(), lines == 1, 0.1) << lines;
        EXPECT_NEAR(colorAt(picture, toward(-20, -9.594) * 3).x(), lines == 2, 0.1) << lines;
    }
}

TEST(SensorNodes, BelowTheirOccludersAreFreedWithThem)
{
    osg::ref_ptr<osg::Group> scene = group({meshBox({2, 0, 0}, {1, 1, 1})});
    const osg::observer_ptr<SensorNode> sensor = [&] {
        const auto made = sensorOf("Sphere { Radius 5 }", scene);
        scene->addChild(made);
        return made.get();
    }();
    Stage().draw(scene);
    EXPECT_FALSE(sensor->isVisible({3, 0, 0}));
    scene = nullptr;
    EXPECT_FALSE(sensor.valid());
}

TEST(SensorNodes, AzimuthsWrapAcrossNorth)
{
    const auto sensor = sensorOf("SphereSector { Range 0 3 Azimuth 350 10 }", nullptr);
    EXPECT_TRUE(sensor->isVisible({-0.3, 2, 0.1}));
    EXPECT_TRUE(sensor->isVisible({0.3, 2, 0.1}));
    EXPECT_FALSE(sensor->isVisible({0.4, 2, 0.1}));
    EXPECT_FALSE(sensor->isVisible({0, -2, 0.1}));
}

}
}
