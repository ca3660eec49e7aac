#include "Tree.h"

#include "Warnings.h"

#include <osgSDF/CutNode>
#include <osgSDF/SensorNode>
#include <osgSDF/Shapes>

#include <osg/ComputeBoundsVisitor>
#include <osg/PagedLOD>
#include <osg/ProxyNode>
#include <osg/Sequence>
#include <osg/Transform>

#include <algorithm>

namespace sdfedit {
namespace {

osgSDF::Operator* asOperator(osg::Object& item)
{
    return dynamic_cast<osgSDF::Operator*>(&item);
}

osg::Group* asOpenGroup(osg::Object& item)
{
    osg::Node* node = item.asNode();
    const bool isClosed =
        !node || node->asGeode() || dynamic_cast<osg::ProxyNode*>(node) || dynamic_cast<osg::PagedLOD*>(node);
    return isClosed ? nullptr : node->asGroup();
}

/** Calls `use` if the item is a node that holds a shape. */
template <class Use>
bool withHolder(osg::Object& item, Use use)
{
    const auto tryOne = [&](auto* holder) { return holder && (use(*holder), true); };
    return tryOne(asSdfNode(item)) || tryOne(dynamic_cast<osgSDF::CutNode*>(&item)) ||
           tryOne(dynamic_cast<osgSDF::SensorNode*>(&item));
}

unsigned nodeCount(osg::Object& item)
{
    return asOpenGroup(item) ? asOpenGroup(item)->getNumChildren() : 0;
}

bool isAtOrAbove(const osg::Node& upper, const osg::Node& lower)
{
    for (const osg::NodePath& path : lower.getParentalNodePaths())
        if (std::find(path.begin(), path.end(), &upper) != path.end())
            return true;
    return false;
}

void exchangeNode(osg::Group& group, unsigned index, bool removes, osg::Node* added)
{
    if (added && isAtOrAbove(*added, group))
        throw Refusal({"A group cannot contain itself."});
    if (removes && added)
        group.setChild(index, added);
    else if (!isContainer(group))
        throw Refusal(
            {std::string("The children of a ") + group.className() + " can be hidden, but their count stays."});
    else if (added)
        group.insertChild(index, added);
    else
        group.removeChildren(index, 1);
}

void exchangeShape(osgSDF::Operator& group, unsigned index, bool removes, osgSDF::Shape* added)
{
    Warnings warnings;
    if (!(!added    ? group.removeChildren(index, 1)
          : removes ? group.setChild(index, added)
                    : group.insertChild(index, added)))
        throw Refusal({warnings.take()});
}

}

Path parentOf(Path path)
{
    path.pop_back();
    return path;
}

Path childOf(Path path, unsigned index)
{
    path.push_back(index);
    return path;
}

bool isWithin(const Path& inner, const Path& outer)
{
    return inner.size() >= outer.size() && std::equal(outer.begin(), outer.end(), inner.begin());
}

osgSDF::Shape* asShape(osg::Object& item)
{
    return dynamic_cast<osgSDF::Shape*>(&item);
}

osgSDF::SDFNode* asSdfNode(osg::Object& item)
{
    return dynamic_cast<osgSDF::SDFNode*>(&item);
}

bool holdsShape(osg::Object& item)
{
    return withHolder(item, [](auto& /*holder*/) {});
}

osgSDF::Shape* shapeOf(osg::Object& item)
{
    osgSDF::Shape* shape = nullptr;
    withHolder(item, [&](auto& holder) { shape = holder.getShape(); });
    return shape;
}

unsigned childCount(osg::Object& item)
{
    if (const osgSDF::Operator* group = asOperator(item))
        return group->getNumChildren();
    return nodeCount(item) + (shapeOf(item) ? 1 : 0);
}

osg::Object* childAt(osg::Object& item, unsigned index)
{
    if (osgSDF::Operator* group = asOperator(item))
        return group->getChild(index);
    if (index == nodeCount(item))
        return shapeOf(item);
    return index < nodeCount(item) ? asOpenGroup(item)->getChild(index) : nullptr;
}

bool isPrimitive(const osgSDF::Shape& shape)
{
    const bool hasOutline =
        dynamic_cast<const osgSDF::Extrusion*>(&shape) || dynamic_cast<const osgSDF::Revolution*>(&shape);
    return !shape.asOperator() || (hasOutline && shape.asOperator()->getNumChildren() == 0);
}

bool isFlat(const osgSDF::Shape& shape)
{
    const osgSDF::Shape* first = &shape;
    while (first && first->asOperator() &&
           (!dynamic_cast<const osgSDF::ComplexOperator*>(first) || dynamic_cast<const osgSDF::Hull*>(first)))
        first = first->asOperator()->getChild(0);
    return dynamic_cast<const osgSDF::Profile*>(first) != nullptr;
}

bool isContainer(osg::Object& item)
{
    if (const osgSDF::Shape* shape = asShape(item))
        return osgSDF::getMaxChildren(*shape) > 2 && !isPrimitive(*shape);
    // These keep a value, a range or a time for each child.
    osg::Group* group = asOpenGroup(item);
    return group && !group->asSwitch() && !dynamic_cast<osg::LOD*>(group) && !dynamic_cast<osg::Sequence*>(group);
}

void exchangeChild(osg::Object& parent, unsigned index, osg::Object* removed, osg::Object* added)
{
    osgSDF::Shape* shape = added ? asShape(*added) : nullptr;
    if (asOpenGroup(parent) && !shape && !(removed && asShape(*removed)))
        exchangeNode(*asOpenGroup(parent), std::min(index, nodeCount(parent)), removed != nullptr,
                     added ? added->asNode() : nullptr);
    else if (asOperator(parent) && shape == added)
        exchangeShape(*asOperator(parent), index, removed != nullptr, shape);
    else if (shape != added || shapeOf(parent) != removed ||
             !withHolder(parent, [&](auto& holder) { holder.setShape(shape); }))
        throw Refusal({std::string("A ") + parent.className() + " cannot hold that."});
}

bool isHidden(osg::Object& item)
{
    return item.asNode() ? item.asNode()->getNodeMask() == 0 : asShape(item)->getHidden();
}

osg::Matrixd matrixOf(osg::Object& item)
{
    if (const osgSDF::Shape* shape = asShape(item))
    {
        const osg::Vec3d radians = shape->getRotation() * osg::DegreesToRadians(1.0);
        return osg::Matrixd::scale(shape->getScale()) *
               osg::Matrixd::rotate(radians.x(), osg::X_AXIS, radians.y(), osg::Y_AXIS, radians.z(), osg::Z_AXIS) *
               osg::Matrixd::translate(shape->getPosition());
    }
    if (const osgSDF::SDFNode* node = asSdfNode(item); node && node->getNumInstances() > 0)
        return node->getInstanceMatrix(0);
    osg::Matrixd matrix;
    if (const osg::Transform* transform = item.asNode()->asTransform())
        transform->computeLocalToWorldMatrix(matrix, nullptr);
    return matrix;
}

osg::BoundingBoxd boundsOf(osg::Object& item)
{
    const osg::ref_ptr<osg::Node> node = item.asNode() ? item.asNode() : new osgSDF::SDFNode(asShape(item));
    osg::ComputeBoundsVisitor visitor;
    node->accept(visitor);
    const osg::BoundingBox& box = visitor.getBoundingBox();
    return box.valid() ? osg::BoundingBoxd(box._min, box._max) : osg::BoundingBoxd();
}

}
