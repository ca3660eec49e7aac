#pragma once

#include <osg/BoundingBox>
#include <osg/Matrixd>

#include <algorithm>
#include <array>
#include <limits>

// Helpers for bounding boxes. An invalid box is empty, and the sides of an endless one are at infinity.

namespace osgSDF {

constexpr double infinity = std::numeric_limits<double>::infinity();

inline osg::BoundingBoxd everywhere()
{
    return {-infinity, -infinity, -infinity, infinity, infinity, infinity};
}

inline bool isEndless(const osg::BoundingBoxd& box)
{
    return box.valid() && box.radius2() == infinity;
}

inline osg::BoundingBoxd grown(const osg::BoundingBoxd& box, double by)
{
    return box.valid() ? osg::BoundingBoxd(box._min - osg::Vec3d(by, by, by), box._max + osg::Vec3d(by, by, by)) : box;
}

inline double longestSide(const osg::BoundingBoxd& box)
{
    const osg::Vec3d size = box._max - box._min;
    return box.valid() ? std::max({size.x(), size.y(), size.z()}) : 0.0;
}

inline osg::Vec3d clampedTo(const osg::BoundingBoxd& box, osg::Vec3d point)
{
    for (int axis = 0; axis < 3; ++axis)
        point[axis] = std::clamp(point[axis], box._min[axis], box._max[axis]);
    return point;
}

/** Where a matrix takes each axis. */
inline std::array<osg::Vec3d, 3> axesOf(const osg::Matrixd& m)
{
    return {{{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)}}};
}

/** The edge of a cube with the volume that the matrix gives a unit cube. */
inline double meanScaleOf(const osg::Matrixd& m)
{
    const auto [x, y, z] = axesOf(m);
    return std::cbrt(std::abs(x * (y ^ z)));
}

inline bool isMirroring(const osg::Matrixd& m)
{
    const auto [x, y, z] = axesOf(m);
    return x * (y ^ z) < 0.0;
}

inline bool contains(const osg::BoundingBoxd& outer, const osg::BoundingBoxd& inner)
{
    return outer.contains(inner._min) && outer.contains(inner._max);
}

/** The coordinates that tapes and shaders work in. The shape lies in [-1, 1]^3, so floats suffice wherever it is. */
struct UnitSpace
{
    osg::Vec3d center;
    double scale = 1.0;

    osg::BoundingBoxd toUnit(const osg::BoundingBoxd& box) const
    {
        return {(box._min - center) / scale, (box._max - center) / scale};
    }
    osg::BoundingBoxd toLocal(const osg::BoundingBoxd& box) const
    {
        return {box._min * scale + center, box._max * scale + center};
    }
    bool operator==(const UnitSpace& other) const { return center == other.center && scale == other.scale; }
};

}
