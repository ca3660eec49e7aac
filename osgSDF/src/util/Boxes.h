#pragma once

#include <osg/BoundingBox>
#include <osg/Matrixd>
#include <osg/Vec3i>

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

inline osg::Vec3d toVec3d(const osg::Vec3i& v)
{
    return {static_cast<double>(v.x()), static_cast<double>(v.y()), static_cast<double>(v.z())};
}

/** The box around a finite one under an affine matrix. */
inline osg::BoundingBoxd transformed(const osg::BoundingBoxd& box, const osg::Matrixd& matrix)
{
    osg::BoundingBoxd result;
    for (unsigned corner = 0; corner < 8 && box.valid(); ++corner)
        result.expandBy(box.corner(corner) * matrix);
    return result;
}

/** Where a matrix takes each axis. */
inline std::array<osg::Vec3d, 3> axesOf(const osg::Matrixd& m)
{
    return {{{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)}}};
}

/** The rows that a shader multiplies a point by. */
inline std::array<osg::Vec4f, 3> rowsOf(const osg::Matrixd& m)
{
    const auto row = [&](int i) { return osg::Vec4d(m(0, i), m(1, i), m(2, i), m(3, i)); };
    return {row(0), row(1), row(2)};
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

/** A range of a ray's parameter t. */
using RaySpan = std::pair<double, double>;

inline double nonZero(double value)
{
    return value == 0.0 ? 1e-200 : value;
}

inline RaySpan clipToBox(const osg::Vec3d& origin, const osg::Vec3d& direction, const osg::BoundingBoxd& box,
                         RaySpan span)
{
    for (int axis = 0; axis < 3; ++axis)
    {
        const double inverse = 1.0 / nonZero(direction[axis]);
        const RaySpan slab =
            std::minmax((box._min[axis] - origin[axis]) * inverse, (box._max[axis] - origin[axis]) * inverse);
        span = {std::max(span.first, slab.first), std::min(span.second, slab.second)};
    }
    return span;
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
    osg::Matrixd localFromUnit() const
    {
        return osg::Matrixd::scale(scale, scale, scale) * osg::Matrixd::translate(center);
    }
    bool operator==(const UnitSpace& other) const { return center == other.center && scale == other.scale; }
};

}
