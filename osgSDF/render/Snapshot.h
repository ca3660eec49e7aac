#pragma once

#include <osgSDF/render/InstanceSet.h>
#include <osgSDF/render/Model.h>
#include <osgSDF/shape/NodeSettings.h>

#include <osg/Matrix>

namespace osgSDF {

/** A node as the cull traversal found it. */
struct Snapshot
{
    std::shared_ptr<const Model> model;
    /** Null unless the node is instanced. */
    std::shared_ptr<const PackedInstances> instances;
    std::string nodeName;
    NodeSettings settings;

    const Cast& cast() const { return model->field->cast; }
    /** Solids before this index have some opaque walls. */
    unsigned opaqueEnd() const { return cast().before(Substance::Translucent); }
    /** Solids from this index on are layers: they are not all opaque. */
    unsigned firstLayer() const
    {
        return instances && instances->isAnyTranslucent ? 0 : cast().before(Substance::Mixed);
    }
    unsigned solidCount() const { return static_cast<unsigned>(cast().solids.size()); }
};

struct DrawItem
{
    enum Job
    {
        opaqueParts,
        /** The same for a camera that keeps no colour, such as a shadow map's. */
        opaqueDepth,
        layers
    };

    std::shared_ptr<const Snapshot> snapshot;
    Job job;
    /** Around the job's solids, in the shape's space. An endless one is cut down to what is in sight. */
    osg::BoundingBoxd shapeBox;
    osg::Vec3d viewpoint;
    osg::ref_ptr<const osg::RefMatrix> modelView = {};
    /** Costly enough to be worth asking first whether it is hidden. */
    bool isHeavy = false;
    /** Only to tell bins apart: the layers of one share a copy of the scene's depth. */
    const void* bin = nullptr;

    /** In the node's space. */
    const osg::BoundingBoxd& box() const { return snapshot->instances ? snapshot->instances->box : shapeBox; }
};

}
