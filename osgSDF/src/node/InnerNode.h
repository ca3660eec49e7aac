#pragma once

#include <osgSDF/SDFNode>
#include <osgSDF/src/node/ShapeDrawable.h>

namespace osgSDF {

/**
 * Holds the shape of a CutNode or a SensorNode. That is its parent, so edits reach its bound and its update traversal,
 * but does not list it as a child.
 */
class InnerNode : public SDFNode
{
public:
    InnerNode(osg::Group& owner, ParameterOwner& parameters, Shape* shape);
    /** For the owner's copy constructor. */
    InnerNode(osg::Group& owner, ParameterOwner& parameters, const InnerNode& other, const osg::CopyOp& copyop);

    /** The owner calls this before it is destroyed. */
    void disown()
    {
        removeParent(getParent(0));
        drawable().setOwner(nullptr);
    }
    /** Passes on those visitors that it needs: the update's, and the one that would flatten the transforms above. */
    void follow(osg::NodeVisitor& visitor);

    ShapeDrawable& drawable() const { return ShapeDrawable::of(*this); }

protected:
    ~InnerNode() override = default;
};

/**
 * One pass of the Optimizer drops every static transform, and can move only vertices to make up for it. If this is that
 * pass, the node gets a transform of its own, and must not be visited further.
 */
bool survivesFlattening(osg::Node& node, const osg::NodeVisitor& visitor);

}
