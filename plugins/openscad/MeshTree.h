#pragma once

// Booleans of meshes. They are never evaluated in 3D: a plane's cut through one is the same boolean of 2D cuts.

#include "Facets.h"
#include "Statement.h"

#include <functional>

namespace scad {

struct MeshTree
{
    /** A leaf has facets. Any other is a Union, a Difference or an Intersection of its children. */
    Kind kind = Kind::Union;
    std::vector<MeshTree> children;
    Facets facets;
    /** Holds the solid. */
    osg::BoundingBoxd box;
    std::size_t triangleCount = 0;

    explicit MeshTree(Facets leaf);
    MeshTree(Kind operation, std::vector<MeshTree> operands);
};

/** Is told of work as it is done, in corners, and may throw. */
using Meter = std::function<void(std::size_t)>;

/** At z = 0. A face that lies in that plane counts, whichever side its solid is on. */
Region cutOf(const MeshTree& tree, const Meter& meter);
Region shadowOf(const MeshTree& tree, const Meter& meter);
/** Points of the solid, among which are all of its corners. */
std::vector<osg::Vec3d> cornersOf(const MeshTree& tree, const Meter& meter);

}
