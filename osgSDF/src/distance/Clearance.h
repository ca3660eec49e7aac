#pragma once

#include <osgSDF/src/distance/Bodies.h>

namespace osgSDF {

/** A point of one body's surface, and the point of another's that is closest to it. */
struct PointPair
{
    /** Negative if the first is inside the other body. */
    double distance;
    osg::Vec3d first, second;
    /** The way to move the second body to part the two. */
    osg::Vec3d normal;

    PointPair reversed() const { return {distance, second, first, -normal}; }
};

/**
 * The point of a finite body's surface at which the signed distance to another body is least, if that is below about
 * `limit`. Throws Error.
 *
 * Branch and bound over the first body's triangles finds the basins that can hold it, to a thousandth of the smaller
 * body's size. Projected gradient descent on the true surfaces then finds the bottom of each, as in Macklin et al.,
 * "Local Optimization for Robust Signed Distance Field Collision" (2020).
 */
std::optional<PointPair> findLeastDistance(const Body& first, const Body& second, double limit);

}
