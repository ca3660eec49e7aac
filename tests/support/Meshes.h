#pragma once

#include "Stage.h"

#include <osgSDF/Query>

namespace test {

/** What keeps a mesh from being closed and manifold, also once its vertices are floats. Empty if nothing does. */
std::string flawOf(const osgSDF::Tessellation& mesh);

/** By trying every triangle. `corners` has three for each. */
double distanceToTriangles(const std::vector<osg::Vec3d>& corners, const osg::Vec3d& point);
std::vector<osg::Vec3d> cornersOf(const osgSDF::Tessellation& mesh);

/** A ball of `rings` rings, whose triangles run anticlockwise from outside, and from its top down. */
std::vector<osg::Vec3d> ballCorners(const osg::Vec3d& center, double radius, int rings);
NodePtr modelOf(const std::vector<osg::Vec3d>& corners);

}
