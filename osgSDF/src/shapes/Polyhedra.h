#pragma once

#include <osgSDF/src/model/ComplexPrimitive.h>

namespace osgSDF {

struct ConvexFacet
{
    std::array<osg::Vec3d, 3> corners;
    /** Outwards, of length 1. */
    osg::Vec3d normal;
};

/** A convex polyhedron, grown by `rounding`. It may be flat, and its facets may have no area. */
std::shared_ptr<const ComplexPrimitive> convexPolyhedron(const std::vector<ConvexFacet>& facets, double rounding);

}
