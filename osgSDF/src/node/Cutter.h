#pragma once

#include <osgSDF/CutNode>
#include <osgSDF/src/node/InnerNode.h>

namespace osgSDF {

/** A CutNode on the path that is being traversed. */
struct Cutter
{
    /** Nothing for any other node, and for a CutNode with no shape or a faulty one. */
    static std::optional<Cutter> of(const osg::Node& node, const osg::Matrixd& matrix);

    ShapeDrawable& drawable() const { return node->_inner->drawable(); }
    CutCache& cache() const { return *node->_cache; }
    bool keepsInside() const { return node->getKeep() == Keep::Inside; }
    osg::Vec3d up() const { return safeNormalize(node->getUp()); }
    /** A point of its own space. What lies on its surface goes. */
    bool removes(const osg::Vec3d& point) const;

    const CutNode* node;
    std::shared_ptr<const Field> field;
    /** From its own space to that of the traversal, and back. */
    osg::Matrixd matrix, inverse;
};

/** The outermost is first. */
using Cutters = std::vector<Cutter>;

enum class Fate
{
    Kept,
    /** Perhaps in part. */
    Cut,
    Removed
};

/** Of all that lies in a box, which `matrix` takes to the space of the traversal. */
Fate fateOf(const osg::BoundingBoxd& box, const osg::Matrixd& matrix, const Cutters& cutters);

}
