#include <osgSDF/render/ShapeBox.h>

#include <osgSDF/render/Batch.h>
#include <osgSDF/render/Contexts.h>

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

bool hasClipPlanes(const osgUtil::StateGraph* graph)
{
    for (; graph; graph = graph->_parent)
    {
        if (!graph->getStateSet())
            continue;
        const osg::StateSet::ModeList& modes = graph->getStateSet()->getModeList();
        for (auto mode = modes.lower_bound(GL_CLIP_PLANE0); mode != modes.end() && mode->first < GL_CLIP_PLANE0 + 8;
             ++mode)
            if (mode->second & osg::StateAttribute::ON)
                return true;
    }
    return false;
}

}

ShapeBox::ShapeBox()
{
    setSupportsDisplayList(false);
}

ShapeBox::ShapeBox(const ShapeBox& other, const osg::CopyOp& copyop)
    : osg::Drawable(other, copyop), _nodeName(other._nodeName)
{
    setRootShape(other.getRootShape());
    if (other._instances)
        _instances = std::make_unique<InstanceSet>(other._instances->all());
}

ShapeBox::~ShapeBox()
{
    if (_live)
        _live->removeUser(*this);
}

void ShapeBox::setRootShape(Shape* shape)
{
    std::shared_ptr<LiveModel> live = shape ? LiveModel::of(*shape) : nullptr;
    if (_live)
        _live->removeUser(*this);
    _live = std::move(live);
    if (_live)
        _live->addUser(*this);
    _snapshot.reset();
    dirtyBound();
}

void ShapeBox::setNodeName(const std::string& name)
{
    _nodeName = name;
}

InstanceSet& ShapeBox::editInstances()
{
    if (!_instances)
        _instances = std::make_unique<InstanceSet>();
    dirtyBound();
    return *_instances;
}

void ShapeBox::dropInstances()
{
    _instances.reset();
    dirtyBound();
}

void ShapeBox::accept(osg::NodeVisitor& visitor)
{
    if (visitor.getVisitorType() != osg::NodeVisitor::CULL_VISITOR || !visitor.asCullVisitor())
        osg::Drawable::accept(visitor);
    else if (_live && visitor.validNodeMask(*this))
        cull(*visitor.asCullVisitor());
}

void ShapeBox::cull(osgUtil::CullVisitor& visitor)
{
    const osg::BoundingBox& box = getBoundingBox();
    const osg::Matrix& modelView = *visitor.getModelViewMatrix();
    if (!box.valid() || !modelView.valid() || (isCullingActive() && visitor.isCulled(box)))
        return;
    // The box stands in for the primitives that some near/far modes would ask for.
    if (visitor.getComputeNearFarMode() != osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR &&
        !visitor.updateCalculatedNearFar(modelView, box))
        return;

    std::shared_ptr<const Snapshot> current = snapshot();
    const Model* model = current ? current->model.get() : nullptr;
    if (model && model->cells && model->cells->settings.colors == Pruner::Colors::AtSurface &&
        model->field->tape.hasSeveralColors && hasClipPlanes(visitor.getCurrentStateGraph()))
    {
        _live->keepInnerColors();
        current = snapshot();
    }
    if (!current || !current->model->code)
        return;

    if (getStateSet())
        visitor.pushStateSet(getStateSet());
    addToFrame(visitor, std::move(current), box);
    if (getStateSet())
        visitor.popStateSet();
}

std::shared_ptr<const Snapshot> ShapeBox::snapshot()
{
    const std::lock_guard lock(_mutex);
    try
    {
        std::shared_ptr<const Model> model = _live->model();
        std::shared_ptr<const PackedInstances> instances = _instances ? _instances->packed(*model->field) : nullptr;
        if (!_snapshot || _snapshot->model != model || _snapshot->instances != instances ||
            _snapshot->nodeName != _nodeName)
        {
            report(model->refusal);
            _snapshot = std::make_shared<const Snapshot>(Snapshot{std::move(model), std::move(instances), _nodeName});
        }
        return _snapshot;
    }
    catch (const std::exception& error)
    {
        report(error.what());
        return nullptr;
    }
}

osg::BoundingBox ShapeBox::computeBoundingBox() const
{
    if (!_live)
        return {};
    const std::lock_guard lock(_mutex);
    try
    {
        const std::shared_ptr<const Field> field = _live->field();
        if (!field->refusal.empty())
            report(field->refusal);
        return roundedOutwards(_instances ? _instances->packed(*field)->box : field->box);
    }
    catch (const std::exception& error)
    {
        report(error.what());
        return {};
    }
}

void ShapeBox::report(const std::string& refusal) const
{
    if (std::exchange(_lastRefusal, refusal) != refusal && !refusal.empty())
        OSG_WARN << "osgSDF: node \"" << _nodeName << "\" is not drawn: " << refusal << "." << std::endl;
}

void ShapeBox::releaseGLObjects(osg::State* state) const
{
    osg::Drawable::releaseGLObjects(state);
    const std::lock_guard lock(_mutex);
    if (!_snapshot)
        return;
    const Model& model = *_snapshot->model;
    ContextObjects::Owners owners{model.code};
    if (model.cells)
        owners.insert({model.cells->pool, model.cells->leaves.pool});
    if (_snapshot->instances)
        owners.insert(_snapshot->instances->owner);
    osgSDF::releaseGLObjects(owners, state);
}

}
