// What differs between drivers, profiles and platforms. These also run under tests/minimum/run.

#include <support/EffectTest.h>
#include <support/Meshes.h>

#include <osgSDF/SensorNode>
#include <osgSDF/Shading>

#include <OpenThreads/Thread>
#include <osgShadow/ShadowMap>
#include <osgShadow/ShadowedScene>

#include <gmock/gmock.h>

namespace test {
namespace {

using namespace osgSDF;

template <class Function>
osg::ref_ptr<osg::Image> imageOf(int width, int height, Function colorAt)
{
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(width, height, 1, GL_RGB, GL_FLOAT);
    for (int i = 0; i < width * height; ++i)
    {
        const int x = i % width, y = i / width;
        image->setColor({colorAt((x + 0.5) / width, (y + 0.5) / height), 1.0f}, x, y);
    }
    return image;
}

std::string beads(int count)
{
    std::string text = "Union { ";
    for (int i = 0; i < count; ++i)
        text += "Sphere { Radius 0.3 Position 0 " + std::to_string(i) + "e-2 0 } ";
    return text + "}";
}

using Drivers = EffectTest;

TEST_F(Drivers, EightImagesAndEightTexturesDrawInOneNodeAsInEight)
{
    const osg::ref_ptr<Union> all = new Union;
    const osg::ref_ptr<osg::Group> apart = new osg::Group;
    for (int i = 0; i < 8; ++i)
    {
        const osg::ref_ptr<HeightField> tile = new HeightField;
        tile->setSize({0.8, 0.8, 0.4});
        tile->setPosition({i % 4 - 1.5, i < 4 ? -0.5 : 0.5, 0.0});
        tile->setImage(
            imageOf(9 + i, 7, [&](double u, double v) { return grey(0.5 + 0.4 * std::sin(i + 3 * u + v * i)); }));
        tile->setTexture(imageOf(32 << i % 2, 32, [&](double u, double /*v*/) {
            return osg::Vec3f(osg::Vec3d(i / 8.0, 0.5 + 0.4 * std::sin(2 * osg::PI * u), 1.0 - i / 8.0));
        }));
        all->addChild(tile);
        apart->addChild(new SDFNode(tile));
    }
    EXPECT_TRUE(lookAlike(new SDFNode(all), apart));
}

TEST_F(Drivers, ImagesOfDataAreNeverRescaled)
{
    // As OSG_MAX_TEXTURE_SIZE does.
    const GLint largest = std::exchange(stage.window().getState()->get<osg::GLExtensions>()->maxTextureSize, 256);
    const auto hillOf = [](int width) {
        const osg::ref_ptr<HeightField> hill = new HeightField;
        hill->setSize({3, 2, 1});
        hill->setImage(imageOf(width, 4, [](double u, double /*v*/) { return grey(u * (1.0 - u) * 4.0); }));
        return NodePtr(new SDFNode(hill));
    };
    EXPECT_TRUE(lookAlike(hillOf(3000), hillOf(200)));
    const ShapePtr sculpt = parse("Sculpt { VoxelSize 0.05 Sphere { } }");
    const NodePtr node = new SDFNode(sculpt);
    EXPECT_TRUE(lookAlike(node, nodeOf("Sphere { }")));
    sculpt->asOperator()->getChild(0)->setScale(1.2);
    EXPECT_TRUE(lookAlike(node, nodeOf("Sphere { Radius 1.2 }")));
    stage.window().getState()->get<osg::GLExtensions>()->maxTextureSize = largest;
}

TEST_F(Drivers, TheLastOfManyInstancesAndLeavesAreDrawn)
{
    const osg::ref_ptr<SDFNode> crowd = nodeOf("Sphere { }");
    const osg::ref_ptr<Union> heap = new Union;
    for (int i = 0; i < 20000; ++i)
    {
        const osg::Vec3d hidden(i % 200 * 0.02, 40.0, i * 1e-4 - 30.0);
        crowd->addInstance(osg::Matrixd::scale(1e-3, 1e-3, 1e-3) * osg::Matrixd::translate(hidden));
        heap->addChild(new Sphere(1e-3));
        heap->getChild(i)->setPosition(Random(i).vector(-0.5, 0.5));
    }
    crowd->addInstance(osg::Matrixd());
    heap->addChild(new Sphere);
    EXPECT_TRUE(lookAlike(crowd, nodeOf("Sphere { }")));
    EXPECT_TRUE(lookAlike(new SDFNode(heap), nodeOf("Sphere { }")));
}

TEST_F(Drivers, AMeshHidesTheTranslucentWallsBehindIt)
{
    const NodePtr wall = meshBox({0, 0, 0}, {2, 2, 2});
    EXPECT_EQ(changedPixels(unlit(group({wall, nodeOf("Sphere { Radius 0.9 Color 1 0 0 0.5 }")})), unlit(wall)), 0);
}

TEST_F(Drivers, ColoursOverOneStayWhiteWithMultisampling)
{
    const osg::ref_ptr<osgShadow::ShadowMap> technique = new osgShadow::ShadowMap;
    technique->setAmbientBias({0.7f, 0.5f});
    const osg::ref_ptr<osgShadow::ShadowedScene> scene = new osgShadow::ShadowedScene(technique);
    sun->getLight()->setPosition({0.5f, -0.8f, 0.4f, 0.0f});
    scene->addChild(sun);
    scene->addChild(nodeOf("Sphere { Radius 1.4 }"));
    Stage smooth({200, 150, 4});
    smooth.draw(scene);
    EXPECT_GT(smooth.picture().color(100, 75).x(), 250.0f);
}

// These come after the last, as OSG keeps a context's extensions for the next with its id.
TEST_F(Drivers, ACoreProfileDrawsTexturesAndPatchyClouds)
{
    const osg::ref_ptr<SDFNode> tiled = nodeOf("Box { Position 1 0 0 TextureSize 0.2 }");
    tiled->getShape()->setTexture(
        imageOf(64, 64, [](double u, double v) { return osg::Vec3f(osg::Vec3d(u, v, 0.5)); }));
    const NodePtr scene =
        group({tiled, nodeOf("Sphere { Position -1 0 0 Extinction 4 Patchiness 0.7 PatchSize 0.3 }")});
    Stage usual, core({200, 150, 1, true});
    // Debian's OSG raises errors of its own in a core context.
    core.window().getState()->setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
    const Picture expected = usual.draw(scene);
    EXPECT_EQ(changedPixels(core.draw(scene), expected, 2.0f), 0);
    EXPECT_GT(changedPixels(usual.draw(tiled), expected), 2000);
    EXPECT_THAT(takeLog(), testing::Not(testing::HasSubstr("osgSDF")));
}

TEST_F(Drivers, ASensorIsBlockedInACoreProfile)
{
    const NodePtr wall = nodeOf("Box { Size 0.1 3 3 Position 0.3 0 0 }");
    const osg::ref_ptr<SensorNode> sensor = new SensorNode(parse("Sphere { Radius 1.2 Color 0 1 0 }"));
    const NodePtr scene = group({sensor, nodeOf("Box { Size 4 4 0.1 Position 0 0 -0.5 }"), wall});
    Stage usual, core({200, 150, 1, true});
    core.window().getState()->setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
    sensor->setOccluders(nodeOf("Sphere { Position 9 0 0 }").get());
    const Picture open = usual.draw(scene);
    sensor->setOccluders(wall.get());
    const Picture blocked = usual.draw(scene);
    EXPECT_GT(changedPixels(open, blocked), 1000);
    EXPECT_LT(changedPixels(core.draw(scene), blocked), 20);
    EXPECT_THAT(takeLog(), testing::Not(testing::HasSubstr("osgSDF")));
}

TEST_F(Drivers, TheHostKeepsEachOfItsTextureUnits)
{
    state.setAttribute(new Shading(R"(out vec4 color;
        uniform sampler2D hosts;
        void osgSDF_shade(osgSDF_Hit hit) { color = vec4(hit.diffuse.r, texture(hosts, vec2(0.5)).gb, 1.0); })"));
    const osg::ref_ptr<HeightField> hill = new HeightField;
    hill->setSize({2, 2, 1});
    hill->setImage(imageOf(4, 4, [](double /*u*/, double /*v*/) { return grey(0.5); }));
    hill->setTexture(imageOf(4, 4, [](double /*u*/, double /*v*/) { return grey(0.2); }));
    const NodePtr node = new SDFNode(hill);
    const osg::ref_ptr<osg::Texture2D> texture =
        new osg::Texture2D(imageOf(4, 4, [](double /*u*/, double /*v*/) { return osg::Vec3f(0.0f, 0.6f, 0.8f); }));
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    for (int unit = 0; unit < 48; ++unit)
    {
        const NodePtr parent = group({node});
        parent->getOrCreateStateSet()->setTextureAttribute(unit, texture);
        parent->getOrCreateStateSet()->addUniform(new osg::Uniform("hosts", unit));
        EXPECT_LT(distance(colorAt(unlit(parent), {}), {0.2f, 0.6f, 0.8f}), 0.01f) << unit;
    }
}

TEST_F(Drivers, AShadingMayUseWordsThatLaterGlslReserves)
{
    state.setAttribute(new Shading(R"(out vec4 color;
        void osgSDF_shade(osgSDF_Hit hit) { float sample = 0.5, buffer = 1.0; color = vec4(sample, buffer, 0.0, 1.0); })"));
    EXPECT_LT(distance(colorAt(unlit(nodeOf(beads(13))), {}), {0.5f, 1.0f, 0.0f}), 0.01f);
}

TEST_F(Drivers, AShadingHasDerivativesAtOutlines)
{
    // On a face that is parallel to the screen, each pixel is as wide and as high as the next.
    state.setAttribute(new Shading(R"(out vec4 color;
        void osgSDF_shade(osgSDF_Hit hit) { color = vec4(dFdx(hit.position.x), dFdy(hit.position.y), 0.0, 1.0) * 25.0; })"));
    stage.lookAt({0, -6, 0});
    const Picture picture = unlit(nodeOf("Cylinder { Radius 1.2 Height 1 Rotation 90 0 0 }"));
    const auto pixel = static_cast<float>(2 * 5.5 * std::tan(osg::DegreesToRadians(15.0)) / 150);
    ASSERT_GT(picture.coveredCount(), 10000);
    for (int i = 0; i < 200 * 150; ++i)
        if (picture.isCovered(i % 200, i / 200))
        {
            ASSERT_LT(distance(picture.color(i % 200, i / 200) / 255.0f, osg::Vec3f(25, 25, 0) * pixel), 0.05f) << i;
        }
}

TEST_F(Drivers, ALongExpressionCompilesOnAThreadWithASmallStack)
{
    struct Thread : OpenThreads::Thread
    {
        void run() override
        {
            std::string sum = "length(p) - 1.95";
            for (int i = 0; i < 950; ++i)
                sum += " + 0.001";
            distance = queryOf(parse("Glsl { Distance \"" + sum + "\" }")).getDistance({3, 0, 0});
        }
        double distance = 0.0;
    } thread;
    thread.setStackSize(std::size_t(512) << 10);
    thread.start();
    thread.join();
    EXPECT_NEAR(thread.distance, 2.0, 1e-3);
}

}
}
