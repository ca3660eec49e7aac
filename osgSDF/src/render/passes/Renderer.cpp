#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/passes/Renderer.h>

#include <osgSDF/src/render/passes/DrawContext.h>

namespace osgSDF {
namespace {

/**
 * A shader that writes depth gets no early depth test, so it runs even where the node is hidden. A costly node
 * therefore first tests its box in an occlusion query, which the CPU never waits for. A hidden box must imply a hidden
 * shape, and drawing the box must not disturb the host's stencil or queries.
 */
bool needsQuery(const DrawContext& context, const NodeDraw& node)
{
    const auto isRunning = [&](GLenum target) {
        GLint query = 0;
        context.objects.gl().glGetQueryiv(target, GL_CURRENT_QUERY, &query);
        return query != 0;
    };
    return node.item.isHeavy && node.isBeyondNearPlane && context.host.testsDepth && context.rays.doesNearerWin() &&
           context.host.uniforms.adjustsDepth == 0 && !node.variant.hostShades &&
           !context.state.getLastAppliedMode(GL_STENCIL_TEST) && !isRunning(GL_SAMPLES_PASSED) &&
           !isRunning(GL_ANY_SAMPLES_PASSED);
}

/** A new node is taken to fill most of the view. */
void warmUpItem(DrawContext& context, DrawItem item)
{
    const UnitSpace& scene = item.snapshot->space;
    item.modelView = new osg::RefMatrix(osg::Matrixd::translate(-scene.center) *
                                        osg::Matrixd::scale(osg::Vec3d(1, 1, 1) / scene.scale));
    if (std::optional<ViewUniforms> view = context.rays.view(*item.modelView, scene))
    {
        view->nearPlane.set(0.0f, 0.0f, 0.0f, 1.0f);
        const NodeDraw node(context.objects, context.host, item, scene, *view);
        scheduleBest(node, false, context.schedule);
        context.chooser.requestAll(node, context.schedule);
        context.binder.upload(node);
    }
}

}

void drawNode(DrawContext& context, const NodeDraw& node)
{
    context.bindSurroundings(node);
    scheduleBest(node, needsQuery(context, node), context.schedule);
    context.chooser.choose(node, context.schedule);
    context.runner.run(node, context.schedule);
}

void drawItems(osg::State& state, const std::vector<DrawItem>& items)
{
    withDrawContext(state, [&](DrawContext& context) {
        for (const DrawItem& item : items)
            if (const std::optional<NodeDraw> node = context.nodeDraw(item))
                drawNode(context, *node);
        context.chooser.prepareGeneralPrograms();
    });
}

void drawCutMesh(osg::State& state, const DrawItem& cutter, const std::function<void()>& draw)
{
    withDrawContext(state, [&](DrawContext& context) {
        Step step{&passes::cutFragments, Buffer::hostFrame, {}};
        step.uniforms.within.set(0.5f, 0.5f);
        bool isCut = false;
        if (const std::optional<NodeDraw> node = context.nodeDraw(cutter))
        {
            step.program = &context.chooser.requestCut(*node);
            if (isCut = context.binder.use(*node, context.schedule, step); !isCut)
                context.objects.warnOnce("a mesh below \"" + cutter.snapshot->nodeName +
                                         "\" is not cut: its shaders do not link with ours.");
        }
        state.bindVertexArrayObject(context.hostVertexArray);
        if (state.getUseModelViewAndProjectionUniforms())
            state.applyModelViewAndProjectionUniformsIfRequired();
        if (!isCut)
            return draw();
        context.runner.forSamples(step.uniforms, [&] { context.binder.setPass(step.uniforms), draw(); });
    });
}

void warmUp(osg::State& state, const std::vector<DrawItem>& items)
{
    ContextObjects& objects = contextObjects(state);
    // Before the first draw the guess can be wrong, which costs little only if the driver compiles in the background.
    if (!objects.capabilities().isSupported || (!objects.lastHost() && !objects.capabilities().compilesInBackground))
        return;
    HostState host = objects.lastHost() ? *objects.lastHost() : HostState::read(state, objects.capabilities());
    host.projection.matrix.makeOrtho(-1, 1, -1, 1, -2, 2);
    DrawContext context(state, objects, host);
    for (const DrawItem& item : items)
        warmUpItem(context, item);
}

}
