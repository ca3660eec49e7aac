#pragma once

#include <osgSDF/Sweep>
#include <osgSDF/src/model/ShapeType.h>

namespace osgSDF {

/** Holds all that a box passes through. Throws Error if the Sweep's lists do not agree. */
osg::BoundingBoxd sweptBox(const Sweep& sweep, const osg::BoundingBoxd& child);

/** What the search along a path must know of the child, in the units of a tape. */
struct SweptChild
{
    osg::BoundingBoxd box;
    /** The least width of any of its parts. */
    double thickness;
    double minGradient;
    bool isConvex;
};

/** The table of shaders/shared/sweep.glsl. The Sweep's units are `scale` of the tape's. */
std::vector<Texel> sweepTable(const Sweep& sweep, const SweptChild& child, double scale);

/** For a Sweep whose child is a profile. */
ShapeType::Variant sweptProfileVariant();

}
