// A large node traces its effects at a reduced resolution, or in a sampled field, and starts its rays from a prepass.
// The reference is the same node with none of that.

#include <support/EffectTest.h>

namespace test {
namespace {

class ReducedResolution : public testing::TestWithParam<int>
{
protected:
    ReducedResolution() : stage({480, 360, GetParam()})
    {
        stage.camera().setClearColor({0.2f, 0.3f, 0.5f, 1});
        stage.stopClock();
        sun->getLight()->setPosition({-1, -0.6f, 0.6f, 0});
    }

    Picture draw(const NodePtr& scene, bool isReduced)
    {
        osgSDF::ContextObjects::Overrides& overrides = stage.objects().overrides;
        overrides.minReducedPixels = isReduced ? 0 : INT_MAX;
        overrides.onDrawCall = [&](const char* pass) { passes.insert(pass ? pass : ""); };
        return stage.draw(group({sun, scene}));
    }

    void SetUp() override
    {
        if (isOnMinimumLimits())
            GTEST_SKIP() << "This context traces at full resolution.";
    }

    /** `move` poses the camera or a part for a time from 0 to 1. A halo or a lost detail is a pixel that is far off. */
    void expectSteadyAndClose(const NodePtr& scene, const std::string& pass, const std::function<void(double)>& move,
                              int maxFarOff)
    {
        const auto at = [&](double time, bool isReduced) { return move(time), draw(scene, isReduced); };
        const Picture first = at(0.0, true);
        EXPECT_EQ(passes.count(pass), 1u) << "It has not taken the path under test.";
        for (const double time : {0.0, 1.0})
        {
            const Picture full = at(time, false), fullLater = at(time + 0.002, false);
            const Picture reduced = at(time, true), reducedLater = at(time + 0.002, true);
            EXPECT_LT(meanError(reduced, full, {51, 76.5f, 127.5f}), 2.0) << time;
            EXPECT_LE(changedPixels(reduced, full, 48.0f), maxFarOff) << time;
            // Flicker is a change that the reference does not have.
            EXPECT_LE(changedPixels(reduced, reducedLater, 24.0f), 1.5 * changedPixels(full, fullLater, 24.0f) + 40)
                << time;
            EXPECT_EQ(changedPixels(reduced, first, 0.0f) > 1000, time > 0.0);
        }
        EXPECT_EQ(changedPixels(at(0.0, true), first, 0.0f), 0) << "Earlier frames have left a trail.";
    }

    Stage stage;
    const osg::ref_ptr<osg::LightSource> sun = new osg::LightSource;
    std::set<std::string> passes;
};

TEST_P(ReducedResolution, CloudBehindThinPosts)
{
    const osg::ref_ptr<osg::Group> scene =
        group({nodeOf("Sphere { Radius 1.6 Extinction 4 Softness 0.7 Patchiness 0.8 PatchSize 0.7 }")});
    for (const float x : {-0.8f, -0.3f, 0.2f, 0.7f})
        scene->addChild(meshBox({x, x - 1.2f, 0}, {0.012f + 0.05f * x * x, 0.01f, 4}));
    expectSteadyAndClose(
        scene, "layers at 1/4",
        [&](double time) {
            stage.lookAt({time, -6, 1});
        },
        10);
}

TEST_P(ReducedResolution, ShadowsAndReflectionsOfTerrain)
{
    const NodePtr scene = nodeOf(R"(MaxDistance 600 Shadows Soft AmbientOcclusion 2
        Union { Terrain { Octaves 6 } Plane { Position 0 0 16 Color 0 0.1 0.2 Reflectivity 0.4 } })");
    stage.setRange(5.0, 1000.0);
    expectSteadyAndClose(
        scene, "shadows at 1/4",
        [&](double time) {
            stage.lookAt({0, 20 * time, 75}, {30, 200, 30});
        },
        350);
    EXPECT_EQ(passes.count("hits at 1/2") + passes.count("occlusion at 1/4"), 2u);
}

TEST_P(ReducedResolution, PenumbrasOfAPartThatMoves)
{
    const auto node =
        nodeOf(R"(Shadows Soft ShadowSoftness 8 Union { Box { Size 4 4 0.1 } Torus { MinorRadius 0.1 Position 0 0 0.6 }
        Capsule { Radius 0.01 Height 2 Position -1 -1 1 } Cone { Radius 0.3 Position 1 1 0.5 } Box { Size 0.4 0.4 0.4 Position 0 0 0.25 }
        Sphere { Name "ball" Radius 0.3 Color 1 0 0 } })");
    stage.lookAt({2, -6, 5});
    expectSteadyAndClose(
        node, "sampled field",
        [&](double time) {
            node->getShape()->findShape("ball")->setPosition({time - 1, -1, 1});
        },
        40);
    // From close by, the samples are many pixels apart.
    expectSteadyAndClose(
        node, "sampled field",
        [&](double time) {
            stage.lookAt({-0.5 + 0.1 * time, -1.4, 0.5}, {-0.8, -0.9, 0.05});
        },
        40);
}

TEST_P(ReducedResolution, ConesLoseNoThinPart)
{
    const NodePtr node = nodeOf(
        R"(Union { Sphere { Radius 0.5 } Capsule { Radius 0.004 Height 3 Position 1 -1 0 } Sphere { Radius 0.02 Position -1 -1 0.5 }
        Torus { MinorRadius 0.01 Rotation 60 0 0 } Box { Size 2 2 0.01 Position 0 0 -0.8 } Cone { Radius 0.1 Position -1 1 0 } })");
    const auto stretched = placed(node, osg::Matrixd::scale(1.5, 0.4, 1.0));
    expectSteadyAndClose(
        stretched, "cone prepass at 1/8",
        [&](double time) {
            stage.lookAt({time, -7, 2});
        },
        30);
}

INSTANTIATE_TEST_SUITE_P(, ReducedResolution, testing::Values(1, 4), testing::PrintToStringParamName());

}
}
