#pragma once

#include <osgSDF/Path>
#include <osgSDF/src/model/ShapeType.h>

// Boolean operations and offsets of polygons, by Clipper. All of it throws Error past the limits.

namespace osgSDF {

/** Of a list in a file. */
constexpr std::size_t mostCorners = 20000;
/** Of a region whose curves have been divided. */
constexpr std::size_t mostEdges = 400000;

inline double cross(const osg::Vec2d& a, const osg::Vec2d& b)
{
    return a.x() * b.y() - a.y() * b.x();
}

/** Turned anticlockwise, by radians. */
inline osg::Vec2d turned(const osg::Vec2d& v, double angle)
{
    const double cosine = std::cos(angle), sine = std::sin(angle);
    return {v.x() * cosine - v.y() * sine, v.x() * sine + v.y() * cosine};
}

/** At z = 0. */
osg::BoundingBoxd boxOf(const Region& region);
/** The greatest distance of any of its points from the origin. */
double reachOf(const Region& region);
Ring rectangleRing(const osg::Vec2d& low, const osg::Vec2d& high);
/** The matrix keeps the XY plane. */
Region transformed(Region region, const osg::Matrixd& matrix);
/** Adds the rings as they are. */
void append(std::vector<Ring>& rings, const std::vector<Ring>& more);

/** The rings may cross. */
Region filled(const std::vector<Ring>& rings, FillRule rule = FillRule::NonZero);
/** `role` is Union, Intersect or Subtract. */
Region combined(const Region& a, const Region& b, Role role);
/** As a disc would roll. A `tolerance` of 0 is rough, here and below. */
Region offsetBy(const Region& region, double distance, double tolerance);
Region convexHullOf(const Region& region);

struct Polyline
{
    std::vector<osg::Vec2d> points;
    bool isClosed = false;
};

/** Of open lines, with round joins. Ends that are not round are cut square at their points. */
Region roundlyStroked(const std::vector<Polyline>& lines, double width, bool hasRoundEnds, double tolerance);

/** For Property::Items. */
void checkRing(const Property& property, const std::vector<double>& corners);
/** By the even-odd rule. */
Region polygonRegion(const Ring& outline, std::vector<Ring> holes);

}
