#pragma once

#include <osgSDF/src/node/Cutter.h>

// What a CutNode does in the cull traversal, and for intersectors.

namespace osgSDF {

/** Those above the node that this thread is culling, in its render stage. */
Cutters cuttersAbove(osgUtil::CullVisitor& cull);

/** Has the meshes that `descend` culls drawn with the cutter, and adds the caps. */
void cullCutNode(CutNode& node, osgUtil::CullVisitor& cull, const std::function<void()>& descend);

/** Adds what the CutNodes above leave of an SDFNode. */
void cullBelowCutters(ShapeDrawable& drawable, osgUtil::CullVisitor& cull);

/** Traverses the children. Line and ray intersectors then lose the hits that are cut away, and get those of caps. */
void intersectCutNode(CutNode& node, osgUtil::IntersectionVisitor& visitor);

inline double simulationTimeOf(const osg::NodeVisitor& visitor)
{
    return visitor.getFrameStamp() ? visitor.getFrameStamp()->getSimulationTime() : 0.0;
}

}
