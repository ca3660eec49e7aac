// GL contexts: their programs and objects, profiles and versions, and the state that a draw leaves.

#include <support/TwinTest.h>

#include <osgSDF/LitScene>
#include <osgSDF/Query>
#include <osgSDF/Shading>
#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osg/Material>
#include <osg/Texture2D>

#include <gmock/gmock.h>

namespace test {
namespace {

using osgSDF::SDFNode;
using testing::HasSubstr;
using Contexts = TwinTest;

/** Calls a function while the frame is drawn, in the given bin. */
NodePtr duringDraw(int bin, std::function<void(osg::State&)> call)
{
    struct Caller : osg::Drawable
    {
        void drawImplementation(osg::RenderInfo& info) const override { call(*info.getState()); }
        std::function<void(osg::State&)> call;
    };
    const osg::ref_ptr<Caller> caller = new Caller;
    caller->call = std::move(call);
    caller->setUseDisplayList(false);
    caller->setCullingActive(false);
    caller->getOrCreateStateSet()->setRenderBinDetails(bin, "RenderBin");
    return caller;
}

/** A large tree, instances and a small shape: between them they use every kind of GL object. */
NodePtr oneOfEachKind()
{
    std::string beads;
    for (int i = 0; i < 20; ++i)
        beads += "Sphere { Radius 0.3 Position " + std::to_string(i % 5 - 2) + "e-1 0 " +
                 std::to_string(3 * (i / 5) - 4) + "e-1 }";
    const osg::ref_ptr<SDFNode> instanced = nodeOf("Sphere { Radius 0.4 Color 1 0 0 }");
    instanced->addInstance(osg::Matrixd::translate(1.2, 0, 0));
    return group(
        {nodeOf("Union { Blend 0.1 " + beads + "}"), instanced, nodeOf("Sphere { Radius 0.5 Position -1.2 0 0 }")});
}

/** It uses the passes over several nodes, and those of metals and glass. */
NodePtr litScene()
{
    const osg::ref_ptr<osgSDF::LitScene> scene = new osgSDF::LitScene;
    scene->setShadows(osgSDF::Shadows::Soft);
    scene->setAmbientOcclusion(0.3);
    for (const char* block :
         {"Box { Size 3 0.2 2 Position 0 1 0 }", "Sphere { Radius 0.4 Position -0.8 0 0 Metallic 1 Roughness 0.1 }",
          "Sphere { Radius 0.3 Position 0 0 0.6 Transmission 1 }",
          "Sphere { Radius 0.4 Position 0.6 0 -0.4 Color 1 0 0 0.5 }",
          "Sphere { Radius 0.4 Position 0.9 0 -0.4 Color 0 1 0 0.5 }"})
        scene->addChild(nodeOf(block));
    return scene;
}

int countBuffers(Stage& stage)
{
    int count = 0;
    for (GLuint name = 1; name < 100; ++name)
        count += stage.objects().gl().glIsBuffer(name);
    return count;
}

TEST_F(Contexts, EditingNumbersCompilesNothing)
{
    const osg::ref_ptr<osgSDF::Union> tree = new osgSDF::Union;
    const osg::ref_ptr<osgSDF::Sphere> ball = new osgSDF::Sphere;
    tree->addChild(ball);
    tree->addChild(shape);
    const Picture first = stage.draw(new SDFNode(tree));
    Random random(1);
    for (int frame = 0; frame < 20; ++frame)
    {
        ball->setRadius(random.between(0.1, 1.0));
        ball->setPosition(random.vector(-1, 1));
        ball->setRotation(random.vector(-90, 90));
        ball->setScale(random.vector(0.5, 2));
        frame % 2 ? ball->removeColor() : ball->setColor(random.color());
        tree->setBlend(frame % 3 * 0.1);
        EXPECT_GT(compare(stage.picture(), first).inAny, 0);
    }
    EXPECT_EQ(stage.objects().programCount(), 1u);
}

TEST_F(Contexts, ThousandNodesOfOneStructureShareOneProgram)
{
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    Random random(2);
    for (int i = 0; i < 1000; ++i)
    {
        const ShapePtr own = car();
        own->setScale(random.between(0.2, 0.4));
        own->setPosition(random.vector(-1.5, 1.5));
        scene->addChild(new SDFNode(own));
    }
    EXPECT_GT(stage.draw(scene).coveredCount(), 5000);
    EXPECT_EQ(stage.objects().programCount(), 1u);
}

TEST_F(Contexts, FailedShaderIsReportedOnceByName)
{
    const NodePtr broken = node();
    broken->setName("gearbox");
    broken->getOrCreateStateSet()->setAttribute(new osgSDF::Shading("\n\nthis is not GLSL"));
    EXPECT_EQ(stage.draw(broken).coveredCount(), 0);
    EXPECT_THAT(takeWarnings(),
                testing::AllOf(testing::Contains(HasSubstr("\"gearbox\" is not drawn: its shader failed")).Times(1),
                               testing::Contains(HasSubstr("Shading:3"))));
    stage.frame();
    EXPECT_EQ(takeLog(), "");
    EXPECT_TRUE(matchesTwin());
}

TEST_F(Contexts, HostsShadingWritesSeveralTargets)
{
    const osg::ref_ptr<osg::Camera> pass = new osg::Camera;
    pass->setRenderOrder(osg::Camera::PRE_RENDER);
    pass->setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    pass->setViewport(0, 0, 200, 150);
    pass->setClearColor({});
    pass->addChild(nodeOf("Sphere { Color 0.25 0.5 0.75 }"));
    pass->getOrCreateStateSet()->addUniform(new osg::Uniform("gain", 2.0f));
    pass->getOrCreateStateSet()->setAttribute(new osgSDF::Shading(R"(
        uniform float gain;
        layout(location = 0) out vec4 position;
        layout(location = 1) out vec4 normal;
        layout(location = 2) out vec4 color;
        void osgSDF_shade(osgSDF_Hit hit)
        {
            position = vec4(hit.position, 1.0);
            normal = vec4(hit.normal, 1.0);
            color = gain * hit.diffuse;
        })"));
    std::array<osg::ref_ptr<osg::Image>, 3> targets;
    for (int i = 0; i < 3; ++i)
    {
        targets[i] = new osg::Image;
        targets[i]->allocateImage(200, 150, 1, GL_RGBA, GL_FLOAT);
        targets[i]->setInternalTextureFormat(GL_RGBA32F);
        pass->attach(static_cast<osg::Camera::BufferComponent>(osg::Camera::COLOR_BUFFER0 + i), targets[i]);
    }
    stage.lookAt({0, -5, 0});
    stage.draw(pass);
    for (const unsigned x : {70u, 100u, 140u})
    {
        const osg::Vec4f fromCenter = targets[0]->getColor(x, 90u) + osg::Vec4f(0, 0, 5, 0);
        EXPECT_NEAR(fromCenter.length2(), 2.0f, 2e-3f);
        EXPECT_LT((targets[1]->getColor(x, 90u) - fromCenter).length(), 2e-3f);
        EXPECT_EQ(targets[2]->getColor(x, 90u), osg::Vec4f(0.5f, 1.0f, 1.5f, 2.0f));
    }
}

TEST_F(Contexts, CoreProfileDrawsTheSamePictureWithNoErrorOfOurs)
{
    Stage core({200, 150, 1, true});
    core.setRange(1.0, 20.0);
    // Debian's OSG raises errors of its own in a core context, as on entering the transparent bin. So only those
    // between these two calls count.
    GLenum error = GL_NO_ERROR;
    const NodePtr scene = group({oneOfEachKind(), litScene()});
    const NodePtr watched = group({duringDraw(-1, [](osg::State&) { glGetError(); }), scene,
                                   duringDraw(1, [&](osg::State&) { error |= glGetError(); })});
    core.window().getState()->setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
    EXPECT_TRUE(agrees(compare(core.draw(watched), stage.draw(scene), {1.0f}), 0.0));

    const osg::Vec4f diffuse(0.2f, 0.9f, 0.4f, 1);
    const osg::ref_ptr<osg::Material> material = new osg::Material;
    material->setDiffuse(osg::Material::FRONT, diffuse);
    material->setAmbient(osg::Material::FRONT, diffuse);
    stage.camera().getOrCreateStateSet()->setAttribute(material);
    stage.viewer().getLight()->setPosition({2, 1, -3, 1});
    osg::StateSet& uniforms = *core.camera().getOrCreateStateSet();
    uniforms.addUniform(new osg::Uniform("osgSDF_LightPosition", osg::Vec4f(2, 1, -3, 1)));
    uniforms.addUniform(new osg::Uniform("osgSDF_MaterialDiffuse", diffuse));
    uniforms.addUniform(new osg::Uniform("osgSDF_MaterialAmbient", diffuse));
    EXPECT_TRUE(agrees(compare(core.draw(watched), stage.draw(scene), {1.0f}), 0.0));

    uniforms.clear();
    uniforms.addUniform(new osg::Uniform("osg_LightSource[0].enabled", false));
    uniforms.addUniform(new osg::Uniform("osg_LightSource[0].position", osg::Vec4f(0, 1, 0, 0)));
    uniforms.addUniform(new osg::Uniform("osg_LightSource[1].position", osg::Vec4f(2, 1, -3, 1)));
    uniforms.addUniform(new osg::Uniform("osg_LightModel.ambient", osg::Vec4f(0.1f, 0.1f, 0.1f, 1)));
    uniforms.addUniform(new osg::Uniform("osg_FrontMaterial.diffuse", diffuse));
    uniforms.addUniform(new osg::Uniform("osg_FrontMaterial.ambient", diffuse));
    uniforms.setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
    EXPECT_TRUE(agrees(compare(core.draw(oneOfEachKind()), stage.draw(oneOfEachKind()), {1.0f}), 0.0));
    EXPECT_EQ(error, GLenum(GL_NO_ERROR));
    EXPECT_THAT(takeLog(), testing::Not(HasSubstr("osgSDF")));
}

TEST_F(Contexts, CapabilitiesAreReadInEitherProfileWithNoError)
{
    for (const bool isCore : {true, false})
    {
        Stage fresh({200, 150, 1, isCore});
        fresh.window().makeCurrent();
        glGetError();
        const osgSDF::Capabilities capabilities(*fresh.window().getState());
        EXPECT_EQ(glGetError(), GLenum(GL_NO_ERROR)) << isCore;
        EXPECT_TRUE(capabilities.isSupported) << isCore;
        EXPECT_NE(capabilities.hasSampleShading, isOnMinimumLimits()) << isCore;
        EXPECT_TRUE(capabilities.getIndexedInteger64 && capabilities.getAttachmentParameter) << isCore;
        EXPECT_EQ(capabilities.hasFixedFunction, !isCore);
    }
    EXPECT_THAT(takeLog(), testing::Not(HasSubstr("osgSDF")));
}

TEST_F(Contexts, OldestVersionDrawsTheSameAndAnOlderOneSaysWhyNot)
{
    const NodePtr scene = oneOfEachKind();
    const auto drawAs = [&](float version) {
        Stage old;
        old.setRange(1.0, 20.0);
        float& reported = old.window().getState()->get<osg::GLExtensions>()->glVersion;
        std::swap(reported, version);
        old.draw(scene);
        Picture picture = old.picture();
        // OSG keeps its GLExtensions for the next context with the same id.
        reported = version;
        return picture;
    };
    EXPECT_TRUE(agrees(compare(drawAs(3.3f), stage.draw(scene), {1.0f}), 0.0));
    EXPECT_EQ(drawAs(2.1f).coveredCount(), 0);
    EXPECT_THAT(takeWarnings(), testing::ElementsAre(HasSubstr("it needs OpenGL 3.3")));
}

TEST_F(Contexts, SeveralSharedOrNotAndMadeAgain)
{
    const NodePtr scene = oneOfEachKind();
    const Picture expected = stage.draw(scene);
    const int buffers = countBuffers(stage);
    for (const bool isShared : {false, true, false, true})
    {
        {
            Stage other({200, 150, 1, false, isShared ? &stage.window() : nullptr});
            other.setRange(1.0, 20.0);
            EXPECT_TRUE(agrees(compare(other.draw(scene), expected), 0.0)) << isShared;
            EXPECT_TRUE(agrees(compare(stage.picture(), expected), 0.0)) << isShared;
        }
        EXPECT_TRUE(agrees(compare(stage.picture(), expected), 0.0)) << isShared;
        EXPECT_EQ(countBuffers(stage), buffers) << isShared;
    }
}

TEST_F(Contexts, ReleasingOrDeletingNodesFreesTheirObjects)
{
    NodePtr scene = oneOfEachKind();
    const Picture expected = stage.draw(scene);
    // One more is the context's own, for its vertex array.
    EXPECT_EQ(countBuffers(stage), (stage.objects().capabilities().hasSmallBuffers ? 0 : 3) + 1);
    scene->releaseGLObjects();
    stage.draw(new osg::Group);
    EXPECT_EQ(countBuffers(stage), 1);
    EXPECT_EQ(stage.objects().programCount(), 0u);

    EXPECT_TRUE(agrees(compare(stage.draw(scene), expected), 0.0));
    scene = nullptr;
    stage.draw(new osg::Group);
    stage.frame();
    stage.frame();
    EXPECT_EQ(countBuffers(stage), 1);
}

TEST_F(Contexts, ArraysOfAnEarlierMeshDoNotStayBound)
{
    const auto node = nodeOf("Sphere { }");
    stage.draw(osgSDF::Query(*node).tessellate().geometry);
    ASSERT_TRUE(glIsEnabled(GL_VERTEX_ARRAY));
    stage.draw(node);
    EXPECT_FALSE(glIsEnabled(GL_VERTEX_ARRAY));
}

TEST_F(Contexts, HostsGlStateIsLeftAsItWas)
{
    Stage multisampled({400, 300, 4});
    const osgSDF::Capabilities capabilities = multisampled.objects().capabilities();
    const auto glState = [&](osg::State& state) {
        std::vector<GLint> values;
        for (const GLenum name : std::initializer_list<GLenum>{GL_CURRENT_PROGRAM,
                                                               GL_VERTEX_ARRAY_BINDING,
                                                               GL_ACTIVE_TEXTURE,
                                                               GL_DEPTH_WRITEMASK,
                                                               GL_COLOR_WRITEMASK,
                                                               GL_VIEWPORT,
                                                               GL_SCISSOR_TEST,
                                                               GL_SCISSOR_BOX,
                                                               GL_CULL_FACE,
                                                               GL_POLYGON_MODE,
                                                               GL_DEPTH_CLAMP,
                                                               GL_BLEND,
                                                               GL_BLEND_SRC,
                                                               GL_DEPTH_TEST,
                                                               GL_DEPTH_FUNC,
                                                               GL_DEPTH_RANGE,
                                                               GL_BLEND_EQUATION,
                                                               GL_READ_FRAMEBUFFER_BINDING,
                                                               GL_DRAW_FRAMEBUFFER_BINDING,
                                                               GL_TEXTURE_BUFFER,
                                                               GL_SHADER_STORAGE_BUFFER_BINDING})
        {
            values.resize(values.size() + 4);
            glGetIntegerv(name, &values[values.size() - 4]);
        }
        const osg::GLExtensions& extensions = *state.get<osg::GLExtensions>();
        for (unsigned i = 0; i < 48; ++i)
        {
            extensions.glActiveTexture(GL_TEXTURE0 + i);
            for (const GLenum binding : {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_BUFFER, GL_TEXTURE_BINDING_3D,
                                         GL_TEXTURE_BINDING_2D_MULTISAMPLE})
                glGetIntegerv(binding, &values.emplace_back());
            GLint64 storage = 0;
            capabilities.getIndexedInteger64(GL_SHADER_STORAGE_BUFFER_BINDING, i % 8, &storage);
            values.push_back(static_cast<GLint>(storage));
        }
        extensions.glActiveTexture(GL_TEXTURE0 + state.getActiveTextureUnit());
        return values;
    };
    const NodePtr lit = litScene();
    lit->asGroup()->addChild(osgSDF::Query(*nodeOf("Sphere { Radius 0.2 Position 0 0 -1 }")).tessellate().geometry);
    std::vector<GLint> before;
    std::vector<GLint> after;
    multisampled.draw(
        group({duringDraw(-1, [&](osg::State& state) { before = glState(state); }), oneOfEachKind(), lit,
               nodeOf("Assembly { Box { Texture 1 1 1 0 0 1 } Sphere { Extinction 1 Softness 0.2 Patchiness 0.5 } }"),
               duringDraw(11, [&](osg::State& state) { after = glState(state); })}));
    EXPECT_FALSE(before.empty());
    EXPECT_EQ(after, before);
}

}
}
