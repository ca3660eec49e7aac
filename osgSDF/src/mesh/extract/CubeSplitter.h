#pragma once

#include <osgSDF/src/mesh/extract/MeshingContext.h>

#include <osg/Vec3i>

namespace osgSDF {

/** The points at which an octree's cubes can have corners. Every ball whose radius is the tolerance holds one. */
struct Lattice
{
    /** Around a finite box. */
    Lattice(const osg::BoundingBoxd& box, double tolerance);

    osg::Vec3d toUnit(const osg::Vec3d& latticePoint) const { return origin + latticePoint * spacing; }

    /** The side of the smallest cube, and how many of them make the side of the root. */
    double spacing;
    int rootSide = 4;
    osg::Vec3d origin;
};

struct Cube
{
    /** The lowest corner and the side, in lattice units. */
    osg::Vec3i corner;
    int side;
    /** In a ContourOctree, the index of the first of eight, or 0 for a leaf. */
    std::uint32_t children = 0;
    /** A bit for each corner that is inside, with X varying fastest. */
    std::uint8_t inside = 0;

    bool hasSurface() const { return children == 0 && inside != 0 && inside != 255; }
    void offsetChildren(std::size_t offset) { children += children == 0 ? 0 : static_cast<std::uint32_t>(offset); }
};

/**
 * Decides how far an octree must be refined to follow a surface, and prunes the tape on the way down. A cube is
 * resolved once its corners' values tell all: the surface in it is flat, and the field's bounds show that it hides no
 * feature. Cubes that have a corner in common agree on its sign.
 */
class CubeSplitter
{
public:
    struct Octant
    {
        Cube cube;
        Lanes corners;
        bool isResolved;
        /** Set unless it is resolved. */
        Instructions instructions;
    };

    CubeSplitter(const MeshingContext& context, const Lattice& lattice);

    /** The result lasts until the next call. */
    const std::array<Octant, laneCount>& split(const Cube& cube, const Instructions& instructions);
    /**
     * A point of a part or a void that is too small for the lattice, if the last cube split has one and no other
     * surface. It matters to distances as much as a large one does. It is looked for only if the context asks.
     */
    const std::optional<osg::Vec3f>& speck() const { return _speck; }

private:
    using Values = std::array<float, 32>;

    Values sample(const Cube& cube, const Instructions& instructions) const;
    bool isResolved(const Octant& octant, const Cell& cell, bool isFlat) const;
    bool areLeavesCoplanar(const Instructions& instructions, const Cell& cell) const;
    bool hidesFeature(const Octant& octant, const osg::Vec3f& center, float side) const;
    std::optional<osg::Vec3f> findSpeck(const Instructions& instructions, const Cell& cell) const;

    const MeshingContext& _context;
    const Tape& _tape;
    const Lattice& _lattice;
    Pruner _pruner;
    std::array<Octant, laneCount> _octants = {};
    std::optional<osg::Vec3f> _speck;
};

}
