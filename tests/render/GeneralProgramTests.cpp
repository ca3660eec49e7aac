// While a driver compiles a node's own programs, general ones draw it. The two must not be told apart.

#include <support/EffectTest.h>
#include <support/Vocabulary.h>

#include <osgSDF/src/render/gpu/ContextObjects.h>
#include <osgSDF/src/shapes/Registry.h>

#include <osg/ClipNode>
#include <osg/Fog>

namespace test {
namespace {

using osgSDF::SDFNode;

class GeneralProgram : public EffectTest
{
protected:
    explicit GeneralProgram(int samples = 1) : EffectTest({samples, false}) { stage.lookAt({3, -6, 3}); }

    void SetUp() override
    {
        if (isOnMinimumLimits())
            GTEST_SKIP() << "A context with so few samplers gets no general programs.";
    }

    /** Draws as if the node's own programs never got ready, and lists the passes that then run. */
    Picture standIn(const NodePtr& scene)
    {
        osgSDF::ContextObjects& objects = stage.objects();
        objects.programs().isHeldBack = [](const osgSDF::ProgramKey& key) { return !key.isGeneral; };
        passes.clear();
        objects.overrides.onDrawCall = [&](const char* pass) { passes.insert(pass ? pass : ""); };
        Picture picture = lit(scene, {1, -1, 2, 0});
        objects.overrides.onDrawCall = nullptr;
        objects.programs().isHeldBack = nullptr;
        return picture;
    }

    testing::AssertionResult drawsAlike(const NodePtr& scene)
    {
        const Picture general = standIn(scene);
        if (passes.count("surface") != 0 || passes.count("edge samples") != 0)
            return testing::AssertionFailure() << "The frame has waited for the node's own program.";
        const Picture own = lit(scene, {1, -1, 2, 0});
        const int shown = changedPixels(own, stage.draw(new osg::Group));
        const int changed = changedPixels(general, own);
        const Difference difference = compare(general, own);
        // Rays that pass within a quarter of a pixel may or may not hit.
        const int maxChanged = 4 + shown / 100;
        return testing::AssertionResult(shown > 20 && changed <= maxChanged &&
                                        difference.inCoverage + difference.inDepth <= maxChanged)
               << changed << " of " << shown << " pixels change; " << difference;
    }

    std::set<std::string> passes;
};

// These take llvmpipe minutes to compile, so each test tries much with one program.
using SlowGeneralProgram = GeneralProgram;

TEST_F(SlowGeneralProgram, DrawsEachTypeAndRandomTreesOfThem)
{
    std::vector<ShapePtr> shapes;
    Random random(1);
    for (const osgSDF::ShapeType* type : referenceTypes())
        shapes.push_back(randomShape(*type, random));
    for (const char* text : {"Thread { Scale 0.25 }", "Box { Size 2 1 1 Rounding 0.4 RoundedEdges Upright }",
                             "Text { String \"ab\" Size 2 Rotation 90 0 0 Align Center }",
                             "Revolution { Angle 200 Sides 5 Circle { Radius 0.4 Position 0.8 0 0 } }"})
        shapes.push_back(parse(text));
    // Some nest every kind of operator. The others have up to 60 primitives, and so mostly a pruning grid.
    for (unsigned i = 0; i < 20; ++i)
        shapes.push_back(i % 2 == 0 ? randomComposition(random, 2 + i / 2 % 2) : randomTree(random, 3 * i));
    // This warp's child has a grid of its own.
    shapes.push_back(parse("Mirror { Twist { Rate 20 Union { Bend { Position 0 0 1.5 Capsule { } } } } }"));
    shapes.back()->asOperator()->getChild(0)->asOperator()->getChild(0)->asOperator()->addChild(randomTree(random, 50));
    shapes.push_back(parse("Twist { Rate 10 Bend { Rate 10 Taper { Box { } } } }"));

    int shown = 0;
    for (const ShapePtr& each : shapes)
    {
        const osg::ref_ptr<SDFNode> node = new SDFNode(each);
        node->setMaxDistance(15.0);
        const std::string text = textOf(each);
        if (text.find("Glsl") != std::string::npos || text.find("Sweep") != std::string::npos ||
            stage.draw(node).coveredCount() < 50)
            continue;
        EXPECT_TRUE(drawsAlike(node)) << text.substr(0, 600);
        ++shown;
    }
    EXPECT_GT(shown, 45);

    const osg::ref_ptr<osg::ClipNode> clipped = new osg::ClipNode;
    clipped->addClipPlane(new osg::ClipPlane(0, -1.0, 0.0, 0.0, 0.5));
    clipped->addChild(nodeOf("Union { Sphere { Radius 1.5 Color 1 1 0 } Box { Size 3 1 1 Color 0 1 1 } }"));
    stage.setRange(6.3, 20.0);
    EXPECT_TRUE(drawsAlike(clipped));
}

const char* const withAllEffects = R"(Shadows Soft AmbientOcclusion 0.4 Reflections 2
    Assembly {
      Union { Box { Size 4 4 0.2 Position 0 0 -0.6 Pattern Checker } Torus { Reflectivity 0.6 Scale 1 1 1.5 }
              Sphere { Radius 0.5 Position 1 -1 0.8 Texture 2 1  1 0 0 1  0 0 1 1  Reflectivity 0.3 } }
      Sphere { Radius 0.6 Position -1 -1 0.7 Color 0 1 0 0.4 }
      Sphere { Radius 0.8 Position 0 1 1.2 Extinction 3 Softness 0.4 Patchiness 0.5 } })";

TEST_F(SlowGeneralProgram, DrawsEveryEffect)
{
    EXPECT_TRUE(drawsAlike(nodeOf(withAllEffects)));
    for (const char* pass :
         {"hits", "shadows", "occlusion", "reflected layers", "reflected shading", "shading", "layers"})
        EXPECT_EQ(passes.count(pass), 1u) << pass;
    EXPECT_TRUE(drawsAlike(nodeOf("Shadows Hard Union { Box { } Sphere { Position 0.5 -0.5 0.5 Color 0 1 0 0.4 } }")));
}

TEST_F(GeneralProgram, DrawsInstancesThatOverlap)
{
    EXPECT_TRUE(drawsAlike(nodeOf(
        R"(Shadows Hard Reflections 2 Union { Torus { Reflectivity 0.5 } Sphere { Radius 0.4 Position 0.3 0 0.6 } }
        Instances { Instance { Color 1 0 0 } Instance { Position 0.5 -0.5 0 Rotation 60 0 0 } Instance { Position 0 1 0 Scale 1 -1 2 } })")));
}

TEST_F(GeneralProgram, LeavesUserGlslToItsOwn)
{
    const NodePtr node = nodeOf("Glsl { Distance \"length(p) - 1.0\" }");
    const Picture waited = standIn(node);
    EXPECT_EQ(passes.count("surface"), 1u);
    EXPECT_GT(waited.coveredCount(), 200);
}

struct MultisampledGeneralProgram : GeneralProgram
{
    MultisampledGeneralProgram() : GeneralProgram(4) {}
};

TEST_F(MultisampledGeneralProgram, SmoothsEdges)
{
    EXPECT_TRUE(drawsAlike(crossed(nodeOf("Assembly { Torus { } Sphere { Radius 0.8 Color 0 1 0 0.4 } }"))));
    EXPECT_TRUE(
        drawsAlike(nodeOf("Box { } Instances { Instance { } Instance { Position 0.7 0 0.4 Rotation 20 30 0 } }")));
}

using StateChanges = EffectTest;

TEST_F(StateChanges, LightsFogAndClipPlanesCompileNothing)
{
    const osg::ref_ptr<osg::ClipNode> scene = new osg::ClipNode;
    scene->addChild(nodeOf("Shadows Hard Union { Torus { } Sphere { Radius 0.6 } }"));
    Picture last = unlit(scene);
    const std::size_t programs = stage.objects().programCount();
    const auto expectChangeButNoCompile = [&](const char* what) {
        const Picture next = lit(scene, {1, -1, 2, 0});
        EXPECT_GT(changedPixels(std::exchange(last, next), next), 100) << what;
        EXPECT_EQ(stage.objects().programCount(), programs) << what;
    };
    expectChangeButNoCompile("lighting");
    const osg::ref_ptr<osg::Light> light = new osg::Light(5);
    light->setDiffuse({0, 1, 0, 1});
    light->setPosition({-1, 0, 0, 0});
    state.setAttributeAndModes(light);
    expectChangeButNoCompile("another light");
    const osg::ref_ptr<osg::Fog> fog = new osg::Fog;
    fog->setDensity(0.1f);
    state.setAttributeAndModes(fog);
    expectChangeButNoCompile("fog");
    scene->addClipPlane(new osg::ClipPlane(3, -1.0, 0.0, 0.0, 0.2));
    expectChangeButNoCompile("a clip plane");
}

}
}
