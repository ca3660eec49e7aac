#pragma once

#include <osgSDF/src/profile/Region.h>

namespace osgSDF {

/** A region, and how far its edges may be from the curves that they stand for. With 0, it has no curves. */
struct Outline
{
    Region region;
    double tolerance = 0.0;
};

/** What shaders/shared/polygon.glsl reads. Runs of edges that follow a circle become arcs. */
struct PolygonTable
{
    /** The table is relative to `origin`. With `skipsAxis`, edges on x = 0 are no boundary. It must not be empty. */
    PolygonTable(const Outline& outline, const osg::Vec2d& origin, bool skipsAxis = false);

    /** Returns where it begins. */
    std::size_t appendTo(ComplexPrimitive& complex) const;
    double distanceAt(const osg::Vec2d& relative) const;

    std::vector<Texel> texels;
    /** Relative to the origin, at z = 0. */
    osg::BoundingBoxd box;
    /** The width of a long strip with its area and perimeter. */
    double thickness = 0.0;
    std::size_t edgeCount = 0;
    bool isConvex = false;
};

}
