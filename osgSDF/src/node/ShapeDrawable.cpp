#include <osgSDF/src/node/ShapeDrawable.h>

#include <osgSDF/src/bounds/FramingBox.h>
#include <osgSDF/src/bricks/BrickPages.h>
#include <osgSDF/src/node/Batch.h>
#include <osgSDF/src/node/CutCull.h>
#include <osgSDF/src/node/ParameterAccess.h>
#include <osgSDF/src/node/SceneCull.h>
#include <osgSDF/src/render/gpu/ContextObjects.h>
#include <osgSDF/src/render/passes/Effects.h>

#include <osg/ClipPlane>
#include <osgUtil/IncrementalCompileOperation>
#include <osgUtil/Statistics>

namespace osgSDF {
namespace {

osg::BoundingBox roundedOutwards(const osg::BoundingBoxd& exact)
{
    osg::BoundingBox box;
    for (int axis = 0; axis < 3 && exact.valid(); ++axis)
    {
        auto& low = box._min[axis] = static_cast<osg::BoundingBox::value_type>(exact._min[axis]);
        auto& high = box._max[axis] = static_cast<osg::BoundingBox::value_type>(exact._max[axis]);
        low = low > exact._min[axis] ? std::nextafter(low, -FLT_MAX) : low;
        high = high < exact._max[axis] ? std::nextafter(high, FLT_MAX) : high;
    }
    return box;
}

bool computesNearFar(const osgUtil::CullVisitor& visitor)
{
    return visitor.getComputeNearFarMode() != osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR;
}

/** Clips an endless box to MaxDistance around the viewpoint, and fits near and far to it. False if none is in view. */
bool clipToMaxDistance(osgUtil::CullVisitor& visitor, DrawItem& item)
{
    applySceneDistance(item);
    const osg::Matrixd modelView = *visitor.getModelViewMatrix();
    const double maxDistance = item.snapshot->settings.getMaxDistance();
    // A shadow camera inherits the viewer's viewpoint. OSG holds it in floats, so it is read in eye space, where it is
    // small, and transformed in doubles.
    const osg::Vec3d inEye = visitor.getReferenceViewPoint();
    item.viewpoint = inEye * osg::Matrixd::inverse(modelView);
    item.shapeBox = item.shapeBox.intersect(grown({item.viewpoint, item.viewpoint}, maxDistance));
    if (!item.shapeBox.valid() || item.viewpoint.isNaN() || !computesNearFar(visitor))
        return item.shapeBox.valid() && !item.viewpoint.isNaN();

    const double depth = maxDistance * osg::Vec3d(modelView(0, 2), modelView(1, 2), modelView(2, 2)).length();
    osg::BoundingBoxd eyeBox;
    for (unsigned corner = 0; corner < 8; ++corner)
        eyeBox.expandBy(item.shapeBox.corner(corner) * modelView);
    const double nearest = std::max(-eyeBox.zMax(), -inEye.z() - depth);
    const double farthest = std::min(-eyeBox.zMin(), -inEye.z() + depth);
    if (farthest < 0.0)
        return false;
    visitor.setCalculatedNearPlane(std::min<double>(visitor.getCalculatedNearPlane(), nearest));
    visitor.setCalculatedFarPlane(std::max<double>(visitor.getCalculatedFarPlane(), farthest));
    return true;
}

bool hasClipPlanes(const osgUtil::StateGraph* graph)
{
    for (; graph; graph = graph->_parent)
        for (GLenum mode = GL_CLIP_PLANE0; graph->getStateSet() && mode < GL_CLIP_PLANE0 + 8; ++mode)
            if (graph->getStateSet()->getMode(mode) & osg::StateAttribute::ON)
                return true;
    return false;
}

}

ShapeDrawable::ShapeDrawable()
{
    setSupportsDisplayList(false);
    // OSG calls compileGLObjects only for a drawable that uses display lists or buffers.
    setUseVertexBufferObjects(true);
}

ShapeDrawable::ShapeDrawable(const ShapeDrawable& other, const osg::CopyOp& copyop)
    : osg::Drawable(other, copyop), _isEndless(other._isEndless), _nodeName(other._nodeName), _settings(other._settings)
{
    setRootShape(other.getRootShape());
    if (other._instances)
        _instances = std::make_unique<InstanceSet>(other._instances->all());
}

ShapeDrawable::~ShapeDrawable()
{
    if (_cache)
        _cache->removeUser(*this);
}

void ShapeDrawable::setRootShape(Shape* shape)
{
    std::shared_ptr<FieldCache> cache = shape ? FieldCache::of(*shape) : nullptr;
    if (_cache)
        _cache->removeUser(*this);
    _cache = std::move(cache);
    if (_cache)
        _cache->addUser(*this, narrowBandOf(_settings));
    _snapshot.reset();
    _mayReadTime = true;
    requestTraversals(_cache && (_cache->mayNeedTime() || ShapeAccess::mayHaveTerms(*shape)), false);
    dirtyBound();
}

void ShapeDrawable::expressionsChanged()
{
    _mayReadTime = _owner && ParameterAccess::readsTime(*_owner);
    if (_mayReadTime)
        requestTraversals(true, _isEndless);
    dirtyBound();
}

void ShapeDrawable::setSettings(const RenderSettings& settings)
{
    _settings = settings;
    ++_revision;
    _isSnapshotStale = true;
    if (_cache)
        _cache->addUser(*this, narrowBandOf(_settings));
    dirtyBound();
}

void ShapeDrawable::requestTraversals(bool isAnimated, bool isEndless)
{
    setNumChildrenRequiringUpdateTraversal(isAnimated ? 1 : 0);
    if (std::exchange(_isEndless, isEndless) != isEndless)
        setCullingActive(!isEndless);
}

void ShapeDrawable::setNodeName(const std::string& name)
{
    _nodeName = name;
    ++_revision;
    _isSnapshotStale = true;
}

InstanceSet* ShapeDrawable::setInstanced(bool isInstanced)
{
    if (isInstanced != (_instances != nullptr))
        _instances = isInstanced ? std::make_unique<InstanceSet>() : nullptr;
    _meshSource.reset();
    dirtyBound();
    return _instances.get();
}

std::shared_ptr<const SolidSet> ShapeDrawable::solids() const
{
    return _cache ? _cache->solids() : std::make_shared<const SolidSet>(std::make_shared<const Field>(), nullptr, 0.0);
}

std::vector<PlacedInstance> ShapeDrawable::copies(const SolidSet& set, const osg::Matrixd& matrix) const
{
    const std::vector<Instance> single(1);
    const std::vector<Instance>& instances = _instances ? _instances->all() : single;
    std::vector<PlacedInstance> all;
    for (unsigned i = 0; i < instances.size() && !(_instances && isEndless(set.field->box)); ++i)
        if (const UnitTransform pose(set.field->tape.space, instances[i].matrix * matrix); !pose.isSingular())
            all.push_back({pose, i, instances[i].color});
    return all;
}

void ShapeDrawable::accept(osg::PrimitiveFunctor& functor) const
{
    if (dynamic_cast<osgUtil::Statistics*>(&functor))
        return;
    const std::shared_ptr<const SolidSet> set = solids();
    std::unique_lock lock(_meshMutex);
    if (std::exchange(_meshSource, set).lock() != set)
    {
        TessellationSettings settings;
        settings.hasColorDetail = false;
        const Tessellation result = tessellate(*set, copies(*set, {}), settings);
        _mesh = withFloatVertices(result.geometry.get(), {});
        if (!_mesh)
            OSG_WARN << "osgSDF: node \"" << _nodeName << "\" has no triangles. " << result.error << std::endl;
    }
    const osg::ref_ptr<const osg::Geometry> mesh = _mesh;
    lock.unlock();
    if (mesh)
        mesh->accept(functor);
}

void ShapeDrawable::setTime(double time)
{
    if (_owner && _mayReadTime)
        ParameterAccess::setTime(*_owner, time);
    if (_cache)
        _cache->setTime(time);
}

void ShapeDrawable::accept(osg::NodeVisitor& visitor)
{
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR && visitor.getFrameStamp())
        setTime(visitor.getFrameStamp()->getSimulationTime());
    if (visitor.getVisitorType() == osg::NodeVisitor::CULL_VISITOR && visitor.asCullVisitor())
    {
        if (_cache && visitor.validNodeMask(*this))
            cullBelowCutters(*this, *visitor.asCullVisitor());
        return;
    }
    // The database pager sends one over each tile that it loads, so the grid is built on the pager's thread.
    if (dynamic_cast<osgUtil::StateToCompile*>(&visitor) && getBoundingBox().valid())
        snapshot();
    osg::Drawable::accept(visitor);
}

void ShapeDrawable::cull(osgUtil::CullVisitor& visitor)
{
    const osg::BoundingBox& box = getBoundingBox();
    const osg::Matrix& modelView = *visitor.getModelViewMatrix();
    if (!box.valid() || !modelView.valid() || (isCullingActive() && visitor.isCulled(box)))
        return;
    if (visitor.getFrameStamp() && getNumChildrenRequiringUpdateTraversal() == 0)
        _cache->noteTime(visitor.getFrameStamp()->getSimulationTime());
    // Near and far are fitted to the box, even in the modes that would use primitives.
    if (computesNearFar(visitor) && !_isEndless && !visitor.updateCalculatedNearFar(modelView, box))
        return;

    std::shared_ptr<const Snapshot> current = snapshot();
    // The caps that clip planes cut show colours from inside the solid, which pruning drops unless asked.
    const GpuField* gpuField = current ? current->gpuField.get() : nullptr;
    if (gpuField && gpuField->grid && gpuField->grid->settings.colors == Pruner::Colors::AtSurface &&
        gpuField->field->renderTape().hasSeveralColors && hasClipPlanes(visitor.getCurrentStateGraph()))
    {
        _cache->keepInnerColors();
        current = snapshot();
    }
    if (!current || !current->gpuField->code)
        return;

    if (getStateSet())
        visitor.pushStateSet(getStateSet());
    const auto add = [&](DrawItem item) {
        if (item.shapeBox.valid() && (!_isEndless || clipToMaxDistance(visitor, item)))
            addToFrame(visitor, std::move(item));
    };
    const bool hasColor = !isDepthOnly(visitor.getCurrentCamera());
    add({current, hasColor ? DrawItem::opaqueParts : DrawItem::opaqueDepth, current->opaqueBox, {}});
    if (hasColor && current->firstLayer < current->objectCount)
        add({current, DrawItem::layers, current->layerBox, {}});
    if (getStateSet())
        visitor.popStateSet();
}

std::shared_ptr<const Snapshot> ShapeDrawable::snapshotWithin(const NarrowBand& band)
{
    std::shared_ptr<const Snapshot> current = snapshot();
    if (current && needsBand(*current->gpuField) && _cache->widenBand(band))
        return snapshot();
    return current;
}

std::shared_ptr<const Snapshot> ShapeDrawable::snapshot()
{
    if (!_cache)
        return nullptr;
    const std::lock_guard lock(_mutex);
    try
    {
        std::shared_ptr<const GpuField> gpuField = _cache->gpuField();
        if (_instances && isEndless(gpuField->field->box))
            return nullptr;
        std::shared_ptr<const PackedInstances> instances = _instances ? _instances->packed(*gpuField->field) : nullptr;
        if (std::exchange(_isSnapshotStale, false) || !_snapshot || _snapshot->gpuField != gpuField ||
            _snapshot->instances != instances)
        {
            warnNotDrawn(gpuField->refusal);
            _snapshot =
                std::make_shared<const Snapshot>(std::move(gpuField), std::move(instances), _nodeName, _settings);
        }
        return _snapshot;
    }
    catch (const std::exception& error)
    {
        warnNotDrawn(error.what());
        return nullptr;
    }
}

osg::BoundingBox ShapeDrawable::computeBoundingBox() const
{
    if (!_cache)
        return {};
    const std::lock_guard lock(_mutex);
    try
    {
        const std::shared_ptr<const Field> field = _cache->field();
        if (!field->refusal.empty())
            warnNotDrawn(field->refusal);
        if (std::exchange(_lastFieldWarning, field->warning) != field->warning && !field->warning.empty())
            OSG_WARN << "osgSDF warning: in node \"" << _nodeName << "\", " << field->warning << "." << std::endl;
        // OSG's viewers compute the bounds after the update and before the cull, so this is in time for the frame.
        auto& self = const_cast<ShapeDrawable&>(*this);
        self._mayReadTime = _owner && ParameterAccess::readsTime(*_owner);
        self.requestTraversals(field->isAnimated || _mayReadTime, isEndless(field->box));
        if (_isEndless && _instances)
            throw Error("an endless shape cannot have instances. Use a Repeat, or intersect it with a Box");
        if (_isEndless)
            return roundedOutwards(framingBoxOf(field->tape, field->regionOfInterest, _settings.getMaxDistance()));
        return roundedOutwards(_instances ? _instances->packed(*field)->box : field->box);
    }
    catch (const std::exception& error)
    {
        warnNotDrawn(error.what());
        return {};
    }
}

void ShapeDrawable::warnNotDrawn(const std::string& reason) const
{
    if (std::exchange(_lastWarning, reason) != reason && !reason.empty())
        OSG_WARN << "osgSDF: node \"" << _nodeName << "\" is not drawn: " << reason << "." << std::endl;
}

void ShapeDrawable::compileGLObjects(osg::RenderInfo& renderInfo) const
{
    const std::shared_ptr<const Snapshot> current =
        getBoundingBox().valid() ? const_cast<ShapeDrawable*>(this)->snapshot() : nullptr;
    if (!current || !current->gpuField->code)
        return;
    try
    {
        const osg::BoundingBoxd box = grown({current->space.center, current->space.center}, current->space.scale);
        std::vector<DrawItem> items;
        if (current->opaqueBox.valid())
            items.push_back({current, DrawItem::opaqueParts, box, {}});
        if (current->firstLayer < current->objectCount)
            items.push_back({current, DrawItem::layers, box, {}});
        warmUp(*renderInfo.getState(), items);
    }
    catch (const std::exception& error)
    {
        OSG_WARN << "osgSDF: node \"" << _nodeName << "\" could not be compiled: " << error.what() << std::endl;
    }
}

void ShapeDrawable::releaseGLObjects(osg::State* state) const
{
    osg::Drawable::releaseGLObjects(state);
    const std::lock_guard lock(_mutex);
    if (!_snapshot)
        return;
    const GpuField& gpuField = *_snapshot->gpuField;
    ContextObjects::Owners owners{gpuField.code};
    if (gpuField.grid)
        owners.insert({gpuField.grid->pool, gpuField.grid->leaves.pool});
    for (const std::shared_ptr<const Raster>& image : gpuField.images)
        owners.insert(image->pages ? image->pages->identity : image);
    const RenderObjects& objects = gpuField.field->objects;
    owners.insert(objects.materials.textures.begin(), objects.materials.textures.end());
    if (objects.table)
        owners.insert(objects.table);
    if (_snapshot->instances)
        owners.insert(_snapshot->instances->owner);
    osgSDF::releaseGLObjects(owners, state);
}

}
