#include <osgSDF/src/node/SceneCull.h>

#include <osgSDF/src/model/SettingsAccess.h>
#include <osgSDF/src/node/ShapeDrawable.h>
#include <osgSDF/src/render/passes/Effects.h>

#include <osg/Billboard>
#include <osg/Depth>
#include <osg/PagedLOD>
#include <osg/Projection>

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
};

class CasterSearch : public osg::NodeVisitor
{
public:
    CasterSearch(const LitScene& scene, osgUtil::CullVisitor& cull, SceneFrame& frame)
        : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN), _scene(scene), _frame(frame), _lodScale(cull.getLODScale()),
          _sceneFromEye(osg::Matrixd::inverse(frame.modelView)), _projection(*cull.getProjectionMatrix()),
          _viewport(cull.getViewport()),
          _pixelsPerLength(cull.getViewport() ? 0.5 * cull.getViewport()->height() * std::abs(_projection(1, 1)) : 0.0)
    {
        setTraversalMask(cull.getTraversalMask());
        setNodeMaskOverride(cull.getNodeMaskOverride());
        std::vector<const osg::StateSet*> above;
        for (const osgUtil::StateGraph* graph = cull.getCurrentStateGraph(); graph; graph = graph->_parent)
            if (graph->getStateSet())
                above.push_back(graph->getStateSet());
        std::for_each(above.rbegin(), above.rend(), [&](const osg::StateSet* set) { _state.apply(*set); });
        _state.modelView = frame.modelView;
        _ownLights = _state.lightMask();
    }

    float getDistanceToViewPoint(const osg::Vec3& point, bool withLodScale) const override
    {
        const double distance = (osg::Vec3d(point) * _state.modelView).length() / meanScaleOf(_state.modelView);
        return static_cast<float>(distance) * (withLodScale ? _lodScale : 1.0f);
    }

    using osg::NodeVisitor::apply;
    void apply(osg::Node& node) override
    {
        within(node, [&] { traverse(node); });
    }
    void apply(osg::Camera& /*camera*/) override {}
    void apply(osg::Projection& /*projection*/) override {}
    void apply(osg::Transform& transform) override
    {
        if (transform.getReferenceFrame() == osg::Transform::RELATIVE_RF)
            within(transform, [&] {
                transform.computeLocalToWorldMatrix(_state.modelView, this);
                traverse(transform);
            });
    }
    /** By pixel size, an LOD shows its finest child to any visitor but the cull's. */
    void apply(osg::LOD& lod) override
    {
        if (lod.getRangeMode() != osg::LOD::PIXEL_SIZE_ON_SCREEN || !_viewport || lod.getNumChildren() == 0)
            return apply(static_cast<osg::Node&>(lod));
        const osg::Vec4 scale = osg::CullingSet::computePixelSizeVector(*_viewport, _projection, _state.modelView);
        const float size = std::abs(lod.getBound().radius() / (lod.getBound().center() * scale)) / _lodScale;
        // While a PagedLOD waits for a child, it draws the last that it has.
        const bool isPaged = dynamic_cast<osg::PagedLOD*>(&lod) != nullptr;
        within(lod, [&] {
            for (unsigned i = 0; i < lod.getNumRanges(); ++i)
                if (lod.getMinRange(i) <= size && size < lod.getMaxRange(i) && (isPaged || i < lod.getNumChildren()))
                    lod.getChild(std::min(i, lod.getNumChildren() - 1))->accept(*this);
        });
    }
    void apply(osg::Billboard& billboard) override
    {
        const osg::Vec3d eye = osg::Matrixd::inverse(_state.modelView).getTrans();
        for (unsigned i = 0; i < billboard.getNumDrawables(); ++i)
            within(billboard, [&] {
                billboard.computeMatrix(_state.modelView, eye, billboard.getPosition(i));
                billboard.getChild(i)->accept(*this);
            });
    }
    void apply(osg::Drawable& drawable) override
    {
        if (_state.modelView.valid() && drawable.getBoundingBox().valid())
            within(drawable, [&] {
                receivers.addedLights |= _state.receives ? _state.lightMask() & ~_ownLights : 0;
                if (auto* shape = dynamic_cast<ShapeDrawable*>(&drawable))
                    _shapes.emplace_back(shape, _state);
                else
                    addMesh(drawable);
            });
    }

    /** Makes what the passes need, which is wasted unless there turn out to be effects. */
    void finish(MeshCache& cache)
    {
        if (!_frame.hasEffects())
            return;
        for (const auto& [shape, state] : _shapes)
            addNode(*shape, state);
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
            addSamples(mesh, *geometry, cache);
        }
    }

    Receivers receivers;

private:
    template <class Visit>
    void within(const osg::Node& node, Visit visit)
    {
        const CasterState outer = _state;
        _state.casts &= (node.getNodeMask() & _scene.getCastsShadowTraversalMask()) != 0;
        _state.receives &= (node.getNodeMask() & _scene.getReceivesShadowTraversalMask()) != 0;
        if (node.getStateSet())
            _state.apply(*node.getStateSet());
        visit();
        _state = outer;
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
        if (drawable.asGeometry() && isSolid && (_state.casts || isMirror))
            _meshes.emplace_back(drawable.asGeometry(), _state);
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
    float _lodScale;
    osg::Matrixd _sceneFromEye, _projection;
    const osg::Viewport* _viewport;
    /** At a clip w of 1. */
    double _pixelsPerLength;
    CasterState _state;
    unsigned _ownLights = 0;
    std::vector<std::pair<ShapeDrawable*, CasterState>> _shapes;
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
