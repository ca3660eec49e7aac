#pragma once

#include <osgSDF/src/profile/Region.h>

// Divides curves into edges that are within a tolerance of them, or only rough if that is 0.

namespace osgSDF {

/** Appends all but the first point of an arc. Angles are in radians, anticlockwise. */
void appendArc(Ring& points, const osg::Vec2d& center, const osg::Vec2d& from, double angle, double tolerance);

/** From the commands of a Path. Throws Error. */
std::vector<Polyline> polylinesOf(const NamedNumbers& commands, double tolerance);

/** Each of those is closed. Throws Error. */
Region filledPath(const NamedNumbers& commands, FillRule rule, double tolerance);

}
