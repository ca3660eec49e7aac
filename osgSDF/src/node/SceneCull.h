#pragma once

#include <osgSDF/LitScene>
#include <osgSDF/src/render/data/SceneFrame.h>

#include <osgUtil/CullVisitor>

#include <mutex>
#include <unordered_map>

// What a LitScene does in the cull traversal. SceneCull.cpp has the order in which its leaves are drawn, and
// CasterSearch.cpp finds what casts.

namespace osgSDF {

/** The hierarchies and samples of a LitScene's meshes. Safe from several cull threads. */
class MeshCache
{
public:
    /** Builds it anew if the Geometry has changed. */
    std::shared_ptr<const TriangleBvh> bvhOf(const osg::Geometry& geometry);
    /**
     * For a Geometry whose hierarchy is current, under a stretch whose longest axis is 1. They are at least as fine as
     * `count` asks. Null once it has been seen under many different stretches, and for fine ones while it deforms.
     */
    std::shared_ptr<const MeshSamples> samplesOf(const osg::Geometry& geometry, const osg::Vec3d& stretch, int count);
    /** Ends a cull. Forgets those of Geometries that have been deleted. */
    void collectGarbage();

private:
    struct Sampled
    {
        osg::Vec3d stretch;
        int count = 0;
        std::shared_ptr<const MeshSamples> samples = {};
    };
    struct Entry
    {
        osg::observer_ptr<const osg::Geometry> geometry;
        std::size_t revision = 0;
        std::shared_ptr<const TriangleBvh> bvh;
        /** Until then, counted in culls, it is taken to be deforming. */
        std::uint64_t restsAt = 0;
        std::vector<Sampled> sampled = {};
    };

    std::mutex _mutex;
    std::uint64_t _culls = 0;
    std::unordered_map<const osg::Geometry*, Entry> _entries;
};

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
