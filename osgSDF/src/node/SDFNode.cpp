#include <osgSDF/SDFNode>

#include <osgSDF/src/node/InnerNode.h>

#include <osgDB/Registry>

// A program that has made a node can save it, even if it is linked statically.
USE_SERIALIZER_WRAPPER_LIBRARY(osgSDF)

namespace osgSDF {
namespace {

bool append(SDFNode& node, const Instance& instance)
{
    return trySetting(node, [&] {
        if (node.getNumInstances() == maxInstances)
            throw Error(tooManyInstances);
        checkInstance(instance);
        ShapeDrawable::of(node).editInstances().append(instance);
    });
}

/** Throws Error. */
const Instance& instanceAt(const SDFNode& node, unsigned index)
{
    if (index >= node.getNumInstances())
        throw Error("SDFNode \"" + node.getName() + "\" has no instance " + std::to_string(index) + ".");
    return ShapeDrawable::of(node).getInstances()->all()[index];
}

Instance instanceOf(const SDFNode& node, unsigned index)
{
    Instance instance;
    trySetting(node, [&] { instance = instanceAt(node, index); });
    return instance;
}

template <class Value>
void editInstance(SDFNode& node, unsigned index, Value Instance::*member, const Value& value)
{
    trySetting(node, [&] {
        Instance instance = instanceAt(node, index);
        instance.*member = value;
        instance.source.reset();
        checkInstance(instance);
        ShapeDrawable::of(node).editInstances().set(index, instance);
    });
}

}

SDFNode::SDFNode(Shape* shape)
{
    osg::Group::insertChild(0, new ShapeDrawable);
    ShapeDrawable::of(*this).setOwner(this);
    setShape(shape);
}

SDFNode::SDFNode(const SDFNode& other, const osg::CopyOp& copyop)
    : osg::Geode(other, copyop), RenderSettings(other), ParameterOwner(other)
{
    // Even a shallow copy needs a drawable of its own, or setShape on one node would change both.
    osg::Group::setChild(0, new ShapeDrawable(ShapeDrawable::of(other), copyop));
    ShapeDrawable::of(*this).setOwner(this);
    if (getShape() && (copyop.getCopyFlags() & osg::CopyOp::DEEP_COPY_SHAPES))
        setShape(osg::clone(getShape(), copyop));
}

SDFNode::~SDFNode()
{
    ShapeDrawable::of(*this).setOwner(nullptr);
}

void SDFNode::accept(osg::NodeVisitor& visitor)
{
    if (!visitor.validNodeMask(*this) || survivesFlattening(*this, visitor))
        return;
    osgUtil::IntersectionVisitor* picker = visitor.asIntersectionVisitor();
    if (!picker)
        return osg::Geode::accept(visitor);
    visitor.pushOntoNodePath(this);
    intersect(*picker, *this);
    visitor.popFromNodePath();
}

void SDFNode::setShape(Shape* shape)
{
    ShapeDrawable::of(*this).setRootShape(shape);
}

const Shape* SDFNode::getShape() const
{
    return ShapeDrawable::of(*this).getRootShape();
}

void SDFNode::setRenderSettings(const RenderSettings& settings)
{
    RenderSettings::operator=(settings);
    ShapeDrawable::of(*this).setSettings(*this);
}

void SDFNode::propertyChanged(const Property& /*property*/)
{
    ShapeDrawable::of(*this).setSettings(*this);
}

bool SDFNode::addInstance(const osg::Matrixd& matrix)
{
    return append(*this, {matrix, {}});
}

bool SDFNode::addInstance(const osg::Matrixd& matrix, const osg::Vec4& color)
{
    return append(*this, {matrix, color});
}

bool SDFNode::removeInstances(unsigned index, unsigned count)
{
    if (index >= getNumInstances() || count == 0)
        return false;
    ShapeDrawable::of(*this).editInstances().remove(index, std::min(count, getNumInstances() - index));
    return true;
}

unsigned SDFNode::getNumInstances() const
{
    return getInstanced() ? static_cast<unsigned>(ShapeDrawable::of(*this).getInstances()->all().size()) : 0;
}

void SDFNode::setInstanced(bool isInstanced)
{
    ShapeDrawable::of(*this).setInstanced(isInstanced);
}

bool SDFNode::getInstanced() const
{
    return ShapeDrawable::of(*this).getInstances() != nullptr;
}

void SDFNode::setInstanceMatrix(unsigned index, const osg::Matrixd& matrix)
{
    editInstance(*this, index, &Instance::matrix, matrix);
}

osg::Matrixd SDFNode::getInstanceMatrix(unsigned index) const
{
    return instanceOf(*this, index).matrix;
}

void SDFNode::setInstanceColor(unsigned index, const osg::Vec4& color)
{
    editInstance(*this, index, &Instance::color, std::optional(color));
}

osg::Vec4 SDFNode::getInstanceColor(unsigned index) const
{
    return instanceOf(*this, index).color.value_or(osg::Vec4(1, 1, 1, 1));
}

bool SDFNode::hasInstanceColor(unsigned index) const
{
    return instanceOf(*this, index).color.has_value();
}

void SDFNode::removeInstanceColor(unsigned index)
{
    editInstance(*this, index, &Instance::color, {});
}

void SDFNode::setName(const std::string& name)
{
    osg::Geode::setName(name);
    ShapeDrawable::of(*this).setNodeName(name);
}

bool SDFNode::refuseChildren() const
{
    OSG_WARN << "osgSDF: the drawables of SDFNode \"" << getName()
             << "\" cannot be changed. Put other drawables in a Geode beside it, and use setShape." << std::endl;
    return false;
}

}
