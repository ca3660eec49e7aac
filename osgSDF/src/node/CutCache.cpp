#include <osgSDF/src/node/CutCache.h>

#include <osgSDF/Box>
#include <osgSDF/src/bricks/Enclosure.h>
#include <osgSDF/src/node/MeshCache.h>
#include <osgSDF/src/node/SceneWalk.h>
#include <osgSDF/src/util/WeakCache.h>

#include <osg/Billboard>

namespace osgSDF {
namespace {

/** Beside the indices of instances. */
enum Part
{
    wholeNode = -1,
    uncutInstances = -2,
    cutterOfMeshes = -3,
    cutterAtRest = -4
};

osg::BoundingBoxd boxAround(const osg::BoundingSphere& sphere)
{
    return sphere.valid() ? grown({sphere.center(), sphere.center()}, 1.1 * sphere.radius()) : osg::BoundingBoxd();
}

/** Finds the meshes over and under a cutter's box. A CutNode below has caps of its own. */
class ColumnSearch : public SceneWalk
{
public:
    ColumnSearch(osgUtil::CullVisitor& cull, const Cutter& cutter, const DrawItem& item)
        : SceneWalk(cull, cutter.matrix), _inverse(osg::Matrixd::inverse(*item.modelView)), _box(item.shapeBox),
          _up(safeNormalize(osg::Matrixd::transform3x3(cutter.up(), cutter.matrix * _inverse)))
    {
    }

    using SceneWalk::apply;
    void apply(osg::Billboard& /*billboard*/) override {}

    osg::Vec3d up() const { return _up; }

    std::vector<CutMeshes::Placed> meshes;
    /** Where they can enclose anything. */
    osg::BoundingBoxd solid;

private:
    void enter(osg::Node& node, const std::function<void()>& descend) override
    {
        const osg::Matrixd toCutter = matrix() * _inverse;
        const auto [x, y, z] = axesOf(toCutter);
        const osg::Vec3d offset = osg::Vec3d(node.getBound().center()) * toCutter - _box.center();
        const double radius = node.getBound().radius() * std::max({x.length(), y.length(), z.length()});
        if (node.getBound().valid() &&
            (offset ^ _up).length() <= 1.01 * (radius + _box.radius()) + 1e-3 * offset.length() &&
            !Cutter::of(node, matrix()))
            descend();
    }

    void visit(osg::Drawable& drawable) override
    {
        const osg::Matrixd toCutter = matrix() * _inverse;
        if (dynamic_cast<ShapeDrawable*>(&drawable) || !(meanScaleOf(toCutter) > 0.0))
            return;
        const std::shared_ptr<const TriangleBvh> bvh = MeshCache::shared().bvhOf(drawable);
        osg::BoundingBoxd box = transformed(bvh->box, toCutter);
        if (bvh->nodeCount == 0 || (bvh->isClosed && !box.intersects(_box)))
            return;
        if (VerticalLine(*bvh, _up, osg::Matrixd::inverse(toCutter)).kind == MeshKind::Ground)
        {
            const double depth = (box.center() - _box.center()).length() + box.radius() + _box.radius();
            box.expandBy(grown({box._min - _up * depth, box._max - _up * depth}, 1e-3 * depth));
        }
        solid.expandBy(box);
        meshes.push_back({bvh, toCutter});
    }

    /** The item's own space is that of the others. */
    osg::Matrixd _inverse;
    osg::BoundingBoxd _box;
    osg::Vec3d _up;
};

}

CutCache::StandIn& CutCache::standInFor(const osg::NodePath& path, int part)
{
    // What is above all CutNodes, such as the camera, makes no difference.
    const auto first = std::find_if(path.begin(), path.end(), [](auto* node) { return dynamic_cast<CutNode*>(node); });
    StandIn& standIn = _standIns[{{first == path.end() ? path.begin() : first, path.end()}, part}];
    standIn.lastUse = _culls;
    return standIn;
}

ShapeDrawable& CutCache::adopt(StandIn& standIn, Shape* shape, const ShapeDrawable& source, double time)
{
    const bool isNew = standIn.node->getShape() != shape;
    if (isNew)
        standIn.node->setShape(shape);
    if (std::exchange(standIn.revision, source.revision()) != source.revision() || isNew)
    {
        standIn.node->setName(source.getNodeName());
        standIn.node->setRenderSettings(source.getSettings());
    }
    ShapeDrawable& drawable = ShapeDrawable::of(*standIn.node);
    drawable.setStateSet(const_cast<osg::StateSet*>(source.getStateSet()));
    // The subject's own shape has had its update.
    if (shape != source.getRootShape())
        drawable.setTime(time);
    return drawable;
}

void CutCache::forEachPiece(ShapeDrawable& subject, const osg::Matrixd& modelView, const osg::NodePath& path,
                            const Cutters& cutters, double time, const Visit& visit)
{
    const osg::BoundingBoxd box = subject.getBoundingBox();
    if (!box.valid() || !(meanScaleOf(modelView) > 0.0))
        return;
    const Fate fate = fateOf(isEndless(subject.field()->box) ? everywhere() : box, modelView, cutters);
    if (fate != Fate::Cut)
        return fate == Fate::Kept ? visit(subject, modelView) : void();
    const std::lock_guard lock(_mutex);
    if (subject.getInstances())
        return forEachInstance(subject, modelView, path, cutters, time, visit);
    StandIn& standIn = standInFor(path, wholeNode);
    visit(adopt(standIn, standIn.shape.update(subject.getRootShape(), box, modelView, cutters), subject, time),
          modelView);
}

void CutCache::forEachInstance(ShapeDrawable& subject, const osg::Matrixd& modelView, const osg::NodePath& path,
                               const Cutters& cutters, double time, const Visit& visit)
{
    const osg::BoundingBoxd box = subject.field()->box;
    const std::vector<Instance>& all = subject.getInstances()->all();
    std::vector<Instance> uncut;
    for (std::size_t i = 0; i < all.size(); ++i)
    {
        const osg::Matrixd matrix = all[i].matrix * modelView;
        const Fate fate = meanScaleOf(matrix) > 0.0 ? fateOf(box, matrix, cutters) : Fate::Removed;
        if (fate == Fate::Kept)
            uncut.push_back(all[i]);
        if (fate != Fate::Cut)
            continue;
        StandIn& standIn = standInFor(path, static_cast<int>(i));
        if (!standIn.extra || standIn.extra->asOperator()->getChild(0) != subject.getRootShape() ||
            standIn.extra->hasColor() != all[i].color.has_value())
        {
            standIn.extra = new Union;
            standIn.extra->asOperator()->addChild(subject.getRootShape());
        }
        if (const std::optional<osg::Vec4>& color = all[i].color)
            standIn.extra->setColor(*color);
        visit(adopt(standIn, standIn.shape.update(standIn.extra.get(), box, matrix, cutters), subject, time), matrix);
    }
    if (uncut.size() == all.size())
        return visit(subject, modelView);
    ShapeDrawable& rest = adopt(standInFor(path, uncutInstances), subject.getRootShape(), subject, time);
    const auto isSame = [](const Instance& a, const Instance& b) { return a.matrix == b.matrix && a.color == b.color; };
    const InstanceSet* known = rest.getInstances();
    if (!known || !std::equal(uncut.begin(), uncut.end(), known->all().begin(), known->all().end(), isSame))
        rest.editInstances() = InstanceSet(std::move(uncut));
    visit(rest, modelView);
}

// A move of the root changes every leaf, so a pruning grid would be built anew in each frame.
ShapeDrawable& CutCache::atRest(const osg::NodePath& path, const Cutter& cutter, double time, osg::Matrixd& modelView)
{
    Shape& root = *cutter.drawable().getRootShape();
    const std::shared_ptr<FieldCache> source = FieldCache::of(root);
    StandIn& standIn = standInFor(path, cutterAtRest);
    if (standIn.source.lock() != source || standIn.form != source->formRevision())
    {
        standIn.source = source;
        standIn.form = source->formRevision();
        standIn.pose = root.getMatrix();
        standIn.extra = nullptr;
        standIn.node->setShape(nullptr);
    }
    if (!standIn.extra && standIn.pose == root.getMatrix())
        return cutter.drawable();
    if (!standIn.extra)
        standIn.extra = osg::clone(&root);
    modelView.preMult(osg::Matrixd::inverse(standIn.extra->getMatrix()) * root.getMatrix());
    return adopt(standIn, standIn.extra.get(), cutter.drawable(), time);
}

std::optional<DrawItem> CutCache::cutterItem(const osg::NodePath& path, const Cutters& cutters, double time)
{
    const std::lock_guard lock(_mutex);
    const Cutter& own = cutters.back();
    const bool keepsInside = std::any_of(cutters.begin(), cutters.end(), std::mem_fn(&Cutter::keepsInside));
    const bool isAnyEndless =
        std::any_of(cutters.begin(), cutters.end(), [](const Cutter& each) { return isEndless(each.field->box); });
    osg::Matrixd modelView = own.matrix;
    ShapeDrawable* drawable = nullptr;
    if (cutters.size() == 1 && !isAnyEndless)
        drawable = &atRest(path, own, time, modelView);
    else
    {
        // What is kept, as a part of a box around the children, or else what is removed.
        const osg::BoundingBoxd bounds = boxAround(own.node->getBound());
        if (!bounds.valid())
            return {};
        StandIn& standIn = standInFor(path, cutterOfMeshes);
        if (!standIn.extra)
            standIn.extra = new Box;
        static_cast<Box&>(*standIn.extra).setSize(bounds._max - bounds._min);
        standIn.extra->setPosition(bounds.center());
        Shape* shape = standIn.shape.update(keepsInside ? standIn.extra.get() : nullptr, bounds, own.matrix, cutters);
        if (!keepsInside && (!standIn.clipped || standIn.clipped->asOperator()->getChild(0) != shape))
            standIn.clipped = osg::ref_ptr(shape) & standIn.extra;
        drawable = &adopt(standIn, keepsInside ? shape : standIn.clipped.get(), own.drawable(), time);
    }
    const std::shared_ptr<const Snapshot> snapshot =
        drawable->getBoundingBox().valid() ? drawable->snapshot() : nullptr;
    if (!snapshot || !snapshot->gpuField->code || snapshot->objectCount != 1)
        return {};

    // Caps are opaque, and a ray at them does not end at the first surface.
    const auto ofCaps = std::make_shared<Snapshot>(*snapshot);
    ofCaps->opaqueEnd = ofCaps->firstLayer = 1;
    ofCaps->coneLipschitz = 0.0f;
    ofCaps->terrain.reset();
    ofCaps->nodeName = own.node->getName();
    DrawItem item{ofCaps, DrawItem::opaqueDepth, snapshot->gpuField->field->box, {}, new osg::RefMatrix(modelView)};
    item.cut = std::make_shared<const CutFrame>(CutFrame{keepsInside ? -1.0f : 1.0f});
    return item;
}

std::optional<DrawItem> CutCache::capsItem(DrawItem cutter, const Cutter& innermost, osgUtil::CullVisitor& cull)
{
    ColumnSearch search(cull, innermost, cutter);
    const_cast<CutNode*>(innermost.node)->osg::Group::traverse(search);
    cutter.shapeBox = cutter.shapeBox.intersect(search.solid);
    if (!search.solid.valid() || !cutter.shapeBox.valid())
        return {};
    const auto frame = std::make_shared<CutFrame>(*cutter.cut);
    const std::lock_guard lock(_mutex);
    _meshes.list(search.meshes, cutter.snapshot->space.localFromUnit(), search.up(), *frame);
    cutter.cut = frame;
    return cutter;
}

void CutCache::collectGarbage()
{
    constexpr std::uint64_t cullsToKeep = 64;
    const std::lock_guard lock(_mutex);
    if (++_culls % cullsToKeep != 0)
        return;
    eraseIf(_standIns, [&](const auto& entry) { return entry.second.lastUse + cullsToKeep < _culls; });
    MeshCache::shared().collectGarbage();
}

void CutCache::releaseGLObjects(osg::State* state)
{
    const std::lock_guard lock(_mutex);
    for (const auto& entry : _standIns)
        entry.second.node->releaseGLObjects(state);
    _standIns.clear();
    _meshes = {};
}

}
