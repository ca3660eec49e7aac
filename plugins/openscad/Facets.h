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

/** What the plane at that height cuts. A vertex on the plane counts as below it. */
Region sliceOf(const Facets& facets, double z);
Region shadowOf(const Facets& facets);

}
