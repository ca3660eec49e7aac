#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/scene/SceneRenderer.h>

#include <osgSDF/src/render/passes/Effects.h>
#include <osgSDF/src/render/passes/Environment.h>
#include <osgSDF/src/render/passes/Renderer.h>
#include <osgSDF/src/render/scene/Casters.h>

namespace osgSDF {
namespace {

/** Copies the depth buffer now, whatever was copied before. */
bool copyDepth(DrawContext& context, SceneDepth& copy)
{
    context.binder.leaveProgram();
    copy.invalidate();
    copy.update(context.state, context.bindings, context.objects.framebuffer(), context.host.projection.viewport,
                nullptr);
    return copy.isValid();
}

bool isSame(const PassUniforms& pass, const Rectangle& viewport)
{
    return pass.origin == osg::Vec2d(viewport[0], viewport[1]) &&
           pass.lastPixel == osg::Vec2d(viewport[2] - 1, viewport[3] - 1);
}

}

void SceneRenderer::begin(osg::State& state)
{
    withDrawContext(state, [&](DrawContext& context) {
        if (context.host.projection.viewport[2] <= 0 || context.host.projection.viewport[3] <= 0)
            return;
        SceneLayout layout(_frame, context);
        SceneTargets targets(context, layout);
        if (_frame.hasBackground)
            drawBackground(context, layout);
        if (!_frame.hasEffects() || !_frame.bounds.valid())
            return;
        layout.scene.hasEarlierDepth =
            _hasMeshes && !_isDepthClear && copyDepth(context, context.objects.earlierDepth());
        targets.clear(Buffer::viewSurfaces, 0, 2, layout.whole);
        _layout = layout;
    });
}

void SceneRenderer::drawBackground(DrawContext& context, const SceneLayout& layout) const
{
    PassUniforms uniforms = layout.pass;
    uniforms.stride = 0;
    uniforms.stage = Int(bindEnvironment(context, _frame.settings));
    bindPanorama(context, _frame.settings);
    if (!context.usePass(passes::scene::background, Program::layers, context.eyeView(),
                         effectsUniforms(_frame.settings, context.host, context.state)))
        return;
    const ScopedBlending blending(context.objects.gl(), {0, {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO}, GL_EQUAL});
    context.drawPass(passes::scene::background, uniforms);
}

void SceneRenderer::addMirror(const Rectangle& window)
{
    const auto [x, y, width, height] = window;
    if (width > 0 && height > 0)
        _mirrors.expandBy(osg::BoundingBoxf(osg::Vec3d(x, y, 0), osg::Vec3d(x + width, y + height, 0)));
}

void SceneRenderer::addSurfaces(osg::State& state, const std::vector<DrawItem>& items)
{
    if (!_layout)
        return;
    const SceneLayout& layout = *_layout;
    withDrawContext(state, [&](DrawContext& context) {
        if (context.host.uniforms.lineMode != 0 || !isSame(layout.pass, context.host.projection.viewport))
            return;
        SceneTargets targets(context, layout);
        targets.read(Buffer::nothing, 0, 3, firstHitsUnit);
        const SceneTargets::Scope scope = targets.write(Buffer::viewSurfaces, 0, 2, layout.whole);
        for (const DrawItem& item : items)
        {
            std::optional<NodeDraw> node = item.receives ? context.nodeDraw(item) : std::nullopt;
            if (!node)
                continue;
            node->maxMirrorRoughness = maxRoughnessInScene;
            if (node->variant.reflects || node->variant.hasPhysical)
                addMirror(node->rectangle());
            Schedule& schedule = context.schedule;
            schedule.steps.assign(1, {&passes::scene::nodeSurfaces, Buffer::bound, layout.pass});
            schedule.steps.front().region = layout.whole;
            context.chooser.requestAll(*node, schedule);
            context.runner.run(*node, schedule, schedule.steps.front());
        }
    });
}

void SceneRenderer::addMeshSurfaces(DrawContext& context, SceneLayout& layout)
{
    SceneDepth& depth = context.objects.sceneDepth();
    _hasMeshes = copyDepth(context, depth);
    if (!_hasMeshes)
        return;
    layout.pass.hasSceneDepth = true;
    const bool isFloat = depth.format() == GL_DEPTH_COMPONENT32F || depth.format() == GL_DEPTH32F_STENCIL8;
    layout.scene.depthStep = depth.format() == GL_DEPTH_COMPONENT16                   ? 0x1p-16f
                             : isFloat && context.host.projection.doesGreaterDepthWin ? 0x1p-32f
                                                                                      : 0x1p-24f;
    depth.bind(context.bindings, context.host.variant.hasMultisampledDepth ? multisampledDepthUnit : depthUnit);
    context.objects.earlierDepth().bind(context.bindings, earlierDepthUnit);
    SceneTargets targets(context, layout);
    const SceneTargets::Scope scope = targets.write(Buffer::viewSurfaces, 0, 2, layout.whole);
    if (context.usePass(passes::scene::meshSurfaces, Program::texture, context.eyeView(), {}))
        context.drawPass(passes::scene::meshSurfaces, layout.pass);
}

void SceneRenderer::trace(osg::State& state)
{
    if (!_layout)
        return;
    SceneLayout& layout = *_layout;
    withDrawContext(state, [&](DrawContext& context) {
        if (_hasMeshes)
            addMeshSurfaces(context, layout);
        if (mirrorsAtlas(_frame.settings))
            bindEnvironment(context, _frame.settings);
        Casters casters(context, _frame, layout);
        for (const Rectangle& window : casters.addMirrorMeshes())
            addMirror(window);
        layout.scene.reflections = _mirrors.valid() ? layout.scene.reflections : 0;

        SceneTargets targets(context, layout);
        const EffectsUniforms effects = effectsUniforms(_frame.settings, context.host, state);
        const auto run = [&](const Pass& pass, int bounce) {
            PassUniforms uniforms = layout.pass;
            uniforms.bounce = Int(bounce);
            if (context.usePass(pass, Program::texture, context.eyeView(), effects))
                context.drawPass(pass, uniforms);
        };
        if (layout.scene.reflections > 0)
        {
            const osg::Vec3f size = _mirrors._max - _mirrors._min;
            const Rectangle area =
                layout.texelsOf({static_cast<int>(_mirrors.xMin()), static_cast<int>(_mirrors.yMin()),
                                 static_cast<int>(size.x()), static_cast<int>(size.y())});
            targets.clear(Buffer::sceneReflections, 0, 1, layout.whole);
            for (int bounce = 1; bounce <= static_cast<int>(layout.scene.reflections); ++bounce)
            {
                casters.reflect(bounce, area);
                casters.castOn(bounce, area);
                targets.read(SceneTargets::surfacesOf(bounce - 1), 0, 3, firstMirrorsUnit);
                const SceneTargets::Scope scope = targets.write(Buffer::sceneReflections, 0, 1, area, frontToBack());
                run(passes::scene::gather, bounce);
            }
            blurReflections(context, layout, area, effects);
        }
        casters.castOn(0, layout.whole);
        {
            const SceneTargets::Scope scope = targets.write(Buffer::resolved, 0, _hasMeshes ? 2 : 1, layout.whole);
            targets.read(Buffer::sceneReflections, 0, 1, sceneReflectionsUnit);
            if (mirrorsAtlas(_frame.settings))
                bindEnvironment(context, _frame.settings);
            run(passes::scene::resolve, 0);
        }
        if (_hasMeshes)
            applyToMeshes(context, layout, effects);
        context.objects.sceneDepth().invalidate();
    });
}

void SceneRenderer::blurReflections(DrawContext& context, const SceneLayout& layout, const Rectangle& area,
                                    const EffectsUniforms& effects) const
{
    SceneTargets targets(context, layout);
    targets.read(Buffer::viewSurfaces, 0, 2, firstHitsUnit);
    for (int stage = 0; stage < 2; ++stage)
    {
        const SceneTargets::Scope scope = targets.write(Buffer::sceneReflections, 1 - stage, 1, area);
        targets.read(Buffer::sceneReflections, stage, 1, sceneReflectionsUnit);
        PassUniforms uniforms = layout.pass;
        uniforms.stage = Int(stage);
        if (context.usePass(passes::scene::blur, Program::texture, {}, effects))
            context.drawPass(passes::scene::blur, uniforms);
    }
}

void SceneRenderer::applyToMeshes(DrawContext& context, const SceneLayout& layout, const EffectsUniforms& effects) const
{
    SceneTargets(context, layout).read(Buffer::resolved, 1, 1, coarseUnit);
    context.objects.earlierDepth().bind(context.bindings, earlierDepthUnit);
    if (!context.usePass(passes::scene::apply, Program::layers, {}, effects))
        return;
    const bool adds =
        context.host.uniforms.fog != 0 || std::any_of(_frame.meshes.begin(), _frame.meshes.end(),
                                                      [](const MeshCaster& mesh) { return mesh.reflectivity > 0.0f; });
    for (int stage = 0; stage < (adds ? 2 : 1); ++stage)
    {
        const ScopedBlending blending(context.objects.gl(),
                                      {GL_FUNC_ADD,
                                       {stage == 0 ? GLenum(GL_ZERO) : GLenum(GL_ONE),
                                        stage == 0 ? GLenum(GL_SRC_COLOR) : GLenum(GL_ONE), GL_ZERO, GL_ONE}});
        PassUniforms uniforms = layout.pass;
        uniforms.stride = 0;
        uniforms.stage = Int(stage);
        for (int group = 0; group < (context.host.variant.isPerSample ? 2 : 1); ++group)
        {
            uniforms.depthSample = Int(group);
            context.runner.forSamples(uniforms, [&] { context.drawPass(passes::scene::apply, uniforms); });
        }
    }
}

void SceneRenderer::draw(osg::State& state, const std::vector<DrawItem>& items)
{
    if (!_layout)
        return drawItems(state, items);
    const SceneLayout& layout = *_layout;
    withDrawContext(state, [&](DrawContext& context) {
        const bool mayReceive =
            context.host.uniforms.lineMode == 0 && isSame(layout.pass, context.host.projection.viewport);
        if (mayReceive)
        {
            SceneTargets targets(context, layout);
            targets.read(Buffer::resolved, 0, 1, sceneEffectsUnit);
            targets.read(Buffer::sceneReflections, 0, 1, sceneReflectionsUnit);
        }
        for (const DrawItem& item : items)
        {
            std::optional<NodeDraw> node = context.nodeDraw(item);
            if (!node)
                continue;
            node->variant.receives = mayReceive && item.receives;
            if (node->variant.receives && layout.scene.reflections > 0)
                node->maxMirrorRoughness = maxRoughnessInScene;
            drawNode(context, *node);
        }
        context.chooser.prepareGeneralPrograms();
    });
}

}
