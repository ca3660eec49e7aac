#pragma once

#include <osgSDF/src/bricks/Voxels.h>

#include <osg/BoundingBox>

#include <cstdint>
#include <unordered_map>

namespace osgSDF {

/**
 * Voxels as a field that is negative in the solid, on a lattice of cubes. Voxels that are not cubes are resampled. Past
 * the grid's sides the field is positive, so the solid ends half a voxel beyond the outermost samples.
 */
class VoxelField
{
public:
    /** The lattice begins this many steps before the first voxel. */
    static constexpr int margin = 3;

    /** `sign` is -1 if the solid has the higher values. Throws Error if the lattice would be too large. */
    VoxelField(const Voxels& voxels, const osg::Vec3d& spacing, float isoValue, float sign);

    /** The side of a cube. */
    double step() const { return _step; }
    IndexBox all() const { return {{}, _counts + osg::Vec3i(2 * margin, 2 * margin, 2 * margin)}; }
    /** The lattice points that some voxels affect. */
    IndexBox latticeOf(const IndexBox& voxels) const;

    void read(const IndexBox& region, float* values) const;
    float at(const osg::Vec3i& point) const;
    bool hasColors() const { return _voxels.hasColors(); }
    /** That of the nearest voxel. */
    std::uint32_t colorAt(const osg::Vec3f& point) const;
    /** False only if the field has one sign throughout the region. */
    bool mayCross(const IndexBox& region) const;

private:
    const Voxels& _voxels;
    float _isoValue, _sign;
    double _step;
    /** Voxels for each step. */
    osg::Vec3d _density;
    osg::Vec3i _counts;
};

/**
 * The surface of a VoxelField as a pyramid of surfels (Pfister et al., "Surfels", 2000): one for each cell that it
 * crosses, at each power of two. A surfel is a thick disc that holds those below it, so the distance to it is a bound.
 */
class VoxelSurface
{
public:
    struct Surfel
    {
        osg::Vec3f center, normal;
        float radius, halfThickness;
    };
    /** The cells of one brick. X varies fastest in the bits, and the surfels follow those. */
    struct Patch
    {
        std::uint64_t cells = 0;
        std::vector<Surfel> surfels = {};
        osg::BoundingBoxf box = {};
    };

    /** The level at which one brick covers the field. It is at least 2. */
    explicit VoxelSurface(int topLevel) : _levels(topLevel + 1) {}

    /** After the field has changed at these lattice points. */
    void update(const VoxelField& field, const IndexBox& changed);

    /** Null if the surface does not cross that brick. */
    const Patch* find(int level, const osg::Vec3i& brick) const;
    osg::BoundingBoxf box() const;

private:
    Patch coarsePatch(int level, const osg::Vec3i& brick) const;

    std::vector<std::unordered_map<std::uint64_t, Patch>> _levels;
};

}
