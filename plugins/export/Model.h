// A scene as a flat list of solids and the places where they stand.

#pragma once

#include "Surface.h"

#include <osgSDF/RenderSettings>

namespace exporting {

/** A Geode, or a drawable outside one. */
struct Solid
{
    /** Valid UTF-8, with no control characters. It may be empty. */
    std::string name;
    /** At least one, each with triangles. */
    std::vector<Surface> surfaces;
};

struct Placement
{
    std::size_t solid;
    /** Into the model's unit. It is affine, finite and not singular. */
    osg::Matrixd matrix;
};

struct Model
{
    /** The first that the scene states. */
    osgSDF::Unit unit = osgSDF::Unit::Unspecified;
    std::vector<Solid> solids;
    std::vector<Placement> placements;
};

/** All that a scene shows, with its shapes meshed. Warns of what is left out. Throws std::runtime_error. */
Model modelOf(const osg::Node& scene, double tolerance);

/** For messages, at the start of a sentence. */
std::string titleOf(const std::string& name);

}
