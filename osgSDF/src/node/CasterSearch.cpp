#include <osgSDF/src/node/SceneCull.h>

#include <osgSDF/src/model/SettingsAccess.h>
#include <osgSDF/src/node/CutCache.h>
#include <osgSDF/src/node/CutCull.h>
#include <osgSDF/src/node/SceneWalk.h>
#include <osgSDF/src/render/passes/Effects.h>

#include <osg/Depth>

namespace osgSDF {
namespace {

using Attribute = osg::StateAttribute;

constexpr std::size_t maxUnsampledTriangles = 64;
/** Along a mesh's longest side. */
constexpr int maxSamples = 128;
/** In pixels. */
constexpr double usualSpacing = 2.0, widestSpacing = 8.0;

/** A value of the state, which a StateSet below replaces unless it has OVERRIDE. */
template <class Value>
struct Inherited
{
    void take(Value given, unsigned flags)
    {
        if ((flags & Attribute::INHERIT) == 0 && (!overrides || (flags & Attribute::PROTECTED) != 0))
            *this = {given, (flags & Attribute::OVERRIDE) != 0};
    }

    Value value = {};
    bool overrides = false;
};

/** The little of the state that matters to a caster. */
struct CasterState
{
    void apply(const osg::StateSet& set)
    {
        const auto takeAttribute = [](auto& inherited, const osg::StateSet::RefAttributePair* pair) {
            if (pair)
                inherited.take(dynamic_cast<decltype(inherited.value)>(pair->first.get()), pair->second);
        };
        takeAttribute(material, set.getAttributePair(Attribute::MATERIAL));
        takeAttribute(depth, set.getAttributePair(Attribute::DEPTH));
        takeAttribute(texture, set.getTextureAttributePair(0, Attribute::TEXTURE));
        const auto takeMode = [](Inherited<bool>& mode, unsigned flags) {
            mode.take((flags & Attribute::ON) != 0, flags);
        };
        takeMode(isLit, set.getMode(GL_LIGHTING));
        for (unsigned light = 0; light < lights.size(); ++light)
            takeMode(lights[light], set.getMode(GL_LIGHT0 + light));
        takeMode(testsDepth, set.getMode(GL_DEPTH_TEST));
        takeMode(blends, set.getMode(GL_BLEND));
        takeMode(testsAlpha, set.getMode(GL_ALPHA_TEST));
        takeMode(isTextured, set.getTextureMode(0, GL_TEXTURE_2D));
        for (const auto& [name, number] :
             {std::pair("osgSDF_Reflectivity", &reflectivity), {"osgSDF_Roughness", &roughness}})
        {
            const osg::StateSet::RefUniformPair* pair =
                set.getUniformList().empty() ? nullptr : set.getUniformPair(name);
            if (float value = 0.0f; pair && pair->first->get(value))
                number->take(value > 0.0f ? std::min(value, 1.0f) : 0.0f, pair->second);
        }
    }

    unsigned lightMask() const
    {
        unsigned mask = 0;
        for (unsigned light = 0; isLit.value && light < lights.size(); ++light)
            mask |= lights[light].value ? 1u << light : 0u;
        return mask;
    }

    std::array<Inherited<bool>, 8> lights;
    Inherited<const osg::Material*> material;
    Inherited<const osg::Depth*> depth;
    Inherited<const osg::Texture2D*> texture;
    Inherited<bool> isLit = {true}, testsDepth = {true}, blends, testsAlpha, isTextured;
    Inherited<float> reflectivity, roughness;
    osg::Matrixd modelView;
    bool casts = true, receives = true;
    /** Of the CutNodes above, or null. */
    const DrawItem* cutter = nullptr;
};

class CasterSearch : public SceneWalk
{
public:
    CasterSearch(const LitScene& scene, osgUtil::CullVisitor& cull, SceneFrame& frame)
        : SceneWalk(cull, frame.modelView), _scene(scene), _frame(frame), _cull(cull), _cutters(cuttersAbove(cull)),
          _sceneFromEye(osg::Matrixd::inverse(frame.modelView)), _projection(*cull.getProjectionMatrix()),
          _pixelsPerLength(cull.getViewport() ? 0.5 * cull.getViewport()->height() * std::abs(_projection(1, 1)) : 0.0)
    {
        std::vector<const osg::StateSet*> above;
        for (const osgUtil::StateGraph* graph = cull.getCurrentStateGraph(); graph; graph = graph->_parent)
            if (graph->getStateSet())
                above.push_back(graph->getStateSet());
        std::for_each(above.rbegin(), above.rend(), [&](const osg::StateSet* set) { _state.apply(*set); });
        _ownLights = _state.lightMask();
        if (!_cutters.empty())
            enterCut(cull.getNodePath());
    }

    /** Makes what the passes need, which is wasted unless there turn out to be effects. */
    void finish(MeshCache& cache)
    {
        if (!_frame.hasEffects())
            return;
        for (Found& found : _shapes)
        {
            const auto add = [&](ShapeDrawable& piece, const osg::Matrixd& modelView) {
                CasterState state = found.state;
                state.modelView = modelView;
                addNode(piece, state);
            };
            if (found.cutters.empty())
                addNode(*found.shape, found.state);
            else
                found.cutters.back().cache().forEachPiece(*found.shape, found.state.modelView, found.path,
                                                          found.cutters, simulationTimeOf(_cull), add);
        }
        for (const auto& [geometry, state] : _meshes)
        {
            const std::shared_ptr<const TriangleBvh> bvh = cache.bvhOf(*geometry);
            const bool hasTexture = state.isTextured.value && geometry->getTexCoordArray(0);
            if (bvh->nodeCount == 0)
                continue;
            MeshCaster& mesh = _frame.meshes.emplace_back(
                MeshCaster{bvh, state.modelView, lookOf(state), hasTexture ? state.texture.value : nullptr,
                           state.blends.value || state.testsAlpha.value, state.casts,
                           state.receives ? state.reflectivity.value : 0.0f, state.roughness.value});
            if (state.cutter)
                mesh.cutter = *state.cutter;
            else
                addSamples(mesh, *geometry, cache);
        }
    }

    Receivers receivers;

private:
    void enter(osg::Node& node, const std::function<void()>& descend) override
    {
        const CasterState outer = _state;
        _state.casts &= (node.getNodeMask() & _scene.getCastsShadowTraversalMask()) != 0;
        _state.receives &= (node.getNodeMask() & _scene.getReceivesShadowTraversalMask()) != 0;
        if (node.getStateSet())
            _state.apply(*node.getStateSet());
        const std::optional<Cutter> cutter = Cutter::of(node, matrix());
        if (cutter)
        {
            _cutters.push_back(*cutter);
            enterCut(getNodePath());
        }
        descend();
        if (cutter)
            _cutters.pop_back();
        _state = outer;
    }

    /** The innermost cutter's caps cast as a node does. */
    void enterCut(const osg::NodePath& path)
    {
        CutCache& cache = _cutters.back().cache();
        const std::optional<DrawItem> item = cache.cutterItem(path, _cutters, simulationTimeOf(_cull));
        _state.cutter = item ? &_cutterItems.emplace_back(*item) : nullptr;
        std::optional<DrawItem> caps = item ? cache.capsItem(*item, _cutters.back(), _cull) : std::nullopt;
        if (!caps)
            return;
        if (_state.receives)
            addBounds(caps->shapeBox, *caps->modelView);
        RenderSettings settings;
        SettingsAccess::overlayLighting(_scene, settings);
        SettingsAccess::setEffects(settings, _scene.getShadows(), 0.0, 0.0, 0);
        caps->snapshot = caps->snapshot->with(settings);
        caps->job = DrawItem::caster;
        if (_state.casts)
            _frame.nodes.push_back({std::move(*caps), lookOf(_state)});
    }

    void visit(osg::Drawable& drawable) override
    {
        _state.modelView = matrix();
        receivers.addedLights |= _state.receives ? _state.lightMask() & ~_ownLights : 0;
        if (auto* shape = dynamic_cast<ShapeDrawable*>(&drawable))
            _shapes.push_back({shape, _state, _cutters, _cutters.empty() ? osg::NodePath() : pathTo(drawable)});
        else
            addMesh(drawable);
    }

    /** As the cull has it for an SDFNode's drawable. */
    osg::NodePath pathTo(const osg::Drawable& drawable) const
    {
        return {getNodePath().begin(), std::find(getNodePath().begin(), getNodePath().end(), &drawable)};
    }

    void addBounds(const osg::BoundingBoxd& box, const osg::Matrixd& modelView)
    {
        const osg::Matrixd sceneFromLocal = modelView * _sceneFromEye;
        for (unsigned corner = 0; corner < 8; ++corner)
            _frame.bounds.expandBy(box.corner(corner) * sceneFromLocal);
    }

    void addMesh(const osg::Drawable& drawable)
    {
        if (_state.receives)
            addBounds(drawable.getBoundingBox(), _state.modelView);
        else
            receivers.unlit.emplace(&drawable, _state.modelView);
        const bool isMirror = _state.receives && _state.reflectivity.value > 0.0f;
        _frame.hasMirrors |= isMirror;
        // What hides nothing, such as a sky dome or an overlay, blocks no light.
        const bool isSolid = _state.testsDepth.value && (!_state.depth.value || _state.depth.value->getWriteMask());
        const Fate fate = fateOf(drawable.getBoundingBox(), _state.modelView, _cutters);
        if (!drawable.asGeometry() || !isSolid || !(_state.casts || isMirror) || fate == Fate::Removed)
            return;
        _meshes.emplace_back(drawable.asGeometry(), _state).second.cutter = fate == Fate::Cut ? _state.cutter : nullptr;
    }

    /** Samples serve a mesh of many triangles, unless it is too large on the screen for the finest. */
    void addSamples(MeshCaster& mesh, const osg::Geometry& geometry, MeshCache& cache) const
    {
        const bool isRead = penumbraTangent(_frame.settings) > 0.0 || _frame.settings.getAmbientOcclusion() > 0.0;
        if (!isRead || !mesh.casts || mesh.isBlended || mesh.bvh->triangleCount <= maxUnsampledTriangles)
            return;
        const auto [x, y, z] = axesOf(mesh.modelView);
        const osg::Vec3d stretch(x.length(), y.length(), z.length());
        const osg::BoundingBoxd& box = mesh.bvh->box;
        const double size = longestSide({{}, osg::componentMultiply(box._max - box._min, stretch)});
        const double range = std::max((box.center() * mesh.modelView).length() - 0.3 * size, 0.0);
        const double pixels = size * _pixelsPerLength / (std::abs(_projection(2, 3)) * range + _projection(3, 3));
        int count = 16;
        while (count < maxSamples && pixels > usualSpacing * count)
            count *= 2;
        if (pixels <= widestSpacing * count && std::min({stretch.x(), stretch.y(), stretch.z()}) > 0.0)
            mesh.samples = cache.samplesOf(geometry, stretch / longestSide({{}, stretch}), count);
    }

    void addNode(ShapeDrawable& shape, const CasterState& state)
    {
        const double scale = meanScaleOf(state.modelView);
        if (!(scale > 0.0))
            return;
        RenderSettings settings = shape.getSettings();
        SettingsAccess::overlayLighting(_scene, settings);
        SettingsAccess::setEffects(settings, _scene.getShadows(), _scene.getShadowSoftness(),
                                   _frame.settings.getAmbientOcclusion() / scale, 0);
        // A band that changed with a transform's scale would rebuild the field in every frame.
        NarrowBand band = state.casts ? narrowBandOf(settings) : NarrowBand();
        band = {band.width > 0.0 ? std::exp2(std::ceil(std::log2(band.width))) : 0.0, 2.0 * band.relativeWidth};
        const std::shared_ptr<const Snapshot> snapshot = shape.snapshotWithin(band);
        if (!snapshot || !snapshot->gpuField->code)
            return;
        DrawItem item{snapshot->with(settings), DrawItem::caster, snapshot->opaqueBox,
                      osg::Matrixd::inverse(state.modelView).getTrans(), new osg::RefMatrix(state.modelView)};
        item.shapeBox.expandBy(snapshot->layerBox);
        if (snapshot->isEndless)
            item.shapeBox = item.shapeBox.intersect(grown({item.viewpoint, item.viewpoint}, settings.getMaxDistance()));
        if (!item.shapeBox.valid() || !item.box().valid())
            return;
        if (state.receives)
            addBounds(item.box(), state.modelView);
        if (state.casts)
            _frame.nodes.push_back({std::move(item), lookOf(state)});
    }

    /** The draw may overlap the next update, so it gets a copy of the Material. */
    CasterLook lookOf(const CasterState& state)
    {
        const osg::Material* material = state.material.value;
        osg::ref_ptr<const osg::Material>& copy = _copies[material];
        if (material && !copy)
            copy = new osg::Material(*material);
        return {copy, state.isLit.value,
                material && state.material.overrides && material->getColorMode() == osg::Material::OFF};
    }

    const LitScene& _scene;
    SceneFrame& _frame;
    osgUtil::CullVisitor& _cull;
    Cutters _cutters;
    std::deque<DrawItem> _cutterItems;
    osg::Matrixd _sceneFromEye, _projection;
    /** At a clip w of 1. */
    double _pixelsPerLength;
    CasterState _state;
    unsigned _ownLights = 0;
    struct Found
    {
        ShapeDrawable* shape;
        CasterState state;
        Cutters cutters;
        osg::NodePath path;
    };
    std::vector<Found> _shapes;
    std::vector<std::pair<const osg::Geometry*, CasterState>> _meshes;
    std::unordered_map<const osg::Material*, osg::ref_ptr<const osg::Material>> _copies;
};

}

Receivers findCasters(LitScene& scene, osgUtil::CullVisitor& cull, MeshCache& meshes, SceneFrame& frame)
{
    CasterSearch search(scene, cull, frame);
    scene.osg::Group::traverse(search);
    search.finish(meshes);
    meshes.collectGarbage();
    return std::move(search.receivers);
}

}
