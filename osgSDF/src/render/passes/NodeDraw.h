#pragma once

#include <osgSDF/src/render/data/Snapshot.h>
#include <osgSDF/src/render/gpu/ContextObjects.h>

namespace osgSDF {

/** x, y, width and height, in the window. */
using Rectangle = std::array<int, 4>;

/** The part of the viewport that a box of scene space can cover, with a margin. It may be empty. */
Rectangle rectangleAround(const osg::BoundingBoxd& box, const ViewUniforms& view, const HostState& host);

/** One node, as one camera is to draw it. */
struct NodeDraw
{
    /** Adds the box to the view. Keeps references to the first three arguments. */
    NodeDraw(ContextObjects& contextObjects, const HostState& hostState, const DrawItem& drawItem,
             const UnitSpace& sceneSpace, const ViewUniforms& nodeView);

    Rectangle rectangle() const;

    ContextObjects& objects;
    const HostState& host;
    const DrawItem& item;
    const Snapshot& snapshot = *item.snapshot;
    UnitSpace scene;
    ViewUniforms view;
    bool isBeyondNearPlane;
    /** All of its keys. Each pass takes those that it depends on. */
    Variant variant;
    /** The instances to draw, unless all are. */
    std::vector<std::size_t> instanceOrder;
    /** In place of the host's, or null. */
    const HostUniforms* hostUniforms = nullptr;
    /** As in EffectsUniforms, if a LitScene traces the reflections. */
    std::optional<float> maxMirrorRoughness;
    /** For a cutter whose view is that of a mesh. */
    osg::Matrixd unitFromScene;
};

}
