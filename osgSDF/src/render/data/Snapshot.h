#pragma once

#include <osgSDF/RenderSettings>
#include <osgSDF/src/render/data/GpuField.h>
#include <osgSDF/src/render/data/InstanceSet.h>
#include <osgSDF/src/render/data/TerrainLeaf.h>

#include <osg/Matrix>

namespace osgSDF {

struct CutFrame;
struct SensorFrame;

/** A node as the cull traversal found it. It never changes, so an edit cannot tear a frame that is being drawn. */
struct Snapshot
{
    Snapshot(std::shared_ptr<const GpuField> drawn, std::shared_ptr<const PackedInstances> packed, std::string name,
             const RenderSettings& chosen);

    /** The same, with other settings. */
    std::shared_ptr<const Snapshot> with(const RenderSettings& chosen) const;

    const RenderObjects& objects() const { return gpuField->field->objects; }

    std::shared_ptr<const GpuField> gpuField;
    /** Null unless the node is instanced. */
    std::shared_ptr<const PackedInstances> instances;

    // A frame of many nodes waits on memory, so what each one's draw reads is copied here.
    /** Objects before opaqueEnd have some opaque walls. Those from firstLayer on are not all opaque. */
    unsigned opaqueEnd, firstLayer, objectCount;
    bool hasMaterials, isEndless, hasLooseBounds, hasEstimates;
    /** As in Variant. */
    std::uint8_t effects;
    /** GpuField::work() and Tape::work. */
    float work, workOfValue;
    /** GpuField::coneLipschitz(). */
    float coneLipschitz;
    /** Unset for instances. */
    std::optional<TerrainLeaf> terrain;
    /** As in ViewUniforms. */
    float epsilon, hitTolerance;
    UnitSpace space;
    RenderSettings settings;
    /** In the shape's space. */
    osg::BoundingBoxd opaqueBox, layerBox;

    std::string nodeName;
};

/** One draw of a node. */
struct DrawItem
{
    enum Job
    {
        opaqueParts,
        opaqueDepth, ///< The same for a camera that keeps no colour, such as a shadow map's.
        layers,
        sensorMarks, ///< A sensor's tint and lines, which come before all layers.
        caster       ///< All of it, for the shadows, occlusion and reflections of a LitScene.
    };

    std::shared_ptr<const Snapshot> snapshot;
    Job job;
    /** Around the job's objects, in the shape's space. An endless one is clipped to MaxDistance. */
    osg::BoundingBoxd shapeBox;
    osg::Vec3d viewpoint;
    osg::ref_ptr<const osg::RefMatrix> modelView = {};
    /** Costly enough to be worth an occlusion query. */
    bool isHeavy = false;
    /** Only to tell bins apart: the layers of one share a copy of the scene's depth. */
    const void* bin = nullptr;
    /** The effects of the LitScene above it fall on it. */
    bool receives = false;
    /** Set for a CutNode's cutter, whose caps it draws, and for a SensorNode's shape. */
    std::shared_ptr<const CutFrame> cut = {};
    std::shared_ptr<const SensorFrame> sensor = {};

    /** In the node's space. */
    const osg::BoundingBoxd& box() const { return snapshot->instances ? snapshot->instances->box : shapeBox; }
};

}
