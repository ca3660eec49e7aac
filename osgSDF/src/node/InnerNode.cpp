#include <osgSDF/src/node/InnerNode.h>

#include <osg/MatrixTransform>
#include <osgUtil/Optimizer>

namespace osgSDF {
namespace {

using Flattener = osgUtil::Optimizer::FlattenStaticTransformsDuplicatingSharedSubgraphsVisitor;

struct FlattenerAccess : Flattener
{
    static const std::vector<osg::Matrix>& droppedMatrices(const Flattener& flattener)
    {
        return flattener.*&FlattenerAccess::_matrixStack;
    }
};

}

InnerNode::InnerNode(osg::Group& owner, ParameterOwner& parameters, Shape* shape)
{
    drawable().setOwner(&parameters);
    addParent(&owner);
    setShape(shape);
}

InnerNode::InnerNode(osg::Group& owner, ParameterOwner& parameters, const InnerNode& other, const osg::CopyOp& copyop)
    : InnerNode(owner, parameters,
                other.getShape() && (copyop.getCopyFlags() & osg::CopyOp::DEEP_COPY_SHAPES) != 0
                    ? osg::clone(other.getShape(), copyop)
                    : const_cast<Shape*>(other.getShape()))
{
}

void InnerNode::follow(osg::NodeVisitor& visitor)
{
    if (visitor.getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR ||
        dynamic_cast<osgUtil::Optimizer::FlattenStaticTransformsVisitor*>(&visitor))
        accept(visitor);
}

bool survivesFlattening(osg::Node& node, const osg::NodeVisitor& visitor)
{
    const auto* flattener =
        visitor.getVisitorType() == osg::NodeVisitor::NODE_VISITOR ? dynamic_cast<const Flattener*>(&visitor) : nullptr;
    if (!flattener)
        return false;
    const std::vector<osg::Matrix>& dropped = FlattenerAccess::droppedMatrices(*flattener);
    osg::Group* parent = flattener->getNodePath().empty() ? nullptr : flattener->getNodePath().back()->asGroup();
    if (dropped.empty() || !parent)
        return true;
    const osg::ref_ptr<osg::MatrixTransform> transform = new osg::MatrixTransform(dropped.back());
    transform->setDataVariance(osg::Object::DYNAMIC);
    transform->addChild(&node);
    parent->replaceChild(&node, transform);
    return true;
}

}
