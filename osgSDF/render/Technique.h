#pragma once

#include <osgSDF/render/InstanceSet.h>
#include <osgSDF/render/Model.h>

#include <osg/Matrixd>
#include <osg/State>

namespace osgSDF {

/** A node as the cull traversal found it. */
struct Snapshot
{
    std::shared_ptr<const Model> model;
    /** Null unless the node is instanced. */
    std::shared_ptr<const PackedInstances> instances;
    std::string nodeName;
    double maxDistance;
};

struct DrawItem
{
    std::shared_ptr<const Snapshot> snapshot;
    osg::ref_ptr<const osg::RefMatrix> modelView;
    /** Costly enough to be worth asking first whether it is hidden. */
    bool isHeavy;
    /** In the node's space. That of an endless shape is cut down to what is in sight of the viewpoint. */
    osg::BoundingBoxd box;
    osg::Vec3d viewpoint;
};

/** Draws under the host's current state, which it leaves as it was. Every item's model must have code. */
void drawItems(osg::State& state, const std::vector<DrawItem>& items);

}
