#pragma once

#include <osgSDF/src/profile/PolygonTable.h>

// What the shapes that are made of profiles share.

namespace osgSDF {

/** An upright extrusion about z = 0. */
std::shared_ptr<const ComplexPrimitive> extruded(const Outline& outline, double height, double rounding = 0.0);

/**
 * Bounds the change of osgSDF_wall while its scale goes from one pair of factors to another, per unit of that way.
 * `reach` is that of the polygon, and `extent` that of the points at which it is evaluated.
 */
double wallSlopeOf(const osg::Vec2d& from, const osg::Vec2d& to, double twist, double reach, double extent);

}
