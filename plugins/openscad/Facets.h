#pragma once

// Triangle meshes, for the operations that need a solid's corners.

#include "Region.h"

#include <array>

namespace scad {

constexpr std::size_t mostTriangles = 5000000;

using Face = std::vector<unsigned>;
using Triangle = std::array<unsigned, 3>;

/** Triangles run anticlockwise when seen from outside. */
struct Facets
{
    std::vector<osg::Vec3d> vertices;
    std::vector<Triangle> triangles;
};

/** Adds triangles that fill rings which lie in about one plane, and face as the outlines do. */
void addFace(Facets& facets, const std::vector<Face>& rings);
/** Joins equal vertices, drops unused ones and collapsed triangles, and turns the whole right side out. */
Facets welded(const Facets& facets);
Facets transformed(Facets facets, const osg::Matrixd& matrix);

double volumeOf(const Facets& facets);
/** Each edge is run as often one way as the other. */
bool isClosed(const Facets& facets);

/** What z = 0 cuts after a matrix. A vertex on that plane is below it. It is right only within a `window` that is
 * valid. */
Region sliceOf(const Facets& facets, const osg::Matrixd& matrix = {}, const osg::BoundingBoxd& window = {});
Region shadowOf(const Facets& facets);

}
