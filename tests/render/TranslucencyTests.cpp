// Translucent surfaces and participating media, against closed forms.

#include <support/EffectTest.h>

#include <osg/ClipControl>
#include <osg/Depth>
#include <osg/Texture2D>

#include <gmock/gmock.h>

namespace test {
namespace {

const osg::Vec4f red(1, 0, 0, 1);

/** Blends a translucent wall over `behind`. */
osg::Vec3f through(const osg::Vec3f& wall, float opacity, const osg::Vec3f& behind)
{
    return wall * opacity + behind * (1 - opacity);
}

/** A thin red mesh that faces -Y. */
NodePtr card(float x, float y, float width = 0.4f)
{
    return meshBox({x, y + 0.005f, 0}, {width, 0.01f, width}, red);
}

class Translucency : public EffectOnEveryPath
{
protected:
    Translucency() { stage.lookAt({0, -8, 0}); }

    void expectAt(const Picture& picture, const osg::Vec3d& point, const osg::Vec3f& expected, const char* what)
    {
        EXPECT_LT(distance(colorAt(picture, point), expected), 0.006f) << what;
    }
};
INSTANTIATE_TEST_SUITE_P(, Translucency, everyRenderPath(), nameOf);

TEST_P(Translucency, TwoWallsBlendInOrderAroundMeshes)
{
    // The near wall is green, and the far one blue.
    const NodePtr slab = sdf("Intersect { Box { Size 4 4 3 Position 0 1 0 Color 0 1 0 0.5 } Box { Size 5 4 4 Position "
                             "0 -1 0 Color 0 0 1 0.25 } }");
    const Picture picture = unlit(group({slab, card(-1, -2), card(0, 0), card(1.2f, 2)}));
    const auto both = [](const osg::Vec3f& behind) {
        return through(osg::Y_AXIS, 0.5f, through(osg::Z_AXIS, 0.25f, behind));
    };
    expectAt(picture, {0, 0, 0.8}, both({}), "no mesh");
    expectAt(picture, {-1, -2, 0}, osg::X_AXIS, "in front");
    expectAt(picture, {0, 0, 0}, through(osg::Y_AXIS, 0.5f, osg::X_AXIS), "inside");
    expectAt(picture, {1.2, 2, 0}, both(osg::X_AXIS), "behind");

    stage.lookAt({0, -0.5, 0}, {0, 1, 0});
    stage.setRange(0.1, 20.0);
    expectAt(unlit(slab), {0, 1, 0.3}, through(osg::Z_AXIS, 0.25f, {}), "from within");
}

TEST_P(Translucency, AssemblyKeepsItsSolidsApartAndUnionMergesThem)
{
    const std::string parts =
        " { Box { Size 3 2 2 Position 0 -0.5 0 Color 0 1 0 0.5 } Box { Size 2 2 1 Position 0 0.5 0 Color 0 0 1 0.5 }"
        "Sphere { Radius 0.2 Position 0.5 0 0 Color 1 0 0 } Sphere { Radius 0.2 Position 0 2.5 0 Color 1 0 0 } }";
    const auto green = [](const osg::Vec3f& behind) { return through(osg::Y_AXIS, 0.5f, behind); };
    const auto blue = [](const osg::Vec3f& behind) { return through(osg::Z_AXIS, 0.5f, behind); };
    const Picture apart = unlit(sdf("Assembly" + parts));
    expectAt(apart, {-0.5, 0, 0}, green(blue(green(blue({})))), "four walls");
    expectAt(apart, {0.5, 0, 0}, green(blue(osg::X_AXIS)), "an opaque part within");
    const Picture merged = unlit(sdf("Union" + parts));
    expectAt(merged, {0.5, 0, 0}, green(blue({})), "two walls");
    expectAt(merged, {0, 2.5, 0}, green(blue(osg::X_AXIS)), "an opaque wall behind");
    EXPECT_TRUE(merged.isCovered(100, 75) && !merged.isCovered(120, 75)) << "only opaque walls write depth";

    const Picture cut =
        unlit(sdf("Subtract { Assembly" + parts + " Box { Size 9 2 9 Position 0 -1.25 0 Color 1 1 1 0 } }"));
    expectAt(cut, {-0.5, 0, 0}, green(blue({})), "a cut acts on each");
}

TEST_P(Translucency, MediumFollowsTheBeerLambertLaw)
{
    // A black medium before a white wall shows its transmittance. Half of it has a white mesh halfway through.
    const NodePtr meshes =
        group({meshBox({0, 4, 0}, {30, 0.1f, 30}, {1, 1, 1, 1}), meshBox({5, 0.05f, 0}, {10, 0.1f, 10}, {1, 1, 1, 1})});
    const Picture picture = unlit(group({sdf("Sphere { Radius 0.75 Scale 2 Extinction 0.8 Color 0 0 0 }"), meshes}));
    int checked = 0;
    forEachPixel(picture, [&](const Ray& ray, const osg::Vec3f& color) {
        const double toMesh = -ray.origin.y() / ray.direction.y();
        const double x = ray.origin.x() + toMesh * ray.direction.x();
        if (ray.distanceTo({}) > 1.4 || std::abs(x) < 0.05)
            return;
        const double middle = -ray.origin * ray.direction;
        const double half = std::sqrt(2.25 - ray.distanceTo({}) * ray.distanceTo({}));
        const double transmittance =
            std::exp(-0.4 * ((x > 0 ? std::min(toMesh, middle + half) : middle + half) - (middle - half)));
        checked += 1;
        ASSERT_NEAR(color.x(), transmittance, 0.02 * transmittance);
    });
    EXPECT_GT(checked, 5000);
}

TEST_P(Translucency, SoftEdgesAndOverlapsAddUp)
{
    stage.camera().setClearColor({1, 1, 1, 1});
    // Each soft edge is half as dense on average.
    const NodePtr media = sdf("Union { Color 0 0 0 Box { Size 6 2 6 Extinction 0.3 Softness 0.5 } Box { Size 1 2 1 "
                              "Position 0 1 0 Extinction 0.2 Softness 0.2 } }");
    const Picture picture = unlit(group({media, meshBox({1, 0.05f, 0}, {0.5f, 0.1f, 0.5f}, {1, 1, 1, 1})}));
    expectAt(picture, {0, 0, 0}, grey(std::exp(-0.3 * 1.5 - 0.2 * 1.8)), "both");
    expectAt(picture, {-0.8, 0, 0}, grey(std::exp(-0.3 * 1.5)), "one");
    expectAt(picture, {1, 0, 0}, grey(std::exp(-0.3 * 0.75)), "to a mesh");
}

TEST_P(Translucency, EyeInAnEndlessFogSeesEachDistanceDimmed)
{
    stage.lookAt({0, 0, 1}, {0, 4, 0});
    stage.setRange(0.01, 100.0, 20.0);
    const NodePtr fog = sdf("Union { Plane { } Plane { Position 0 0 2 Extinction 0.2 Color 1 0 0 } }");
    EXPECT_TRUE(shows(unlit(fog), [](const Ray& ray) {
        return through(osg::X_AXIS, static_cast<float>(1 - std::exp(-0.2 * (ray.atHeight(0.0) - ray.origin).length())),
                       grey(1));
    }));
}

class Layers : public EffectTest
{
protected:
    Layers() { stage.lookAt({0, -8, 0}); }

    /** A card is halfway through a green medium, in a blue envelope. */
    testing::AssertionResult isRightAtCard(const Picture& picture, const osg::Vec3d& where = {})
    {
        const osg::Vec3f expected = through(osg::Z_AXIS, 0.25f, through(osg::Y_AXIS, 1 - std::exp(-0.5f), osg::X_AXIS));
        return testing::AssertionResult(distance(colorAt(picture, where), expected) < 0.006f);
    }

    const NodePtr envelope =
        sdf("Assembly { Box { Size 3 3 3 Color 0 0 1 0.25 } Box { Size 2 2 2 Extinction 0.5 Color 0 1 0 } }");
    const NodePtr scene = group({envelope, card(0, 0)});
};

TEST_F(Layers, EndAtTheScenesDepthWithEveryCamera)
{
    osg::Camera& camera = stage.camera();
    camera.setViewport(30, 10, 150, 120);
    EXPECT_TRUE(isRightAtCard(unlit(scene))) << "a viewport";
    camera.setProjectionMatrixAsOrtho(-2, 2, -1.5, 1.5, -3, 20);
    EXPECT_TRUE(isRightAtCard(unlit(scene))) << "orthographic";
    camera.setProjectionMatrixAsFrustum(-0.1, 0.6, -0.3, 0.2, 1, 20);
    state.setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0.2, 0.6));
    EXPECT_TRUE(isRightAtCard(unlit(scene))) << "off-axis, with a depth range";

    camera.setClearDepth(0.0);
    state.setAttribute(new osg::Depth(osg::Depth::GEQUAL));
    state.setAttribute(new osg::ClipControl(osg::ClipControl::LOWER_LEFT, osg::ClipControl::ZERO_TO_ONE));
    camera.getProjectionMatrix()(2, 2) = 0.0;
    camera.getProjectionMatrix()(3, 2) = 1.0;
    EXPECT_TRUE(isRightAtCard(unlit(scene))) << "reversed and infinite";
}

TEST_F(Layers, EndAtLogarithmicDepth)
{
    stage.setRange(0.01, 1e5);
    const NodePtr box = sdf("Box { Size 1 1 1 Position 0 0.5 0 Color 1 0 0 }");
    for (const osg::Vec2f setting : {osg::Vec2f(1.0f, 1e5f), osg::Vec2f(0.001f, 0.0f)})
    {
        state.addUniform(new osg::Uniform("osgSDF_LogDepth", setting));
        EXPECT_TRUE(isRightAtCard(unlit(group({envelope, box})))) << setting.x();
    }
}

TEST_F(Layers, EndAtTheDepthOfATextureOfAnyFormat)
{
    for (const auto& [buffer, format] :
         {std::pair<osg::Camera::BufferComponent, GLenum>(osg::Camera::DEPTH_BUFFER, GL_DEPTH_COMPONENT16),
          {osg::Camera::DEPTH_BUFFER, GL_DEPTH_COMPONENT24},
          {osg::Camera::DEPTH_BUFFER, GL_DEPTH_COMPONENT32F},
          {osg::Camera::PACKED_DEPTH_STENCIL_BUFFER, GL_DEPTH24_STENCIL8_EXT}})
    {
        const osg::ref_ptr<osg::Image> image = new osg::Image;
        image->allocateImage(200, 150, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        const osg::ref_ptr<osg::Camera> pass = new osg::Camera;
        pass->setRenderOrder(osg::Camera::PRE_RENDER);
        pass->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
        pass->setViewport(0, 0, 200, 150);
        pass->attach(osg::Camera::COLOR_BUFFER, image);
        pass->attach(buffer, format);
        pass->addChild(scene);
        const Picture direct = unlit(group({pass, envelope}));
        EXPECT_TRUE(isRightAtCard({image, nullptr})) << format;
        EXPECT_FALSE(isRightAtCard(direct)) << "the window has a depth of its own";
    }
}

TEST_F(Layers, ComeAfterAllThatIsOpaqueInAnyBin)
{
    for (const auto& [number, name] :
         {std::pair(-2, "RenderBin"), {5, "RenderBin"}, {10, "DepthSortedBin"}, {30, "RenderBin"}})
    {
        const NodePtr whole = sdf("Assembly { Box { Size 3 3 3 Color 0 0 1 0.25 } Box { Size 2 2 2 Extinction 0.5 "
                                  "Color 0 1 0 } Box { Size 0.4 1 0.4 Position 0 0.5 0 Color 1 0 0 } }");
        whole->getOrCreateStateSet()->setRenderBinDetails(number, name);
        const NodePtr late = card(0.6f, 0);
        late->getOrCreateStateSet()->setRenderBinDetails(7, "RenderBin");
        const Picture picture = unlit(group({whole, late}));
        EXPECT_TRUE(isRightAtCard(picture)) << number;
        EXPECT_TRUE(isRightAtCard(picture, {0.6, 0, 0})) << number;
    }
}

TEST_F(Layers, NodesAndInstancesSortFromBackToFront)
{
    const auto twice = [](const osg::Vec3f& wall, const osg::Vec3f& behind) { return through(wall, 0.75f, behind); };
    const auto instanced = sdf("Sphere { Radius 0.8 }");
    instanced->addInstance(osg::Matrixd::translate(0, -1, 0), {0, 1, 0, 0.5f});
    instanced->addInstance(osg::Matrixd::translate(0, 1, 0), {0, 0, 1, 0.5f});
    instanced->addInstance(osg::Matrixd::translate(0, 3, 0), red);
    const NodePtr nodes = group({sdf("Sphere { Radius 0.8 Position 0 -1 0 Color 0 1 0 0.5 }"),
                                 sdf("Sphere { Radius 0.8 Position 0 1 0 Color 0 0 1 0.5 }"), card(0, 3)});
    for (const NodePtr& subject : {nodes, NodePtr(instanced)})
        EXPECT_LT(distance(colorAt(unlit(subject), {}), twice(osg::Y_AXIS, twice(osg::Z_AXIS, osg::X_AXIS))), 0.006f);
}

TEST_F(Layers, AnEndlessMediumDimsAnotherNodeAtAnyPitch)
{
    const NodePtr both =
        group({sdf("Sphere { Color 1 0 0 0.5 }"),
               sdf("Intersect { Plane { Position 0 0 4 } Plane { Position 0 0 3 Extinction 0.1 Color 0 1 0 } }")});
    for (const double z : {-0.5, 0.5})
    {
        stage.lookAt({0, -8, 0}, {0, 0, z});
        // The walls are 6 and 8 beyond the near plane.
        EXPECT_NEAR(colorAt(unlit(both), {}).x(), 0.5 * std::exp(-0.6) + 0.25 * std::exp(-0.8), 0.01) << z;
    }
}

TEST_F(Layers, EveryKindOfShapeHasTwoWallsAndNoDarkSilhouette)
{
    for (const std::string text : {"Glsl { Distance \"length(p) - 1.2\"",
                                   "SphereSector { Range 0 2 Azimuth 10 80 Elevation 0 30 Position -1 0 -0.5",
                                   "Twist { Rate 1 Sphere { Radius 1.2 }", "Mirror { Axes X Y Sphere { Radius 1.2 }",
                                   "Union { Box { Position 0 1 0 } Box { }"})
    {
        int inside = 0;
        int other = 0;
        forEachPixel(unlit(sdf(text + " Color 1 1 1 0.5 }")), [&](const Ray&, const osg::Vec3f& color) {
            inside += std::abs(color.x() - 0.75f) < 0.01f ? 1 : 0;
            other += color.x() > 0.0f && std::abs(color.x() - 0.75f) >= 0.01f ? 1 : 0;
        });
        EXPECT_GT(inside, 1000) << text;
        EXPECT_LE(other, 3) << text;
    }
}

TEST_F(Layers, WallThatCoincidesWithAnOpaqueSurfaceIsHidden)
{
    stage.lookAt({1, -4, 6});
    const NodePtr floor = meshBox({0, 0, -0.5f}, {20, 20, 1}, red);
    EXPECT_TRUE(shows(unlit(group({floor, sdf("Box { Size 12 12 1 Position 0 0 0.5 Color 0 0 1 0.5 }")})),
                      [](const Ray&) { return osg::Vec3f(0.5f, 0, 0.5f); }));
}

TEST_F(Layers, RimThickensTowardsTheSilhouette)
{
    EXPECT_TRUE(shows(unlit(sdf("Sphere { Color 1 1 1 0.1 Rim 0.8 }")), [](const Ray& ray) -> MaybeColor {
        const double offset = ray.distanceTo({});
        const double opacity = 0.1 + 0.9 * 0.8 * std::pow(1 - std::sqrt(1 - offset * offset), 3);
        return offset < 0.97 ? grey(1 - (1 - opacity) * (1 - opacity)) : MaybeColor();
    }));
}

TEST_F(Layers, CloudShadowsItselfDriftsAndKeepsItsLookInMotion)
{
    const NodePtr cloud =
        sdf("Sphere { Radius 1.8 Extinction 6 Softness 0.6 Patchiness 0.7 PatchSize 0.6 Drift 0.25 0 0 }");
    stage.stopClock(0.0);
    const Picture still = lit(cloud, {1, 0, 0, 0});
    EXPECT_GT(colorAt(still, {1, 0, 0}).x(), colorAt(still, {-1, 0, 0}).x() + 0.25f);
    stage.stopClock(2.0);
    EXPECT_GT(changedPixels(stage.picture(), still, 20.0f), 500);

    // Jitter, or steps that slide through the noise, would change the picture with any move.
    stage.stopClock(0.0);
    stage.lookAt({0, -8.003, 0});
    EXPECT_LT(changedPixels(stage.picture(), still, 3.0f), 100);
}

TEST_F(Layers, MeshInASoftMediumKeepsItsAntialiasedEdges)
{
    Stage multisampled({200, 150, 4});
    multisampled.lookAt({0, -8, 0});
    const NodePtr mist = group({sdf("Sphere { Radius 2 Extinction 1 Softness 0.5 }"),
                                placed(card(0, -1.5f, 1.0f), osg::Matrixd::rotate(0.3, osg::Y_AXIS))});
    const Picture split = multisampled.draw(mist);
    mist->getOrCreateStateSet()->setMode(GL_SAMPLE_SHADING, osg::StateAttribute::ON);
    EXPECT_EQ(changedPixels(split, multisampled.draw(mist), 6.0f), 0);
}

TEST_F(Layers, TooManyAreRefusedWithARemedy)
{
    std::string many = "Union {";
    for (int i = 0; i < 129; ++i)
        many += " Sphere { Extinction 1 }";
    unlit(sdf(many + " }"));
    EXPECT_THAT(takeWarnings(), testing::ElementsAre(testing::HasSubstr("more than 128 solids")));
}

}
}
