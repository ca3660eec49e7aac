#pragma once

#include <osgSDF/src/bricks/BrickOctree.h>
#include <osgSDF/src/bricks/TriangleTree.h>

namespace osgSDF {

/**
 * Those of a tree's triangles that can be the nearest to a point of a cube. A brick has so few that to test them all is
 * far quicker than to search the tree. Where there are many, it searches the tree after all. Thread-safe.
 *
 * The distance to a triangle is convex. So it lies above its tangent plane, and below the trilinear interpolant of its
 * values at a cube's corners. A triangle whose plane lies above another's interpolant is nowhere the nearest.
 */
class NearbyTriangles
{
public:
    /** An upper bound on the distance in each octant of a cube. It has an element for each corner, and a lane for each
     * octant. */
    using Ceiling = std::array<Lanes, 8>;

    /** For all of space. The tree must outlive it. */
    explicit NearbyTriangles(const TriangleTree& tree) : _tree(&tree), _isListed(tree.triangles().empty()) {}

    bool isEmpty() const { return _isListed && _candidates.empty(); }
    /** As TriangleTree::nearest(), for points of the cube. */
    TriangleTree::Nearest nearest(const LanePoints& points, const Lanes& limits = allLanes(1e18f)) const;

    /** In these, `cube` must lie in this one's. */
    Ceiling ceilingIn(const BrickCube& cube) const;
    /** `own` is ceilingIn(cube). */
    NearbyTriangles narrow(const BrickCube& cube, const Ceiling& own) const;
    /** It also drops the triangles that are everywhere more than `slack` above another ceiling. */
    NearbyTriangles narrow(const BrickCube& cube, const Ceiling& other, float slack) const;

    struct Candidate
    {
        std::uint32_t triangle;
        /** A bit for each octant of the cube in which it can be the nearest. */
        std::uint32_t octants;
    };
    /** Empty if there are too many to list. */
    const std::vector<Candidate>& candidates() const { return _candidates; }

private:
    NearbyTriangles below(const BrickCube& cube, const Ceiling& ceiling, float slack) const;

    const TriangleTree* _tree;
    bool _isListed;
    osg::Vec3f _center;
    std::vector<Candidate> _candidates;
};

}
