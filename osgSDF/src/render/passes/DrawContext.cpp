#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/passes/DrawContext.h>

#include <osgSDF/src/render/passes/Environment.h>

namespace osgSDF {

DrawContext::DrawContext(osg::State& osgState, ContextObjects& contextObjects, const HostState& hostState)
    : state(osgState), objects(contextObjects), host(hostState)
{
    // Unless a pass has a target of its own, texels are the window's pixels.
    const auto [x, y, width, height] = host.projection.viewport;
    const osg::Vec2d scale(0.5 * width, (host.projection.isUpsideDown ? -0.5 : 0.5) * height);
    const osg::Vec2d center(x + 0.5 * width, y + 0.5 * height);
    SceneUniforms& scene = binder.scene;
    scene.texelFromNdc = osg::Vec4d(scale.x(), scale.y(), center.x(), center.y());
    scene.ndcFromTexel = osg::Vec4d(1.0 / scale.x(), 1.0 / scale.y(), -center.x() / scale.x(), -center.y() / scale.y());
    scene.lastTexel = osg::Vec2d(x + width - 1, y + height - 1);
    scene.margin = 2.0f + 0.5f * host.uniforms.lineWidth;
}

DrawContext::~DrawContext()
{
    state.bindVertexArrayObject(hostVertexArray);
    state.apply();
}

std::optional<NodeDraw> DrawContext::nodeDraw(const DrawItem& item) const
{
    // Instances are drawn relative to the eye, which keeps those near it precise.
    const UnitSpace scene =
        item.snapshot->instances ? UnitSpace{osg::Matrixd::inverse(*item.modelView).getTrans()} : item.snapshot->space;
    const std::optional<ViewUniforms> view = rays.view(*item.modelView, scene);
    return view ? std::optional<NodeDraw>(std::in_place, objects, host, item, scene, *view) : std::nullopt;
}

void DrawContext::bindSurroundings(const NodeDraw& node)
{
    if (node.variant.hasPhysical)
        bindEnvironment(*this, node.snapshot.settings);
    if (node.variant.hasGlass)
    {
        binder.leaveProgram();
        copySceneColor(runner.textureOf(Buffer::sceneColor), bindings, objects.framebuffer(), host.projection.viewport);
    }
}

ViewUniforms DrawContext::eyeView() const
{
    return rays.view({}, {}).value_or(ViewUniforms{});
}

bool DrawContext::usePass(const Pass& pass, Program::Output output, const ViewUniforms& view,
                          const EffectsUniforms& effects, const HostUniforms* hostUniforms)
{
    Variant keys = host.variant;
    keys.reflects = keys.hasPhysical = true;
    keys.hasEnvironment = host.environment.has_value();
    ViewUniforms covering = view;
    // No face of a box is entered from here, so box.vert covers the screen.
    if (output != Program::texture)
        covering.eye = {};
    return binder.use(chooser.request(pass, keys), output, covering, effects,
                      hostUniforms ? *hostUniforms : host.uniforms);
}

void DrawContext::drawPass(const Pass& pass, const PassUniforms& uniforms)
{
    runner.draw({&pass, Buffer::bound, uniforms}, {0, 1, 0});
}

void withDrawContext(osg::State& state, const std::function<void(DrawContext&)>& draw)
{
    ContextObjects& objects = contextObjects(state);
    if (!objects.capabilities().isSupported)
    {
        const auto* version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
        return objects.warnOnce(std::string("no SDFNode is drawn: it needs OpenGL 3.3, and this context has ") +
                                (version ? version : "none") + ".");
    }
    DrawContext context(state, objects, objects.lastHost().emplace(HostState::read(state, objects.capabilities())));
    objects.programs().noteFrame(state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber() : 0);
    // As a mesh would. OSG knows a bound array by its address, which another can get once the last mesh is deleted.
    state.lazyDisablingOfVertexAttributes();
    state.applyDisablingOfVertexAttributes();
    state.bindVertexArrayObject(objects.vertexArray());
    draw(context);
}

osg::Vec4f ndcFromTexel(int width, int height, const Projection& projection)
{
    const double up = projection.isUpsideDown ? -1.0 : 1.0;
    return osg::Vec4d(2.0 / width, 2.0 * up / height, -1.0, -up);
}

}
