// Shadows, occlusion and reflections between nodes, instances and meshes.

#include <support/EffectTest.h>
#include <support/PathTracer.h>

#include <osgSDF/LitScene>
#include <osgSDF/Query>

#include <osg/Fog>
#include <osg/LOD>
#include <osg/Material>
#include <osg/Program>
#include <osg/ShapeDrawable>
#include <osg/Switch>
#include <osg/io_utils>

#include <sstream>

namespace test {
namespace {

using osgSDF::LitScene;
using Solid = PathTracer::Solid;

const osg::Vec3d toSun(-0.5, -0.3, 0.8);

class LitScenes : public EffectTest
{
protected:
    explicit LitScenes(const RenderPath& path = {1, false}) : EffectTest(path)
    {
        stage.lookAt({2.5, -7.5, 5.0}, {0, 0, 0.3});
        sun->getLight()->setDiffuse({0.7f, 0.7f, 0.7f, 1});
        sun->getLight()->setAmbient({0.3f, 0.3f, 0.3f, 1});
        tracer.toSun = toSun;
        tracer.solids = {{{0, 0, -0.1}, {2.6, 2.2, 0.1}, {0.9, 0.9, 0.9}},
                         {{-0.9, 0.2, 0.9}, {0.7, 0, 0}, {1.0, 0.4, 0.2}},
                         {{0.7, 0.4, 0.4}, {0.4, 0.5, 0.4}, {0.2, 0.6, 1.0}},
                         {{0.2, -1.0, 0.35}, {0.35, 0, 0}, {0.4, 1.0, 0.4}}};
    }

    static std::string textOf(const Solid& solid)
    {
        std::ostringstream text;
        if (solid.halfSize.y() == 0.0)
            text << "Sphere { Radius " << solid.halfSize.x();
        else
            text << "Box { Size " << solid.halfSize * 2.0;
        text << " Position " << solid.center << " Color " << solid.color << " Reflectivity " << solid.reflectivity
             << " } ";
        return text.str();
    }

    static NodePtr meshOf(const Solid& solid)
    {
        const osg::ref_ptr<osg::ShapeDrawable> drawable = new osg::ShapeDrawable(
            solid.halfSize.y() == 0.0 ? static_cast<osg::Shape*>(new osg::Sphere({}, 1.0f)) : new osg::Box({}, 2.0f));
        drawable->setColor(osg::Vec4d(solid.color, 1.0));
        const osg::Vec3d scale = solid.halfSize.y() == 0.0 ? osg::Vec3d(1, 1, 1) * solid.halfSize.x() : solid.halfSize;
        const NodePtr mesh = placed(drawable, osg::Matrixd::scale(scale) * osg::Matrixd::translate(solid.center));
        mesh->getOrCreateStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
        if (solid.reflectivity > 0.0)
            mesh->getStateSet()->addUniform(
                new osg::Uniform("osgSDF_Reflectivity", static_cast<float>(solid.reflectivity)));
        return mesh;
    }

    /** Each solid is a mesh if its bit is set, and otherwise a node. */
    osg::ref_ptr<LitScene> sceneOf(const std::string& settings, unsigned meshes = 0) const
    {
        osg::ref_ptr<LitScene> scene = new LitScene;
        static_cast<osgSDF::RenderSettings&>(*scene) = *nodeOf(settings);
        for (std::size_t i = 0; i < tracer.solids.size(); ++i)
            scene->addChild((meshes >> i & 1) != 0 ? meshOf(tracer.solids[i]) : NodePtr(sdf(textOf(tracer.solids[i]))));
        return scene;
    }

    NodePtr oneNode(const std::string& settings) const
    {
        std::string text = settings + " Union { ";
        for (const Solid& solid : tracer.solids)
            text += textOf(solid);
        return sdf(text + "}");
    }

    Picture draw(const NodePtr& scene) { return lit(scene, osg::Vec4d(toSun, 0.0)); }
    static double error(const Picture& a, const Picture& b) { return meanError(a, b, {}); }

    /** The mean over the pixels that the solids cover, out of 255. */
    double errorFromTracer(const Picture& picture, int bounces = 1)
    {
        double sum = 0.0, count = 0.0;
        forEachPixel(picture, [&](const Ray& ray, const osg::Vec3f& color) {
            if (const MaybeColor expected = tracer.colorAlong(ray.origin, ray.direction, bounces))
                std::tie(sum, count) = std::pair(sum + 255.0 * distance(*expected, color), count + 1.0);
        });
        return sum / count;
    }

    /** Holds nodes, meshes and a mix against one node and the tracer. Each must be far nearer than no effect is. */
    void expectAgreement(const std::string& settings, double ofOneNode, double ofTracer, int bounces = 1)
    {
        const Picture single = draw(oneNode(settings));
        const Picture plain = draw(oneNode("Reflections 0"));
        EXPECT_GT(error(plain, single), 2.0 * ofOneNode);
        EXPECT_GT(errorFromTracer(plain, bounces), 1.3 * ofTracer);
        for (const unsigned meshes : {0b0000u, 0b0101u, 0b1010u, 0b1111u})
        {
            const Picture picture = draw(sceneOf(settings, meshes));
            const double fromOne = error(picture, single), fromTracer = errorFromTracer(picture, bounces);
            std::cout << settings << ", meshes " << meshes << ": " << fromOne << " from one node, and " << fromTracer
                      << " from the tracer\n";
            EXPECT_LT(fromOne, ofOneNode) << meshes;
            EXPECT_LT(fromTracer, ofTracer) << meshes;
        }
    }

    PathTracer tracer;
    /** On the floor, in the large ball's shadow. */
    const osg::Vec3d shadowed{-0.3, 0.4, 0.0};
};

class LitScenesOnEveryPath : public testing::WithParamInterface<RenderPath>, public LitScenes
{
protected:
    LitScenesOnEveryPath() : LitScenes(GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(, LitScenesOnEveryPath, everyRenderPath(), nameOf);

TEST_F(LitScenes, HardShadowsAgreeWithOneNodeAndTheTracer)
{
    tracer.sunDiameter = 0.0;
    expectAgreement("Shadows Hard", 1.0, 1.0);
}

TEST_F(LitScenes, SoftShadowsAgreeWithOneNodeAndTheTracer)
{
    tracer.sunDiameter = 5.0;
    expectAgreement("Shadows Soft", 1.0, 2.5);
}

TEST_F(LitScenes, OcclusionAgreesWithOneNodeAndTheTracer)
{
    tracer.occlusionRadius = 0.8;
    expectAgreement("AmbientOcclusion 0.8", 1.5, 5.0);
}

TEST_F(LitScenes, ReflectionsAgreeWithOneNodeAndTheTracer)
{
    tracer.solids[0].reflectivity = 0.4;
    tracer.solids[1].reflectivity = 0.8;
    tracer.sunDiameter = 0.0;
    expectAgreement("Shadows Hard Reflections 2", 2.0, 2.0, 2);
}

TEST_P(LitScenesOnEveryPath, AllEffectsAgreeWithOneNode)
{
    tracer.solids[1].reflectivity = 0.6;
    const std::string settings = "Shadows Soft AmbientOcclusion 0.4";
    EXPECT_LT(error(draw(sceneOf(settings, 0b0101)), draw(oneNode(settings))), 2.0);
}

TEST_F(LitScenes, HalfResolutionIsNearToFull)
{
    tracer.solids[1].reflectivity = 0.6;
    Stage large({400, 300});
    large.lookAt({2.5, -7.5, 5.0}, {0, 0, 0.3});
    large.camera().setClearColor({0, 0, 0, 1});
    sun->getLight()->setPosition(osg::Vec4d(toSun, 0.0));
    const auto draw = [&](const NodePtr& scene) { return large.draw(group({sun, scene})); };
    const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Soft AmbientOcclusion 0.4", 0b0101);
    const Picture half = draw(scene);
    scene->setResolution(osgSDF::Resolution::Full);
    const double difference = error(half, draw(scene));
    EXPECT_GT(difference, 0.0);
    EXPECT_LT(difference, 2.0);
}

TEST_F(LitScenes, InstancesAreAsSeparateNodes)
{
    const std::string ball = "Sphere { Radius 0.4 Reflectivity 0.3 }";
    tracer.solids.resize(1);
    const std::string settings = "Shadows Soft AmbientOcclusion 0.4";
    const osg::ref_ptr<LitScene> separate = sceneOf(settings, 1), instanced = sceneOf(settings, 1);
    const osg::ref_ptr<osgSDF::SDFNode> balls = sdf(ball);
    instanced->addChild(balls);
    for (int i = 0; i < 5; ++i)
    {
        const osg::Matrixd matrix = osg::Matrixd::scale(osg::Vec3d(1, 1, 1) * (0.7 + 0.15 * i)) *
                                    osg::Matrixd::rotate(i, osg::Z_AXIS) *
                                    osg::Matrixd::translate(1.2 - 0.7 * i, 0.4 - 0.3 * i, 0.3 + 0.35 * i);
        balls->addInstance(matrix);
        separate->addChild(placed(sdf(ball), matrix));
    }
    const Picture expected = draw(separate);
    EXPECT_LT(error(draw(instanced), expected), 0.3);
    instanced->setShadows(osgSDF::Shadows::Off);
    EXPECT_GT(error(draw(instanced), expected), 2.0);
}

TEST_F(LitScenes, PointLightsAndSeveralLightsCastShadows)
{
    const osg::ref_ptr<osg::LightSource> lamp = new osg::LightSource;
    lamp->getLight()->setLightNum(5);
    lamp->getLight()->setPosition({1.0f, -1.5f, 2.2f, 1.0f});
    lamp->getLight()->setDiffuse({0.3f, 0.2f, 0.0f, 1});
    state.setMode(GL_LIGHT5, osg::StateAttribute::ON);
    const Picture expected = draw(group({lamp, oneNode("Shadows Soft")}));
    // GL would light a floor that is a mesh only at its corners.
    for (const unsigned meshes : {0b0000u, 0b1110u})
        EXPECT_LT(error(draw(group({lamp, sceneOf("Shadows Soft", meshes)})), expected), 1.5) << meshes;
}

TEST_F(LitScenes, WorksUnderAnyScaleAndProjection)
{
    const std::string settings = "Shadows Soft AmbientOcclusion 0.4";
    stage.camera().setProjectionMatrixAsOrtho(-3, 3, -2.25, 2.25, 1, 20);
    EXPECT_LT(error(draw(sceneOf(settings, 0b0101)), draw(oneNode(settings))), 1.5);
    stage.setRange(1.0, 20.0);
    const Picture expected = draw(sceneOf(settings, 0b0101));
    const osg::Vec3d far(4e6, -3e6, 2e6);
    stage.setRange(1e3, 2e4);
    stage.lookAt(far + osg::Vec3d(2.5, -7.5, 5.0) * 1e3, far + osg::Vec3d(0, 0, 300));
    const osg::Matrixd matrix = osg::Matrixd::scale(1e3, 1e3, 1e3) * osg::Matrixd::translate(far);
    EXPECT_LT(error(draw(placed(sceneOf(settings, 0b0101), matrix)), expected), 0.3);
}

TEST_F(LitScenes, WhatIsOutOfViewCastsAndWhatIsSwitchedOffDoesNot)
{
    tracer.solids.resize(1);
    const Solid above{toSun * 12.0, {0.6, 0, 0}, {1, 1, 1}};
    for (const NodePtr& caster : {meshOf(above), NodePtr(sdf(textOf(above)))})
    {
        const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Hard", 1);
        const osg::ref_ptr<osg::Switch> toggle = new osg::Switch;
        toggle->addChild(caster);
        scene->addChild(toggle);
        EXPECT_NEAR(colorAt(draw(scene), {}).x(), 0.9 * 0.3, 0.01);
        toggle->setAllChildrenOff();
        EXPECT_GT(colorAt(draw(scene), {}).x(), 0.7);
    }
}

TEST_F(LitScenes, MasksChooseWhatCastsAndReceives)
{
    for (const unsigned meshes : {0b0000u, 0b1111u})
    {
        const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Hard", meshes);
        scene->setCastsShadowTraversalMask(1);
        scene->setReceivesShadowTraversalMask(2);
        const auto floorWith = [&](unsigned floorMask, unsigned ballMask) {
            scene->getChild(0)->setNodeMask(floorMask);
            scene->getChild(1)->setNodeMask(ballMask);
            const Picture picture = draw(scene);
            EXPECT_GT(colorAt(picture, {-0.9, -0.3, 1.3}).x(), 0.7) << "the ball is still drawn";
            return colorAt(picture, shadowed).x();
        };
        EXPECT_LT(floorWith(2, 1), 0.3) << meshes;
        EXPECT_GT(floorWith(1, 1), 0.7) << meshes;
        EXPECT_GT(floorWith(3, 2), 0.7) << meshes;
    }
}

TEST_F(LitScenes, NothingOutsideOneChanges)
{
    const Solid floor = tracer.solids.front();
    tracer.solids.erase(tracer.solids.begin());
    const auto shadeOf = [&](const NodePtr& outside) {
        return colorAt(draw(group({outside, sceneOf("Shadows Hard AmbientOcclusion 1", 0b010)})), shadowed).x();
    };
    const float expected = colorAt(draw(meshOf(floor)), shadowed).x();
    EXPECT_FLOAT_EQ(shadeOf(meshOf(floor)), expected);
    EXPECT_NEAR(shadeOf(sdf(textOf(floor))), expected, 0.005);

    // Nor does another LitScene.
    const osg::ref_ptr<LitScene> other = new LitScene;
    other->setShadows(osgSDF::Shadows::Hard);
    other->addChild(meshOf(floor));
    EXPECT_FLOAT_EQ(shadeOf(other), expected);
}

TEST_F(LitScenes, AMeshWithItsOwnShadersReceives)
{
    const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Hard", 1);
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, "void main() { gl_Position = ftransform(); }"));
    program->addShader(
        new osg::Shader(osg::Shader::FRAGMENT, "void main() { gl_FragColor = vec4(1.0, 0.0, 0.5, 1.0); }"));
    scene->getChild(0)->getOrCreateStateSet()->setAttribute(program);
    const Picture picture = draw(scene);
    const double share = 0.3 / (0.3 + 0.7 * toSun.z() / toSun.length());
    EXPECT_LT(distance(colorAt(picture, shadowed), osg::Vec3d(1, 0, 0.5) * share), 0.01f);
    EXPECT_LT(distance(colorAt(picture, {1.8, -1.5, 0}), {1, 0, 0.5f}), 0.01f);
}

TEST_F(LitScenes, FogIsNotShadowed)
{
    const osg::ref_ptr<osg::Fog> fog = new osg::Fog;
    fog->setDensity(0.1f);
    fog->setColor({0.2f, 0.9f, 0.6f, 1});
    state.setAttributeAndModes(fog);
    const Picture expected = draw(oneNode("Shadows Hard"));
    EXPECT_LT(distance(colorAt(draw(sceneOf("Shadows Hard", 1)), shadowed), colorAt(expected, shadowed)), 0.015f);
}

TEST_F(LitScenes, ShadowsFollowMovesAndEditsInTheSameFrame)
{
    const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Hard", 0b0010);
    const auto isShadowed = [&] { return colorAt(draw(scene), shadowed).x() < 0.3f; };
    EXPECT_TRUE(isShadowed());
    osg::MatrixTransform& ball = *scene->getChild(1)->asTransform()->asMatrixTransform();
    ball.postMult(osg::Matrixd::translate(0, 1.5, 0));
    EXPECT_FALSE(isShadowed());
    osg::Geometry& geometry = *ball.getChild(0)->asGeometry();
    for (osg::Vec3f& vertex : static_cast<osg::Vec3Array&>(*geometry.getVertexArray()))
        vertex.y() -= 1.5f / 0.7f;
    geometry.getVertexArray()->dirty();
    geometry.dirtyGLObjects();
    EXPECT_TRUE(isShadowed());
}

TEST_F(LitScenes, TranslucentCastersPassPartOfTheLight)
{
    tracer.solids.resize(1);
    const float open = colorAt(draw(sceneOf("Shadows Hard")), shadowed).x(), dark = 0.9f * 0.3f;
    const NodePtr mesh = meshOf({{-0.9, 0.2, 0.9}, {0.7, 0, 0}, {1, 1, 1}});
    static_cast<osg::ShapeDrawable*>(mesh->asGroup()->getChild(0))->setColor({1, 1, 1, 0.3f});
    mesh->getStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
    mesh->getStateSet()->setRenderingHint(osg::StateSet::TRANSPARENT_BIN);
    for (const NodePtr& ball : {mesh, NodePtr(sdf("Sphere { Radius 0.7 Position -0.9 0.2 0.9 Color 1 1 1 0.3 }"))})
    {
        const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Soft AmbientOcclusion 0.3");
        scene->addChild(ball);
        EXPECT_NEAR(colorAt(draw(scene), shadowed).x(), dark + (open - dark) * 0.7 * 0.7, 0.01);
    }
}

TEST_F(LitScenes, AnEndlessFloorReceives)
{
    const std::string floor = "MaxDistance 15 Plane { Color 0.9 0.9 0.9 }";
    const std::string ball = textOf(tracer.solids[1]);
    const osg::ref_ptr<LitScene> scene = new LitScene;
    scene->setShadows(osgSDF::Shadows::Hard);
    scene->addChild(sdf(floor));
    scene->addChild(sdf(ball));
    const Picture expected = draw(sdf("Shadows Hard MaxDistance 15 Union { Plane { Color 0.9 0.9 0.9 } " + ball + "}"));
    EXPECT_LT(error(draw(scene), expected), 0.3);
    EXPECT_LT(colorAt(expected, shadowed).x(), 0.3);
}

TEST_F(LitScenes, LightingMayBeTurnedOnBelowIt)
{
    const Picture expected = draw(sceneOf("Shadows Soft"));
    const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Soft");
    scene->getOrCreateStateSet()->setMode(GL_LIGHT0, osg::StateAttribute::OFF);
    for (unsigned i = 0; i < scene->getNumChildren(); ++i)
        scene->getChild(i)->getOrCreateStateSet()->setMode(GL_LIGHT0, osg::StateAttribute::ON);
    EXPECT_LT(error(draw(scene), expected), 0.01);
}

TEST_F(LitScenes, AnLodCastsFromTheChildThatIsDrawn)
{
    const Picture expected = draw(sceneOf("Shadows Hard"));
    const osg::ref_ptr<osg::LOD> lod = new osg::LOD;
    lod->setRangeMode(osg::LOD::PIXEL_SIZE_ON_SCREEN);
    lod->addChild(sceneOf("")->getChild(1), 0, 1e4f);
    lod->addChild(meshOf({{0, 0, 2}, {2, 2, 0.1}, {1, 1, 1}}), 1e4f, 1e9f);
    const osg::ref_ptr<LitScene> scene = sceneOf("Shadows Hard");
    scene->setChild(1, lod);
    EXPECT_LT(error(draw(scene), expected), 0.05);
}

TEST_F(LitScenes, AnOverlayBesideItStaysOnTop)
{
    const NodePtr marker = meshBox({0, 0, -1}, {1, 1, 1}, {0, 1, 0, 1});
    marker->getOrCreateStateSet()->setRenderBinDetails(5, "RenderBin");
    for (const GLenum mode : {GL_DEPTH_TEST, GL_LIGHTING})
        marker->getStateSet()->setMode(mode, osg::StateAttribute::OFF);
    EXPECT_LT(distance(colorAt(draw(group({marker, sceneOf("Shadows Hard")})), {0, 0, -1}), {0, 1, 0}), 0.01f);
}

TEST_F(LitScenes, TheBackgroundShowsWithNoChildInView)
{
    const osg::ref_ptr<LitScene> scene = sceneOf("Environment Sky");
    scene->setBackground(true);
    stage.lookAt({0, -20, 0}, {0, -30, 10});
    EXPECT_GT(colorAt(draw(scene), {0, -30, 10}).z(), 0.4f);
}

TEST_F(LitScenes, ItsMaxDistanceEndsAnEndlessNode)
{
    const osg::ref_ptr<LitScene> scene = new LitScene;
    scene->setMaxDistance(10.0);
    scene->addChild(sdf("Plane { }"));
    EXPECT_LT(error(draw(scene), draw(sdf("MaxDistance 10 Plane { }"))), 0.01);
}

TEST_F(LitScenes, ItsMeshCopyIsAPlainGroup)
{
    EXPECT_STREQ(osgSDF::tessellateScene(*sceneOf("Shadows Hard", 0b1111)).scene->className(), "Group");
}

}
}
