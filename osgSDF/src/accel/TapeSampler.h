#pragma once

#include <osgSDF/src/accel/PruningOctree.h>

namespace osgSDF {

/** Reads a tape's field for a lattice, eight points at a time, in the units of its shape. Thread-safe. */
class TapeSampler
{
public:
    /** The tape must outlive it. */
    explicit TapeSampler(const Tape& tape);

    /** These two are at the corners of a box. */
    Lanes valuesAt(const osg::Vec3d& center, const osg::Vec3d& halfSize) const;
    LaneIntervals boundsAt(const osg::Vec3d& center, const osg::Vec3d& halfSize, double radius) const;
    /** Premultiplied. */
    osg::Vec4f colorAt(const osg::Vec3d& point) const;

private:
    LanePoints cornersOf(const osg::Vec3d& center, const osg::Vec3d& halfSize) const;
    Lanes inOwnUnits(const Lanes& values) const { return scaled(values, static_cast<float>(_tape.space.scale)); }

    const Tape& _tape;
    std::optional<PruningOctree> _octree;
};

}
