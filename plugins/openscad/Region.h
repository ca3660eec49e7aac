#pragma once

// Polygons with holes, and the operations on them. Clipper does the work, on a grid of 2^-29 of their extent.

#include <osg/BoundingBox>
#include <osg/Matrixd>
#include <osg/Vec2d>

#include <vector>

namespace scad {

using Ring = std::vector<osg::Vec2d>;
/** Its rings do not cross. Outlines run anticlockwise, and holes clockwise. */
using Region = std::vector<Ring>;

enum class Join
{
    Round,
    Miter,
    Chamfer
};

/** Throws if edges cross so often that filling the rings would take long. */
void checkCrossings(const std::vector<Ring>& rings);

/** These take any rings. Regions that are put in one list and filled by fillNonZero() make their union. */
Region fillEvenOdd(const std::vector<Ring>& rings);
Region fillNonZero(const std::vector<Ring>& rings);

Region unite(const std::vector<Region>& regions);
Region subtract(const Region& region, const Region& cutter);
Region intersect(const Region& a, const Region& b);
/** A round join has the corners of a circle of that many `sides`. */
Region offset(const Region& region, double distance, Join join, unsigned sides);
Region convexHull(const std::vector<Ring>& rings);
Region minkowskiSum(const Region& a, const Region& b);

/** Uses only the matrix's X and Y. */
Region transformed(Region region, const osg::Matrixd& matrix);
/** Pieces that make it up, each with at most that many corners. */
std::vector<Region> split(const Region& region, std::size_t mostCorners);

/** A regular polygon with a corner on +X. */
Ring circle(double radius, unsigned sides);
Ring rectangle(const osg::Vec2d& least, const osg::Vec2d& most);
/** Exact at multiples of 90 degrees. */
osg::Vec2d direction(double degrees);

double areaOf(const Ring& ring);
std::size_t cornerCountOf(const std::vector<Ring>& rings);
osg::BoundingBoxd boundsOf(const std::vector<Ring>& rings);

template <class Item>
void append(std::vector<Item>& list, std::vector<Item> more)
{
    list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}
