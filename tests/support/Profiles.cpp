#include "Profiles.h"

#include "Log.h"

#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osg/ClampColor>
#include <osg/ClipNode>
#include <osg/LightModel>
#include <osg/LightSource>
#include <osg/TexGenNode>
#include <osgShadow/ShadowedScene>
#include <osgViewer/Renderer>

#include <sstream>

namespace test {
namespace {

/** To this, a node that sets fixed-function state is a plain group. */
struct CullVisitor : osgUtil::CullVisitor
{
    using osgUtil::CullVisitor::apply;
    void apply(osg::LightSource& node) override { apply(static_cast<osg::Group&>(node)); }
    void apply(osg::ClipNode& node) override { apply(static_cast<osg::Group&>(node)); }
    void apply(osg::TexGenNode& node) override { apply(static_cast<osg::Group&>(node)); }
    void apply(osg::Group& node) override
    {
        if (dynamic_cast<osgShadow::ShadowedScene*>(&node))
            return node.osg::Group::traverse(*this);
        osgUtil::CullVisitor::apply(node);
    }
};

void overrideFixedFunction(osg::StateSet& state)
{
    using osg::StateAttribute;
    const osg::ref_ptr<osg::Program> program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, R"(#version 330
        layout(location = 0) in vec4 position;
        uniform mat4 osg_ModelViewProjectionMatrix;
        void main() { gl_Position = osg_ModelViewProjectionMatrix * position; })"));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, R"(#version 330
        out vec4 color;
        void main() { color = vec4(0.3, 0.7, 0.5, 1.0); })"));
    const osg::ref_ptr<osg::LightModel> model = new osg::LightModel;
    model->setAmbientIntensity({0.1f, 0.1f, 0.1f, 1.0f});
    state.setAttribute(program, StateAttribute::OVERRIDE);
    state.setAttribute(model, StateAttribute::OVERRIDE);
    state.setAttribute(new osg::ClampColor(GL_TRUE, GL_FIXED_ONLY, GL_FIXED_ONLY), StateAttribute::OVERRIDE);
    state.setMode(GL_LIGHTING, StateAttribute::ON | StateAttribute::OVERRIDE);
    for (const GLenum mode : {GL_FOG, GL_ALPHA_TEST, GL_POLYGON_STIPPLE})
        state.setMode(mode, StateAttribute::OVERRIDE);
    for (GLenum i = 0; i < 8; ++i)
    {
        state.setMode(GL_LIGHT0 + i, (i == 0 ? StateAttribute::ON : StateAttribute::OFF) | StateAttribute::OVERRIDE);
        state.setMode(GL_CLIP_PLANE0 + i, StateAttribute::OVERRIDE);
        state.setTextureMode(i / 4, GL_TEXTURE_GEN_S + i % 4, StateAttribute::OVERRIDE);
    }
}

std::unique_ptr<Stage> newStage(const Stage::Settings& settings)
{
    osg::DisplaySettings& display = *osg::DisplaySettings::instance();
    const osg::DisplaySettings::VertexBufferHint hint = display.getVertexBufferHint();
    display.setVertexBufferHint(osg::DisplaySettings::VERTEX_ARRAY_OBJECT);
    auto stage = std::make_unique<Stage>(settings);
    display.setVertexBufferHint(hint);
    osg::State& state = *stage->window().getState();
    state.setUseModelViewAndProjectionUniforms(true);
    state.setUseVertexAttributeAliasing(true);
    // Debian's OSG raises errors of its own in a core context.
    state.setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
    for (const unsigned i : {0u, 1u})
        dynamic_cast<osgViewer::Renderer&>(*stage->camera().getRenderer())
            .getSceneView(i)
            ->setCullVisitor(new CullVisitor);
    const osg::Vec4f light(0.5f, 0.6f, 0.6f, 0.0f);
    stage->viewer().getLight()->setPosition(light);
    stage->camera().getOrCreateStateSet()->addUniform(new osg::Uniform("osgSDF_LightPosition", light));
    overrideFixedFunction(*stage->camera().getStateSet());
    return stage;
}

std::pair<Picture, std::string> redraw(Stage& original, bool isCore)
{
    const osg::GraphicsContext::Traits& traits = *original.window().getTraits();
    const int samples = original.window().samples();
    // These stay, as OSG would keep a context's extensions for the next with its id.
    static auto& stages = *new std::map<std::tuple<int, int, int, bool>, std::unique_ptr<Stage>>;
    std::unique_ptr<Stage>& stage = stages[{traits.width, traits.height, samples, isCore}];
    if (!stage)
        stage = newStage({traits.width, traits.height, samples, isCore});

    osg::Camera &from = original.camera(), &to = stage->camera();
    to.setCullSettings(from);
    to.setViewMatrix(from.getViewMatrix());
    to.setProjectionMatrix(from.getProjectionMatrix());
    to.setClearColor(from.getClearColor());
    to.setClearDepth(from.getClearDepth());
    stage->objects().overrides = original.objects().overrides;
    stage->objects().overrides.onDrawCall = nullptr;
    const osg::ref_ptr<osg::Group> scene = group({original.viewer().getSceneData()});
    scene->setStateSet(from.getStateSet());
    stage->show(scene);
    // There is no update traversal, which would move the scene on.
    stage->window().makeCurrent();
    stage->viewer().advance(original.viewer().getFrameStamp()->getSimulationTime());
    stage->viewer().renderingTraversals();
    const Picture picture = stage->lastFrame();
    stage->show(new osg::Node);

    std::string messages;
    for (const std::string& message : takeWarnings())
        messages += message.find("osgSDF") == std::string::npos ? "" : message;
    return {picture, messages};
}

}

void compareProfiles(Stage& stage)
{
    const std::vector<std::string> earlier = takeWarnings();
    const auto [expected, expectedMessages] = redraw(stage, false);
    const auto [picture, messages] = redraw(stage, true);
    for (const std::string& message : earlier)
        osg::notify(osg::WARN) << message << std::flush;
    stage.window().makeCurrent();

    const int changed = changedPixels(picture, expected);
    const Difference difference = compare(picture, expected);
    if (std::max(changed, difference.inAny) * 1000 <= picture.width() * picture.height() &&
        messages == expectedMessages)
        return;
    std::ostringstream text;
    text << "In a core profile, " << changed << " pixels change colour, and " << difference << ". " << messages;
    throw std::runtime_error(text.str());
}

}
