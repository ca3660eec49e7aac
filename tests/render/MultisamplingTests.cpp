// Antialiasing, both adaptive and by marching every sample, against a supersampled mesh.

#include <support/TwinTest.h>

#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osg/ColorMask>
#include <osg/Scissor>
#include <osgDB/ReadFile>

namespace test {
namespace {

constexpr int width = 280;
constexpr int height = 210;

class Multisampling : public TwinTest, public testing::WithParamInterface<bool>
{
protected:
    Multisampling() : TwinTest({width, height, 4}) { marchEverySample(GetParam()); }

    bool hasSampleShading() { return stage.objects().capabilities().hasSampleShading; }

    void marchEverySample(bool isOn)
    {
        if (hasSampleShading())
            stage.camera().getOrCreateStateSet()->setMode(GL_SAMPLE_SHADING,
                                                          isOn ? osg::StateAttribute::ON : osg::StateAttribute::OFF);
    }

    /** With one sample a pixel, and `scale` times as many pixels each way. */
    Picture drawSingleSampled(const NodePtr& scene, int scale)
    {
        Stage plain({scale * width, scale * height});
        plain.camera().setViewMatrix(stage.camera().getViewMatrix());
        plain.setRange(1.0, 20.0);
        return plain.draw(scene);
    }

    /** The ground truth: 64 samples for each pixel. */
    std::vector<osg::Vec3f> supersampled(const NodePtr& scene)
    {
        const Picture picture = drawSingleSampled(scene, 8);
        std::vector<osg::Vec3f> means(std::size_t(width) * height);
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                means[y / 8 * width + x / 8] += picture.color(x, y) / 64.0f;
        return means;
    }

    /** The summed error at the pixels where the truth has an edge. */
    static double edgeError(const Picture& picture, const std::vector<osg::Vec3f>& truth)
    {
        double sum = 0.0;
        for (int y = 1; y + 1 < height; ++y)
        {
            for (int x = 1; x + 1 < width; ++x)
            {
                const int i = y * width + x;
                if (std::max(distance(truth[i - 1], truth[i + 1]), distance(truth[i - width], truth[i + width])) >
                    16.0f)
                    sum += distance(picture.color(x, y), truth[i]);
            }
        }
        return sum;
    }

    void expectEdgesAsGoodAsAMeshs(const NodePtr& scene, const NodePtr& twin)
    {
        ASSERT_EQ(stage.window().samples(), 4);
        const std::vector<osg::Vec3f> truth = supersampled(twin);
        const double ours = edgeError(stage.draw(scene), truth);
        const double mesh = edgeError(stage.draw(twin), truth);
        RecordProperty("errorRatio", std::to_string(ours / mesh));
        EXPECT_GT(edgeError(drawSingleSampled(twin, 1), truth), 1.6 * mesh) << "jagged edges would pass too";
        EXPECT_LE(ours, 1.25 * mesh);
        EXPECT_EQ(stage.objects().bufferBytes() == 0, GetParam() || !hasSampleShading())
            << "only the adaptive path has a prepass texture";
    }
};
INSTANTIATE_TEST_SUITE_P(, Multisampling, testing::Bool(),
                         [](const auto& mode) { return mode.param ? "EverySample" : "Adaptive"; });

TEST_P(Multisampling, Silhouette)
{
    shape = parse("Sphere { Radius 1.4 }");
    // Lit, the twin's tiny triangles at the silhouette would add errors of their own.
    const osg::ref_ptr<osg::StateSet> unlit = new osg::StateSet;
    unlit->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    expectEdgesAsGoodAsAMeshs(under(unlit)(node()), under(unlit)(twinOf(*shape)));
}

TEST_P(Multisampling, PrunedShellHasNoHoles)
{
    const NodePtr scene = osgDB::readRefNodeFile("examples/scenes/lattice.osgt");
    stage.lookAt({0, -11, 0});
    const Picture plain = drawSingleSampled(scene, 1);
    const Picture multisampled = stage.draw(scene);
    int changed = 0;
    for (int y = 1; y + 1 < height; ++y)
    {
        for (int x = 1; x + 1 < width; ++x)
        {
            const auto differs = [&](int i) {
                return distance(plain.color(x + i % 3 - 1, y + i / 3 - 1), plain.color(x, y)) > 16.0f;
            };
            const bool isAtEdge = differs(1) || differs(3) || differs(5) || differs(7);
            changed += !isAtEdge && distance(multisampled.color(x, y), plain.color(x, y)) > 48.0f ? 1 : 0;
        }
    }
    EXPECT_LE(changed, 3);
}

TEST_P(Multisampling, GrowingOnScreenCompilesNothing)
{
    shape = parse("Sphere { Radius 0.1 }");
    stage.draw(node());
    const std::size_t programs = stage.objects().programCount();
    shape->setScale(14.0);
    EXPECT_GT(stage.picture().coveredCount(), 10000);
    EXPECT_EQ(stage.objects().programCount(), programs);
}

// In the next two, a wall fills the view, so the only edges are the ones under test.

TEST_P(Multisampling, CrossingWithAMeshOrAnotherNode)
{
    stage.lookAt({0.5, -6, 0.3});
    shape = parse("Sphere { Radius 2 Position 0 1.5 0 }");
    const ShapePtr wall = parse("Box { Size 7 1 6 Position 0 0.5 0 Color 1 0.2 0 }");
    const NodePtr twin = group({twinOf(*shape), twinOf(*wall)});
    expectEdgesAsGoodAsAMeshs(group({node(), twinOf(*wall)}), twin);
    expectEdgesAsGoodAsAMeshs(group({twinOf(*wall), node()}), twin);
    expectEdgesAsGoodAsAMeshs(group({node(), new osgSDF::SDFNode(wall)}), twin);
}

TEST_P(Multisampling, OverlapsCreasesAndColorsWithinOneNode)
{
    stage.lookAt({0.5, -6, 0.3});
    shape = parse(R"(Union { Box { Size 7 1 6 Position 0 0.5 0 Color 1 0.2 0 }
                             Sphere { Radius 1.3 Position -0.8 1 0 } Box { Rotation 20 30 40 Position 0.8 -0.6 0 } })");
    expectEdgesAsGoodAsAMeshs(node(), twinOf(*shape));
}

TEST_P(Multisampling, ThinDetailsFadeAsAMeshsDo)
{
    // A wire a third of a pixel thick: once as a part of its own, and once as what two thick parts have in common.
    stage.lookAt({0, -6, 0});
    const NodePtr twin = twinOf(*parse("Box { Size 3 0.005 0.005 Rotation 0 0.3 0 }"));
    for (const char* text : {"Box { Size 3 0.005 0.005 Rotation 0 0.3 0 }", R"(Intersect { Rotation 0 0.3 0
             Box { Size 3 1 1 Position 0 0.4975 0.4975 } Box { Size 3 1 1 Position 0 -0.4975 -0.4975 } })"})
    {
        const NodePtr wire = nodeOf(text);
        for (const double shift : {0.0, 0.004, 0.008})
        {
            const osg::Matrixd lift = osg::Matrixd::translate(0, 0, shift);
            const Picture expected = stage.draw(placed(twin, lift));
            const Picture actual = stage.draw(placed(wire, lift));
            int seen = 0;
            int wrong = 0;
            for (int i = 0; i < width * height; ++i)
            {
                seen += distance(expected.color(i % width, i / width), expected.color(0, 0)) > 16.0f ? 1 : 0;
                wrong +=
                    distance(expected.color(i % width, i / width), actual.color(i % width, i / width)) > 16.0f ? 1 : 0;
            }
            EXPECT_GT(seen, 150);
            EXPECT_LT(wrong, seen / 5) << text << " lifted by " << shift;
        }
    }
}

TEST_P(Multisampling, AgreesWithEverySampleUnderViewportScissorAndMask)
{
    shape = car();
    stage.lookAt({0.6, -0.5, 0.4}, {0, 0, 0.1});
    stage.setRange(0.2, 2.0);
    stage.camera().setViewport(20, -10, 250, 200);
    const osg::ref_ptr<osg::StateSet> state = new osg::StateSet;
    state->setAttributeAndModes(new osg::Scissor(30, 0, 200, 150));
    state->setAttribute(new osg::ColorMask(false, true, true, true));
    const Picture picture = stage.draw(under(state)(node()));
    marchEverySample(true);
    EXPECT_TRUE(agrees(compare(picture, stage.picture(), {2.0f}), 0.002));
}

}
}
