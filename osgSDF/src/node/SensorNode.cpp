#include <osgSDF/SensorNode>

#include <osgSDF/src/node/Batch.h>
#include <osgSDF/src/node/InnerNode.h>
#include <osgSDF/src/node/SensorLines.h>
#include <osgSDF/src/node/Viewshed.h>
#include <osgSDF/src/util/WeakCache.h>

namespace osgSDF {
namespace {

/** That of the shape's first part. The boundaries are unlit, and about as bright as a wall that is lit from aside. */
osg::Vec4f boundaryColorOf(const Snapshot& snapshot)
{
    const Leaf& leaf = snapshot.gpuField->field->renderTape().leaves.front();
    const std::vector<MaterialRecord>& materials = snapshot.objects().materials.records;
    const float opacity = leaf.material > 0 && !materials.empty() ? materials[leaf.material].opacity : 1.0f;
    return {(leaf.color.a() > 0.0f ? linearPart(leaf.color) : osg::Vec3f(1, 1, 1)) * 0.6f, std::abs(opacity)};
}

}

/** What a SensorNode keeps between frames. Several cameras may be culled at once. */
class SensorCache
{
public:
    void cull(SensorNode& node, InnerNode& inner, osgUtil::CullVisitor& visitor)
    {
        ShapeDrawable& drawable = inner.drawable();
        const osg::BoundingBox& box = drawable.getBoundingBox();
        // This also keeps a sensor out of another's map.
        if (!box.valid() || isDepthOnly(visitor.getCurrentCamera()))
            return;
        const std::shared_ptr<const Snapshot> snapshot = drawable.snapshot();
        if (snapshot && snapshot->isEndless)
            return drawable.warnNotDrawn("a SensorNode's shape must be finite. Intersect it with a Sphere");
        if (!snapshot || !snapshot->gpuField->code || visitor.isCulled(box) ||
            (visitor.getComputeNearFarMode() != osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR &&
             !visitor.updateCalculatedNearFar(*visitor.getModelViewMatrix(), box)))
            return;

        const std::lock_guard lock(_mutex);
        const auto frame = std::make_shared<SensorFrame>();
        frame->uniforms = {{},
                           node.getSeenColor(),
                           node.getUnseenColor(),
                           node.getLineColor(),
                           boundaryColorOf(*snapshot),
                           static_cast<float>(node.getLineWidth()),
                           Int(node.getGroundLine()),
                           0,
                           0.0f};
        frame->marksGround = node.getGroundLine() || node.getSeenColor().a() > 0.0f || node.getUnseenColor().a() > 0.0f;
        frame->segments = segmentsOf(node, inner, snapshot->gpuField->field);
        DrawItem item{nullptr, DrawItem::layers, snapshot->gpuField->field->box, {}};
        if (node.getOccluders())
        {
            const osg::NodePath path = visitor.getNodePath();
            const osg::Matrixd mapFromSensor =
                viewshedFor(path, node.getResolution())
                    .cull(visitor, Occluders(*node.getOccluders(), path), item.shapeBox, *frame);
            frame->uniforms.mapFromScene = rowsOf(snapshot->space.localFromUnit() * mapFromSensor);
        }

        // All of it is drawn with the layers, opaque or not.
        const auto asLayers = std::make_shared<Snapshot>(*snapshot);
        asLayers->firstLayer = asLayers->opaqueEnd = 0;
        asLayers->terrain.reset();
        asLayers->nodeName = node.getName();
        item.snapshot = asLayers;
        item.sensor = frame;
        addToFrame(visitor, item);
        item.job = DrawItem::sensorMarks;
        // The ground line is centred on the shape's surface.
        item.shapeBox = grown(item.shapeBox, 0.02 * longestSide(item.shapeBox));
        if (frame->marksGround || frame->segments)
            addToFrame(visitor, std::move(item));
    }

    void own(osg::Node* occluders)
    {
        const std::lock_guard lock(_mutex);
        _owned = occluders;
    }

    /** If the sensor is below its occluders, a reference to them would keep both alive for ever. */
    void disownIfOn(const osg::NodePath& path)
    {
        const std::lock_guard lock(_mutex);
        if (std::find(path.begin(), path.end(), _owned.get()) != path.end())
            _owned.release();
    }

    void releaseGLObjects(osg::State* state)
    {
        const std::lock_guard lock(_mutex);
        for (const auto& entry : _viewsheds)
            entry.second.viewshed.releaseGLObjects(state);
    }

private:
    struct Placed
    {
        Viewshed viewshed;
        std::uint64_t lastUse;
    };

    /** A node that is in several places has a map for each. */
    Viewshed& viewshedFor(const osg::NodePath& path, unsigned resolution)
    {
        ++_culls;
        eraseIf(_viewsheds, [&](const auto& entry) {
            return entry.second.viewshed.resolution() != resolution ||
                   entry.second.lastUse + 8 * _viewsheds.size() + 64 < _culls;
        });
        auto found = _viewsheds.find(path);
        if (found == _viewsheds.end())
            found = _viewsheds.emplace(path, Placed{Viewshed(resolution), 0}).first;
        found->second.lastUse = _culls;
        return found->second.viewshed;
    }

    std::shared_ptr<AppendBuffer<Texel>> segmentsOf(const SensorNode& node, const InnerNode& inner,
                                                    const std::shared_ptr<const Field>& field)
    {
        const std::pair wanted(node.getEdgeLines(), node.getSpokes());
        if (std::exchange(_linesField, field).lock() == field && std::exchange(_linesWanted, wanted) == wanted)
            return _segments;
        _linesWanted = wanted;
        const SensorLines lines = wanted.first || wanted.second ? linesOf(inner) : SensorLines();
        std::vector<Texel> ends;
        for (const auto& [isWanted, list] : {std::pair(wanted.first, &lines.edges), {wanted.second, &lines.spokes}})
            for (std::size_t i = 0; isWanted && i < list->size(); ++i)
                ends.push_back(texelOf(((*list)[i] - field->tape.space.center) / field->tape.space.scale));
        _segments = ends.empty() ? nullptr : std::make_shared<AppendBuffer<Texel>>();
        if (_segments)
            _segments->append(ends);
        return _segments;
    }

    /** The cull of occluders that are above the sensor comes to it again. */
    std::recursive_mutex _mutex;
    osg::ref_ptr<osg::Node> _owned;
    std::uint64_t _culls = 0;
    std::map<osg::NodePath, Placed> _viewsheds;
    std::weak_ptr<const Field> _linesField;
    std::pair<bool, bool> _linesWanted;
    std::shared_ptr<AppendBuffer<Texel>> _segments;
};

SensorNode::SensorNode(Shape* shape)
    : _inner(new InnerNode(*this, *this, shape)), _cache(std::make_unique<SensorCache>())
{
}

SensorNode::SensorNode(const SensorNode& other, const osg::CopyOp& copyop)
    : osg::Group(other, copyop), PropertyOwner(other), ParameterOwner(other), _occluders(other._occluders),
      _inner(new InnerNode(*this, *this, *other._inner, copyop)), _cache(std::make_unique<SensorCache>())
{
    copyProperties(other);
    _cache->own(_occluders.get());
}

SensorNode::~SensorNode()
{
    _inner->disown();
}

void SensorNode::accept(osg::NodeVisitor& visitor)
{
    if (visitor.getTraversalMode() != osg::NodeVisitor::TRAVERSE_PARENTS)
        _cache->disownIfOn(visitor.getNodePath());
    if (visitor.validNodeMask(*this) && !survivesFlattening(*this, visitor))
        osg::Group::accept(visitor);
}

void SensorNode::traverse(osg::NodeVisitor& visitor)
{
    if (osgUtil::CullVisitor* cull = visitor.asCullVisitor())
        _cache->cull(*this, *_inner, *cull);
    _inner->follow(visitor);
    osg::Group::traverse(visitor);
}

osg::BoundingSphere SensorNode::computeBound() const
{
    osg::BoundingSphere bound = osg::Group::computeBound();
    bound.expandBy(_inner->getBound());
    return bound;
}

void SensorNode::releaseGLObjects(osg::State* state) const
{
    osg::Group::releaseGLObjects(state);
    _inner->releaseGLObjects(state);
    _cache->releaseGLObjects(state);
}

void SensorNode::setShape(Shape* shape)
{
    _inner->setShape(shape);
}

const Shape* SensorNode::getShape() const
{
    return _inner->getShape();
}

void SensorNode::setOccluders(osg::Node* occluders)
{
    // These keep the Optimizer from replacing them.
    if (occluders)
        occluders->getOrCreateStateSet();
    if (occluders && occluders->asTransform())
        occluders->setDataVariance(DYNAMIC);
    _occluders = occluders;
    _cache->own(occluders);
    for (const osg::NodePath& path : getParentalNodePaths())
        _cache->disownIfOn(path);
}

bool SensorNode::isVisible(const osg::Vec3d& point) const
{
    const osg::NodePathList paths = getParentalNodePaths();
    const osg::NodePath path = paths.empty() ? osg::NodePath() : paths.front();
    const osg::Matrixd worldFromSensor = osg::computeLocalToWorld(path);
    if (!Query(*_inner, worldFromSensor).isInside(point))
        return false;
    // A point on an occluder is not hidden by it, and neither is a sensor that sits on one.
    const osg::Vec3d margin = (point - worldFromSensor.getTrans()) * 1e-4;
    return !_occluders || !Occluders(*_occluders, path).cross(worldFromSensor.getTrans() + margin, point - margin);
}

SDFNode* SensorNode::getShapeNode()
{
    return _inner.get();
}

const PropertyTable& SensorNode::getPropertyTable() const
{
    // Never destroyed: a host may keep nodes in statics of its own.
    static const PropertyTable& table = *[] {
        using Range = Property::Range;
        const SensorNode& defaults = *new SensorNode;
        defaults.ref();
        auto* all = new PropertyTable("SensorNode", defaults);
        all->add("SeenColor", defaults._seenColor, Range::Fraction);
        all->add("UnseenColor", defaults._unseenColor, Range::Fraction);
        all->addChoice("EdgeLines", defaults._hasEdgeLines, {"FALSE", "TRUE"});
        all->addChoice("Spokes", defaults._hasSpokes, {"FALSE", "TRUE"});
        all->addChoice("GroundLine", defaults._hasGroundLine, {"FALSE", "TRUE"});
        all->add("LineColor", defaults._lineColor, Range::Fraction);
        all->add("LineWidth", defaults._lineWidth).between(0.5, 16);
        all->add("Resolution", defaults._resolution, Range::Whole).between(16, 4096);
        return all;
    }();
    return table;
}

}
