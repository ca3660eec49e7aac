#pragma once

#include <osgSDF/LitScene>
#include <osgSDF/src/node/MeshCache.h>
#include <osgSDF/src/render/data/SceneFrame.h>

#include <osgUtil/CullVisitor>

#include <unordered_map>

// What a LitScene does in the cull traversal. SceneCull.cpp has the order in which its leaves are drawn, and
// CasterSearch.cpp finds what casts.

namespace osgSDF {

/** A drawable, and one of the places where it is drawn. */
using Placements = std::unordered_multimap<const osg::Drawable*, osg::Matrixd>;

struct Receivers
{
    /** The meshes that receive nothing. */
    Placements unlit;
    /** A bit for each light that shines on some receiver, but is off in the LitScene's own state. */
    unsigned addedLights = 0;
};

/** Fills in the frame's casters and bounds, out of view too. */
Receivers findCasters(LitScene& scene, osgUtil::CullVisitor& cull, MeshCache& meshes, SceneFrame& frame);

/** Traverses the children, and sets up the bin that draws them. */
void cullLitScene(LitScene& scene, osgUtil::CullVisitor& cull, MeshCache& meshes);

/** Gives an endless item the MaxDistance of the LitScene that is being culled, if that has one. */
void applySceneDistance(DrawItem& item);

/** Gives an item the settings of the LitScene that is being culled, if there is one. */
void applyLitScene(osgUtil::CullVisitor& cull, DrawItem& item);

}
