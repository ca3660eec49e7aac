// Translucent nodes and instances that overlap, in their true order along each ray.

#include <support/EffectTest.h>

#include <osgSDF/LitScene>

#include <osg/ColorMask>
#include <osg/Material>

namespace test {
namespace {

class Overlaps : public EffectOnEveryPath
{
protected:
    struct Ball
    {
        osg::Vec3d center;
        double radius;
        osg::Vec4f color;
    };

    Overlaps() { stage.lookAt({0, -10, 0}); }

    NodePtr asNodes(const std::vector<Ball>& balls, const std::string& text = "Sphere { }") const
    {
        const osg::ref_ptr<osg::Group> all = new osg::Group;
        for (const Ball& ball : balls)
        {
            const osg::ref_ptr<osgSDF::SDFNode> node = sdf(text);
            node->getShape()->setColor(ball.color);
            all->addChild(placed(node, matrixOf(ball)));
        }
        return all;
    }

    NodePtr asInstances(const std::vector<Ball>& balls) const
    {
        const osg::ref_ptr<osgSDF::SDFNode> node = sdf("Sphere { }");
        for (const Ball& ball : balls)
            node->addInstance(matrixOf(ball), ball.color);
        return node;
    }

    static osg::Matrixd matrixOf(const Ball& ball)
    {
        return osg::Matrixd::scale(ball.radius, ball.radius, ball.radius) * osg::Matrixd::translate(ball.center);
    }

    /** Over a white floor at z = 0, if there is one. Nothing within a pixel of an edge. */
    static MaybeColor blendAlong(const Ray& ray, const std::vector<Ball>& balls, bool hasFloor, double margin)
    {
        const double end = hasFloor ? -ray.origin.z() / ray.direction.z() : 1e9;
        std::vector<std::pair<double, osg::Vec4f>> walls{{end, hasFloor ? osg::Vec4f(1, 1, 1, 1) : osg::Vec4f()}};
        for (const Ball& ball : balls)
        {
            const double aside = ray.distanceTo(ball.center), middle = (ball.center - ray.origin) * ray.direction;
            if (std::abs(aside - ball.radius) < margin)
                return {};
            for (const double sign : {-1.0, 1.0})
                if (const double t =
                        middle + sign * std::sqrt(std::max(ball.radius * ball.radius - aside * aside, 0.0));
                    aside < ball.radius && t > 0.0)
                    walls.emplace_back(t, ball.color);
        }
        std::sort(walls.begin(), walls.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
        osg::Vec4f color;
        for (std::size_t i = 0; i < walls.size(); ++i)
        {
            // A wall gives way to an opaque surface within half a pixel.
            const bool isAtFloor = i > 0 && (walls[i].first == end || walls[i - 1].first == end);
            if (i > 0 && walls[i - 1].first - walls[i].first < (isAtFloor ? 0.04 : 0.0) + 4.0 * margin)
                return {};
            color += (walls[i].second - color) * walls[i].second.a();
        }
        return osg::Vec3f(color.r(), color.g(), color.b());
    }

    /** A pixel is 0.036 across. With one sample, only what a march cannot resolve is left out. */
    double margin() const { return GetParam().samples > 1 ? 0.03 : 0.003; }

    static std::vector<Ball> domes()
    {
        Random random(5);
        std::vector<Ball> balls;
        while (balls.size() < 16)
            balls.push_back({{random.between(-1.6, 1.6), random.between(-1.6, 1.6), 0.0},
                             random.between(0.9, 1.7),
                             osg::Vec4d(random.between(0, 1), random.between(0, 1), random.between(0, 1),
                                        random.between(0.1, 0.3))});
        return balls;
    }
};
INSTANTIATE_TEST_SUITE_P(, Overlaps, testing::Values(RenderPath{1, false}, RenderPath{4, false}, RenderPath{1, true}),
                         nameOf);

TEST_P(Overlaps, ABallWithinABallIsAsOneAssembly)
{
    const std::vector<Ball> balls{{{}, 2.0, {1, 0, 0, 0.5f}}, {{0, 0.3, 0}, 0.8, {0, 1, 0, 0.5f}}};
    for (const NodePtr& scene : {asNodes(balls), asNodes({balls[1], balls[0]}), asInstances(balls)})
        EXPECT_LE(distance(unlit(scene).color(100, 75), {143, 96, 0}), 1.0f);
}

TEST_P(Overlaps, SixteenDomesOverAMeshAreRightAtEveryPixel)
{
    stage.lookAt({0, -6, 8});
    const std::vector<Ball> balls = domes();
    const NodePtr floor = meshBox({0, 0, -0.5f}, {30, 30, 1}, {1, 1, 1, 1});
    const auto expected = [&](const Ray& ray) { return blendAlong(ray, balls, true, margin()); };
    const int most = GetParam().samples > 1 ? 10000 : 23000;
    EXPECT_TRUE(shows(unlit(group({floor, asNodes(balls)})), expected, 0.012f, most));
    EXPECT_TRUE(shows(unlit(group({floor, asInstances(balls)})), expected, 0.012f, most));
    // In many pieces, and as solids that are not known to be convex.
    stage.objects().overrides.maxAtlasSide = 256;
    EXPECT_TRUE(shows(unlit(group({floor, asNodes(balls, "Union { Sphere { } Sphere { Radius 0.5 } }")})), expected,
                      0.012f, most));
}

TEST_P(Overlaps, ANeighbourDoesNotTakeANodePastATranslucentMesh)
{
    const NodePtr pane = meshBox({}, {1, 0.1f, 1}, {0, 1, 0, 0.5f});
    for (const GLenum mode : {GL_BLEND, GL_CULL_FACE})
        pane->getOrCreateStateSet()->setMode(mode, osg::StateAttribute::ON);
    pane->getStateSet()->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    const NodePtr balls = asNodes({{{0, 3, 0}, 2.0, {1, 0, 0, 0.5f}}, {{3, -0.5, 0}, 2.0, {0, 0, 1, 0.5f}}});
    EXPECT_LE(distance(unlit(group({pane, balls})).color(100, 75), {96, 128, 0}), 1.5f);
}

TEST_P(Overlaps, EachKeepsItsColorMask)
{
    for (const double y : {-0.3, 0.3})
    {
        const NodePtr hidden = asNodes({{{0, y, 0}, 0.8, {0, 1, 0, 0.5f}}});
        hidden->getOrCreateStateSet()->setAttribute(new osg::ColorMask(false, false, false, false));
        const NodePtr scene = group({hidden, asNodes({{{}, 2.0, {1, 0, 0, 0.5f}}})});
        EXPECT_LE(distance(unlit(scene).color(100, 75), {191, 0, 0}), 1.0f);
    }
}

// The viewer starts the next update when the count of dynamic leaves reaches 0.
TEST_P(Overlaps, DynamicLeavesAreCountedOnce)
{
    struct Probe : osg::Drawable::DrawCallback
    {
        void drawImplementation(osg::RenderInfo& renderInfo, const osg::Drawable* /*drawable*/) const override
        {
            counts.push_back(renderInfo.getState()->getDynamicObjectCount());
            renderInfo.getState()->setDynamicObjectCount(100);
        }
        mutable std::vector<unsigned> counts;
    };
    const osg::ref_ptr<Probe> probe = new Probe;
    const osg::ref_ptr<osgSDF::LitScene> lit = new osgSDF::LitScene;
    lit->setShadows(osgSDF::Shadows::Hard);
    lit->addChild(asNodes({{{}, 2.0, {1, 0, 0, 0.5f}}, {{0, 0.3, 0}, 0.8, {0, 1, 0, 0.5f}}}));
    lit->getOrCreateStateSet()->setDataVariance(osg::Object::DYNAMIC);
    const osg::ref_ptr<osg::Group> scene = group({lit})->asGroup();
    for (const int bin : {-1, 20})
    {
        const osg::ref_ptr<osg::Drawable> marker = new osg::Drawable;
        marker->setUseDisplayList(false);
        marker->setInitialBound({-1, -1, -1, 1, 1, 1});
        marker->setDrawCallback(probe);
        marker->getOrCreateStateSet()->setRenderBinDetails(bin, "RenderBin");
        scene->addChild(marker);
    }
    unlit(scene);
    // The two balls, and the LitScene's own leaf.
    EXPECT_EQ(probe->counts.at(1), 97u);
}

TEST_P(Overlaps, TheEyeMayBeInsideThem)
{
    stage.setRange(0.01, 20.0);
    stage.lookAt({0, -1.5, 0.1}, {0, 0, 0.1});
    const std::vector<Ball> balls = domes();
    const auto expected = [&](const Ray& ray) { return blendAlong(ray, balls, false, 0.1 * margin()); };
    EXPECT_TRUE(shows(unlit(asNodes(balls)), expected, 0.015f, 3000));
}

TEST_P(Overlaps, MediaAndWallsOfSeveralNodesAreAsInOne)
{
    const std::vector<std::string> parts{"Sphere { Radius 1.8 Color 1 0.2 0 Extinction 0.6 } ",
                                         "Box { Size 2 2 2 Position 1 0.3 0 Color 0 0.4 1 Extinction 1 Softness 0.5 } ",
                                         "Torus { MinorRadius 0.4 Rotation 60 0 0 Color 0 1 0 0.5 } "};
    const Picture expected = unlit(sdf("Assembly { " + parts[0] + parts[1] + parts[2] + "}"));
    const Picture picture = unlit(group({sdf(parts[0]), sdf(parts[1]), sdf(parts[2])}));
    EXPECT_LT(meanError(picture, expected, {}), 2.0);
    EXPECT_LT(changedPixels(picture, expected, 12.0f), 60);
}

TEST_P(Overlaps, EachKeepsItsOwnStateAndSmoothOutline)
{
    const std::string left = "Sphere { Radius 1.5 Position -0.6 0 0 Color 1 0 0 ",
                      right = "Sphere { Radius 1.5 Position 0.6 0.2 0 Color 0 1 0 0.6 }";
    const NodePtr faded = sdf(left + "0.8 }");
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    material->setAlpha(osg::Material::FRONT_AND_BACK, 0.5f);
    faded->getOrCreateStateSet()->setAttribute(material);
    const osg::Vec4f light(0.3f, -1, 0.4f, 0);
    const Picture expected = lit(sdf("Assembly { " + left + "0.4 } " + right + "}"), light);
    EXPECT_LT(changedPixels(lit(group({faded, sdf(right)}), light), expected, 8.0f), 25);
}

}
}
