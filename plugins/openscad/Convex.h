#pragma once

// Convex hulls, and the Minkowski sums that are made of them.

#include "Facets.h"

namespace scad {

/** Empty if the points lie in one plane. */
Facets convexHull(std::vector<osg::Vec3d> points);

bool isConvex(const Facets& facets);

/** Joins triangles of one plane while they stay convex, as Hertel and Mehlhorn do. */
std::vector<std::vector<osg::Vec3d>> convexFacesOf(const Facets& facets);

/** Each list is a union of solids, which may overlap. */
std::vector<Facets> minkowskiSum(const std::vector<Facets>& a, const std::vector<Facets>& b);

}
