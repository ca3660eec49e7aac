#pragma once

#include <osg/Quat>

#include <vector>

namespace osgSDF {

/** A line, or a circular arc of less than half a turn. */
struct PathPiece
{
    /** The arc that leaves `from` along `direction`, which has length 1. */
    PathPiece(const osg::Vec3d& from, const osg::Vec3d& direction, const osg::Vec3d& to);

    /** For a fraction of its length. */
    osg::Vec3d pointAt(double t) const;
    osg::Quat turnAt(double t) const { return {t * angle, tangent ^ normal}; }

    osg::Vec3d start;
    /** These two are at the start. The second is towards the centre, and for a line is any that is square to it. */
    osg::Vec3d tangent, normal;
    double length;
    double angle = 0.0;
};

/** Whether it ends where it begins. */
bool isLoop(const std::vector<osg::Vec3d>& points);

/**
 * A line between each two points or, if it is smooth, two arcs: a biarc (Rossignac and Requicha 1987). Points on a
 * circle give that circle. No point may be the same as the next. Throws Error.
 */
std::vector<PathPiece> pathThrough(const std::vector<osg::Vec3d>& points, bool isSmooth);

}
