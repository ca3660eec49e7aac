#pragma once

#include <osgSDF/src/profile/PolygonTable.h>

// Evaluates a tree of profiles and operators in the XY plane. All but isProfile throw Error.

namespace osgSDF {

/** Whether its first primitive is a profile. */
bool isProfile(const Shape& shape);

/** In the space of its parent. Its curves are within `tolerance`, or are only rough if that is 0. */
Region regionOf(const Shape& shape, double tolerance);

// These choose a tolerance that suits the size of the result.

/** In the space of its parent. */
Outline outlineOf(const Shape& shape);
/** Their union, in the space of `parent`. */
Outline outlineOfChildren(const Operator& parent);
/** Of a Profile, without its transform. */
Outline ownOutlineOf(const Shape& profile);

}
