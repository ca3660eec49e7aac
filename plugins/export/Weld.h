#pragma once

#include "Surface.h"

#include <array>

namespace exporting {

/** A mesh whose triangles share their vertices, whatever their normals and colours. */
struct WeldedMesh
{
    std::vector<osg::Vec3d> points;
    /** Each has three different vertices. */
    std::vector<std::array<unsigned, 3>> triangles;
    /** For each corner of each triangle: sRGB and alpha, a byte each, with red in the highest. */
    std::vector<std::array<std::uint32_t, 3>> colors;
    /** Each edge has two triangles, which run along it in opposite directions. */
    bool isClosed = false;
};

WeldedMesh weld(const std::vector<Surface>& surfaces);

}
