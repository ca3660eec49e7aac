#pragma once

#include <osgSDF/src/render/data/MeshSamples.h>

#include <osg/observer_ptr>

#include <mutex>
#include <unordered_map>

namespace osgSDF {

/** The hierarchies and samples of a host's meshes. Safe from several threads. */
class MeshCache
{
public:
    /** The one for queries and CutNodes. It is never destroyed. */
    static MeshCache& shared();

    /** Builds it anew if the drawable has changed. Text has no triangles. */
    std::shared_ptr<const TriangleBvh> bvhOf(const osg::Drawable& drawable);
    /**
     * For a Geometry whose hierarchy is current, under a stretch whose longest axis is 1. They are at least as fine as
     * `count` asks. Null once it has been seen under many different stretches, and for fine ones while it deforms.
     */
    std::shared_ptr<const MeshSamples> samplesOf(const osg::Geometry& geometry, const osg::Vec3d& stretch, int count);
    /** Ends a cull. Forgets those of drawables that have been deleted. */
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
        osg::observer_ptr<const osg::Drawable> drawable;
        std::size_t revision = 0;
        std::shared_ptr<const TriangleBvh> bvh;
        /** Until then, counted in culls, it is taken to be deforming. */
        std::uint64_t restsAt = 0;
        std::vector<Sampled> sampled = {};
    };

    std::mutex _mutex;
    std::uint64_t _culls = 0;
    std::unordered_map<const osg::Drawable*, Entry> _entries;
};

}
