#pragma once

// OpenSCAD's solids that are a region moved along or about Z, with the facets that OpenSCAD 2021.01 gives them.

#include "Facets.h"
#include "Statement.h"

namespace scad {

/** With this many facets in a turn, a surface is taken as smooth. It is then at most 0.06% of its radius off. */
constexpr unsigned smoothSides = 96;

/** A statement's $fn, $fa and $fs. */
struct Fineness
{
    explicit Fineness(const Statement& statement);

    /** Of a full circle. At most 1,024. */
    unsigned sides(double radius) const;

    double count, angle, length;
};

/** A cube, or a linear_extrude. */
struct Extruded
{
    Region region;
    double bottom = 0.0, height = 0.0;
    /** Of the top, anticlockwise. */
    double twist = 0.0;
    osg::Vec2d scale = {1.0, 1.0};
    unsigned slices = 1;

    /** The sides are planes, so slices change nothing. */
    bool hasFlatSides() const { return twist == 0.0 && scale.x() == scale.y(); }
    std::size_t triangleCount() const { return 2 * cornerCountOf(region) * (slices + std::size_t{1}); }
    /** With endless slices. */
    double smoothVolume() const;
};

/** A sphere, a cylinder or a rotate_extrude. */
struct Revolved
{
    /** Its x is the radius. */
    Region region;
    double start = 0.0, angle = 360.0;
    /** Over that angle. */
    unsigned sides = 3;

    bool isSmooth() const { return sides * 360.0 >= smoothSides * std::abs(angle); }
};

// The region is empty if the solid is.
Extruded cubeOf(const Statement& cube);
Extruded linearExtrusionOf(const Statement& statement, Region region);
Revolved sphereOf(const Statement& sphere);
Revolved cylinderOf(const Statement& cylinder);
Revolved rotateExtrusionOf(const Statement& statement, Region region);

Facets facetsOf(const Extruded& solid);
Facets facetsOf(const Revolved& solid);

}
