// Paths of lines and cubic Béziers.

#pragma once

#include <osg/BoundingBox>
#include <osg/Matrixd>
#include <osg/Vec2d>

#include <array>
#include <string_view>
#include <vector>

namespace svg {

struct Segment
{
    static Segment line(const osg::Vec2d& from, const osg::Vec2d& to);

    /** For `t` from 0 to 1. */
    osg::Vec2d at(double t) const;
    Segment part(double from, double to) const;
    // Directions of travel, of length 1.
    osg::Vec2d startDirection() const;
    osg::Vec2d endDirection() const;

    /** A line has its inner two at its thirds. Not all are the same. */
    std::array<osg::Vec2d, 4> points;
    bool isCurve;
};

struct Contour
{
    osg::Vec2d start;
    /** None for a dot. If it is closed, the last ends at `start`. */
    std::vector<Segment> segments = {};
    bool isClosed = false;
};

using Outline = std::vector<Contour>;

/** Reads the absolute M, L, C and Z that cairo writes. Throws. */
Outline parseOutline(std::string_view data);
/** Anticlockwise, whichever way the corners go. */
Contour convexPolygon(std::vector<osg::Vec2d> corners);

Outline transformed(Outline outline, const osg::Matrixd& matrix);
/** The box of its control points, at z = 0. */
osg::BoundingBoxd boxOf(const Outline& outline);
/** Whether it is one rectangle, with its sides along the axes. */
bool isBox(const Outline& outline);

}
