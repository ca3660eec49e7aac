// The small geometric types that queries and meshing share.

#pragma once

#include <osgSDF/src/util/Boxes.h>
#include <osgSDF/src/util/HalfSpaces.h>

#include <optional>

namespace osgSDF {

/** Gives +Z for a zero vector. */
inline osg::Vec3d safeNormalize(const osg::Vec3d& v)
{
    return v.length2() > 0.0 ? v / v.length() : osg::Vec3d(osg::Z_AXIS);
}

/** The point of a convex polygon that is nearest to the origin. */
template <class Polygon>
osg::Vec3d nearestIn(const Polygon& polygon)
{
    osg::Vec3d normal, best = polygon[0];
    for (std::size_t i = 2; i < polygon.size(); ++i)
        normal += (polygon[i - 1] - polygon[0]) ^ (polygon[i] - polygon[0]);
    bool isAbove = normal.length2() > 0.0;
    for (std::size_t i = 0; i < polygon.size(); ++i)
    {
        const osg::Vec3d &from = polygon[i], run = polygon[(i + 1) % polygon.size()] - from;
        const osg::Vec3d onEdge = from + run * std::clamp(-(from * run) / (run.length2() + 1e-300), 0.0, 1.0);
        best = onEdge.length2() < best.length2() ? onEdge : best;
        isAbove &= (from ^ run) * normal >= 0.0;
    }
    return isAbove ? normal * (normal * polygon[0] / normal.length2()) : best;
}

/** The result of a query. The normal has length 1 and points out of the solid. */
struct SurfacePoint
{
    osg::Vec3d point;
    osg::Vec3d normal;
    double distance;
};

/** The direction has length 1. The length may be infinite. */
struct Segment
{
    osg::Vec3d start;
    osg::Vec3d direction;
    double length;

    osg::Vec3d at(double t) const { return start + direction * t; }
    /** A lower bound on where the segment enters a sphere. Infinite if it misses. */
    double sphereEntry(const osg::Vec3d& center, double radius) const
    {
        const double t = (center - start) * direction;
        return (at(std::clamp(t, 0.0, length)) - center).length() > radius ? infinity : t - radius;
    }
};

}
