#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/scene/Casters.h>

#include <osgSDF/src/render/passes/Effects.h>
#include <osgSDF/src/render/passes/Environment.h>

namespace osgSDF {
namespace {

/** Each that mirrors show costs a pass over all their pixels. */
constexpr std::size_t maxReflected = 256;
/** What is seen in a mirror gets one sharp ray for its own reflection. */
constexpr float maxRoughnessInReflection = 0.45f;

/** In the order of Casters::Job. */
constexpr std::array nodePasses{&passes::scene::nodeShadows, &passes::scene::nodeOcclusion,
                                &passes::scene::nodeReflections, &passes::scene::nodeLayers};

HostUniforms withLook(const DrawContext& context, const CasterLook& look)
{
    HostUniforms host = context.host.uniforms;
    host.hasLighting = host.hasLighting != 0 && look.isLit;
    // In a core profile, the scene's uniforms stand in for the Material that it shares with its casters.
    const osg::StateAttribute* shared = context.state.getLastAppliedAttribute(osg::StateAttribute::MATERIAL);
    if (context.host.variant.hasFixedFunction || (look.material && (!shared || shared->compare(*look.material) != 0)))
        readMaterial(host.hasLighting != 0 ? look.material.get() : nullptr, host);
    host.overridesMaterial = look.overridesMaterial && look.isLit;
    host.fade = host.frontDiffuse.a();
    return host;
}

/** About the angle that a box takes up. */
double apparentSize(const osg::BoundingBoxd& box, const osg::Matrixd& modelView)
{
    const double radius = box.radius() * axesOf(modelView)[0].length();
    return radius / ((box.center() * modelView).length() + radius);
}

}

ScopedBlending::Mode frontToBack()
{
    return {GL_FUNC_ADD, {GL_DST_ALPHA, GL_ONE, GL_ZERO, GL_SRC_ALPHA}};
}

Casters::Casters(DrawContext& context, const SceneFrame& frame, const SceneLayout& layout)
    : _context(context), _frame(frame), _layout(layout),
      _effects(effectsUniforms(frame.settings, context.host, context.state))
{
    _effects.maxMirrorRoughness = maxRoughnessInScene;
    for (const NodeCaster& caster : frame.nodes)
        addNode(caster);
    for (const MeshCaster& caster : frame.meshes)
        addMesh(caster);
    std::stable_sort(_order.begin(), _order.end(),
                     [](const Node* a, const Node* b) { return a->programs < b->programs; });
    std::stable_partition(_meshes.begin(), _meshes.end(), [](const Mesh& mesh) { return !mesh.caster->samples; });
    if (layout.scene.reflections > 0)
        limitReflected();
}

void Casters::addNode(const NodeCaster& caster)
{
    std::optional<NodeDraw> draw = _context.nodeDraw(caster.item);
    if (!draw)
        return;
    Node& node = _nodes.emplace_back(Node{std::move(*draw), withLook(_context, caster.look)});
    _order.push_back(&node);
    node.draw.hostUniforms = &node.host;
    node.draw.maxMirrorRoughness = maxRoughnessInReflection;
    const SceneUniforms& scene = _layout.scene;
    const Snapshot& snapshot = node.draw.snapshot;
    const bool isSolid = snapshot.opaqueEnd > 0;
    const std::array<bool, jobCount> hasJob{
        scene.hasShadows != 0, isSolid && !caster.item.cut && scene.occlusionRadius > 0.0f,
        isSolid && scene.reflections > 0, node.draw.variant.layers > 0 && scene.reflections > 0};
    Schedule& schedule = _context.schedule;
    for (int job = 0; job < jobCount; ++job)
    {
        schedule.steps.assign(hasJob[job] ? 1 : 0, {nodePasses[job], Buffer::bound, {}});
        _context.chooser.requestAll(node.draw, schedule);
        node.programs[job] = hasJob[job] ? schedule.steps.front().program : nullptr;
    }
    if (node.draw.variant.hasPhysical && scene.reflections > 0)
        bindEnvironment(_context, snapshot.settings);
}

void Casters::addMesh(const MeshCaster& caster)
{
    // Scene space has the mesh's axes, but the eye's units, so that an uneven scale distorts no distance.
    const osg::BoundingBoxd& box = caster.bvh->box;
    const auto [x, y, z] = axesOf(caster.modelView);
    const osg::Vec3d stretch(x.length(), y.length(), z.length());
    const osg::Matrixd eyeFromScene = osg::Matrixd::scale(osg::componentDivide({1, 1, 1}, stretch)) *
                                      osg::Matrixd::translate(box.center()) * caster.modelView;
    std::optional<ViewUniforms> view = eyeFromScene.valid() ? _context.rays.view(eyeFromScene, {}) : std::nullopt;
    if (!view)
        return;
    const osg::Vec3d halfSize = osg::componentMultiply(box._max - box.center(), stretch);
    view->boxMax = halfSize + osg::Vec3d(1, 1, 1) * (1e-5 * halfSize.length());
    view->boxMin = -view->boxMax;

    const osg::Material* material = caster.look.isLit ? caster.look.material.get() : nullptr;
    MeshUniforms uniforms{};
    uniforms.stretch = stretch;
    uniforms.nodeCount = Int(caster.bvh->nodeCount);
    uniforms.colorWeight = !material || material->getColorMode() == osg::Material::AMBIENT_AND_DIFFUSE ||
                           material->getColorMode() == osg::Material::DIFFUSE;
    uniforms.hasTexture = caster.texture.valid();
    uniforms.isBlended = caster.isBlended;
    uniforms.reflectivity = caster.reflectivity;
    uniforms.roughness = caster.roughness;
    uniforms.spacing = caster.samples ? caster.samples->spacing * longestSide({{}, stretch}) : 0.0;
    _meshes.push_back({&caster, *view, uniforms, withLook(_context, caster.look), eyeFromScene});
}

/** The cutter's field is in the program, and the mesh's view. */
bool Casters::useCutter(const Mesh& mesh, const Pass& pass)
{
    const DrawItem& cutter = mesh.caster->cutter.value();
    std::optional<NodeDraw> node = _context.nodeDraw(cutter);
    if (!node)
        return false;
    const float epsilon = node->view.epsilon;
    node->view = mesh.view;
    node->view.epsilon = epsilon;
    node->hostUniforms = &mesh.host;
    node->unitFromScene = mesh.eyeFromScene * osg::Matrixd::inverse(node->scene.localFromUnit() * *cutter.modelView);
    node->variant.hasMaterials = node->variant.hasPatterns = node->variant.textures = 0;
    node->variant.reflects = node->variant.hasPhysical = true;
    node->maxMirrorRoughness = maxRoughnessInScene;
    using namespace passes::scene;
    Schedule& schedule = _context.schedule;
    schedule.steps.assign(1, {&pass == &meshShadows ? &cutShadows
                              : &pass == &meshHits  ? &cutHits
                                                    : &cutOcclusion,
                              Buffer::bound,
                              {}});
    _context.chooser.requestAll(*node, schedule);
    return _context.binder.use(*node, schedule, schedule.steps.front());
}

void Casters::limitReflected()
{
    std::vector<std::pair<double, bool*>> sizes;
    for (Node& node : _nodes)
    {
        const DrawItem& item = node.draw.item;
        sizes.emplace_back(apparentSize(item.box(), *item.modelView), &node.isReflected);
        if (item.snapshot->instances)
            node.reflectedInstances = item.snapshot->instances->largest(*item.modelView, maxReflected);
    }
    for (Mesh& mesh : _meshes)
        sizes.emplace_back(apparentSize(mesh.caster->bvh->box, mesh.caster->modelView), &mesh.isReflected);
    std::sort(sizes.begin(), sizes.end(), std::greater<>());
    for (std::size_t i = maxReflected; i < sizes.size(); ++i)
        *sizes[i].second = false;
}

void Casters::draw(Node& node, Job job, int bounce, const Rectangle& area)
{
    if (!node.programs[job] || (bounce > 0 && !node.isReflected))
        return;
    Step step{nodePasses[job], Buffer::bound, _layout.pass};
    step.uniforms.bounce = Int(bounce);
    step.region = area;
    step.program = node.programs[job];
    node.draw.instanceOrder = bounce > 0 ? node.reflectedInstances : std::vector<std::size_t>();
    if (job >= reflections && node.draw.variant.hasPhysical)
        bindEnvironment(_context, node.draw.snapshot.settings);
    _context.runner.run(node.draw, _context.schedule, step);
}

void Casters::draw(const Mesh& mesh, const Pass& pass, int bounce)
{
    const MeshCaster& caster = *mesh.caster;
    if ((bounce > 0 && !mesh.isReflected) ||
        !(caster.cutter ? useCutter(mesh, pass)
                        : _context.usePass(pass, Program::texture, mesh.view, _effects, &mesh.host)))
        return;
    if (&pass == &passes::scene::sampledShadows || &pass == &passes::scene::sampledOcclusion)
        _context.objects.images().bindSamples(_context.bindings, caster.samples);
    else if (!_context.binder.bind(trianglesUnit, caster.bvh->texels, "a mesh of a LitScene"))
        return;
    _context.binder.setMesh(mesh.uniforms);
    if (caster.texture && (caster.isBlended || &pass == &passes::scene::meshHits))
        _context.bindings.onUnit(firstTextureUnit, GL_TEXTURE_2D, [&] { caster.texture->apply(_context.state); });
    PassUniforms uniforms = _layout.pass;
    uniforms.bounce = Int(bounce);
    _context.drawPass(pass, uniforms);
}

std::vector<Rectangle> Casters::addMirrorMeshes()
{
    std::vector<Rectangle> covered;
    for (const Mesh& mesh : _meshes)
    {
        if (mesh.caster->reflectivity <= 0.0f)
            continue;
        _targets.read(Buffer::nothing, 0, 3, firstHitsUnit);
        const SceneTargets::Scope scope = _targets.write(Buffer::viewSurfaces, 0, 2, _layout.whole);
        draw(mesh, passes::scene::meshHits, 0);
        covered.push_back(rectangleAround({mesh.view.boxMin, mesh.view.boxMax}, mesh.view, _context.host));
    }
    return covered;
}

/** The least visibility counts, as the least distance does within a node. What lets light through multiplies that. */
void Casters::castShadows(int bounce, const Rectangle& area, bool ofLayers)
{
    const auto isWantedNode = [&](const Node* node) { return (node->draw.variant.layers > 0) == ofLayers; };
    const auto isWantedMesh = [&](const Mesh& mesh) {
        return mesh.caster->casts && mesh.caster->isBlended == ofLayers;
    };
    if (std::none_of(_order.begin(), _order.end(), isWantedNode) &&
        std::none_of(_meshes.begin(), _meshes.end(), isWantedMesh))
        return;
    const HostUniforms& host = _context.host.uniforms;
    const SceneTargets::Scope scope = _targets.write(
        Buffer::cast, 0, host.lightCount > 4 ? 2 : 1, area,
        {ofLayers ? GLenum(GL_FUNC_ADD) : GLenum(GL_MIN), {GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_SRC_ALPHA}},
        bounce > 0 ? SceneTargets::surfacesOf(bounce) : Buffer::nothing);
    for (const int light :
         bitsOf(static_cast<unsigned>(host.lightMask) & ((1u << static_cast<unsigned>(host.lightCount)) - 1)))
    {
        _context.binder.scene.light = Int(light);
        for (Node* node : _order)
            if (isWantedNode(node))
                draw(*node, shadows, bounce, area);
        for (const Mesh& mesh : _meshes)
            if (isWantedMesh(mesh))
                draw(mesh,
                     mesh.caster->samples && _layout.scene.penumbraTangent > 0.0f ? passes::scene::sampledShadows
                                                                                  : passes::scene::meshShadows,
                     bounce);
    }
}

void Casters::castOn(int bounce, const Rectangle& area)
{
    _targets.read(SceneTargets::surfacesOf(bounce), 0, 3, firstHitsUnit);
    if (_layout.scene.hasShadows != 0)
    {
        _targets.clear(Buffer::cast, 0, _context.host.uniforms.lightCount > 4 ? 2 : 1, area);
        castShadows(bounce, area, false);
        castShadows(bounce, area, true);
    }
    // In a mirror, occlusion would be a third of the cost, and would hardly show.
    if (_layout.scene.occlusionRadius > 0.0f && bounce == 0)
    {
        _targets.clear(Buffer::cast, 2, 2, area);
        const SceneTargets::Scope scope = _targets.write(Buffer::cast, 2, 2, area, {GL_MIN});
        for (Node* node : _order)
            draw(*node, occlusion, bounce, area);
        for (const Mesh& mesh : _meshes)
            if (mesh.caster->casts && !mesh.caster->isBlended)
                draw(mesh, mesh.caster->samples ? passes::scene::sampledOcclusion : passes::scene::meshOcclusion,
                     bounce);
    }
    _targets.read(Buffer::cast, 0, 4, firstCastUnit);
}

void Casters::reflect(int bounce, const Rectangle& area)
{
    const Buffer hits = SceneTargets::surfacesOf(bounce);
    _targets.read(SceneTargets::surfacesOf(bounce - 1), 0, 3, firstHitsUnit);
    _targets.clear(hits, 0, 3, area);
    {
        const SceneTargets::Scope scope = _targets.write(hits, 0, 3, area);
        for (Node* node : _order)
            draw(*node, reflections, bounce, area);
        if (mirrorsAtlas(_frame.settings))
            bindEnvironment(_context, _frame.settings);
        for (const Mesh& mesh : _meshes)
            if (mesh.caster->casts)
                draw(mesh, passes::scene::meshHits, bounce);
    }
    const SceneTargets::Scope scope = _targets.write(Buffer::sceneReflections, 0, 1, area, frontToBack());
    _targets.read(hits, 0, 1, coarseUnit);
    for (Node* node : _order)
        draw(*node, layers, bounce, area);
}

}
