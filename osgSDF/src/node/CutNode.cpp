#include <osgSDF/CutNode>

#include <osgSDF/src/node/CutCache.h>
#include <osgSDF/src/node/CutCull.h>

namespace osgSDF {

CutNode::CutNode(Shape* shape) : _inner(new InnerNode(*this, *this, shape)), _cache(std::make_unique<CutCache>()) {}

CutNode::CutNode(const CutNode& other, const osg::CopyOp& copyop)
    : osg::Group(other, copyop), PropertyOwner(other), ParameterOwner(other), _keep(other._keep), _up(other._up),
      _inner(new InnerNode(*this, *this, *other._inner, copyop)), _cache(std::make_unique<CutCache>())
{
}

CutNode::~CutNode()
{
    _inner->disown();
}

void CutNode::accept(osg::NodeVisitor& visitor)
{
    if (visitor.validNodeMask(*this) && !survivesFlattening(*this, visitor))
        osg::Group::accept(visitor);
}

void CutNode::traverse(osg::NodeVisitor& visitor)
{
    if (osgUtil::CullVisitor* cull = visitor.asCullVisitor())
        return cullCutNode(*this, *cull, [&] { osg::Group::traverse(visitor); });
    if (osgUtil::IntersectionVisitor* picker = visitor.asIntersectionVisitor())
        return intersectCutNode(*this, *picker);
    _inner->follow(visitor);
    osg::Group::traverse(visitor);
}

osg::BoundingSphere CutNode::computeBound() const
{
    osg::BoundingSphere bound = osg::Group::computeBound();
    // A pit can reach below the ground's own bound. A far cutter, or a huge one, must not spoil the home position.
    if (const osg::BoundingSphere& own = _inner->getBound();
        own.valid() && own.radius() < bound.radius() && own.intersects(bound))
        bound.expandBy(own);
    return bound;
}

void CutNode::releaseGLObjects(osg::State* state) const
{
    osg::Group::releaseGLObjects(state);
    _inner->releaseGLObjects(state);
    _cache->releaseGLObjects(state);
}

void CutNode::setShape(Shape* shape)
{
    _inner->setShape(shape);
}

const Shape* CutNode::getShape() const
{
    return _inner->getShape();
}

SDFNode* CutNode::getShapeNode()
{
    return _inner.get();
}

const PropertyTable& CutNode::getPropertyTable() const
{
    // Never destroyed: a host may keep nodes in statics of its own.
    static const PropertyTable& table = *[] {
        const CutNode& defaults = *new CutNode;
        defaults.ref();
        auto* all = new PropertyTable("CutNode", defaults);
        all->addChoice("Keep", defaults._keep, {"Outside", "Inside"});
        all->add("Up", defaults._up);
        return all;
    }();
    return table;
}

}
