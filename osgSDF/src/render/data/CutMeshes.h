#pragma once

#include <osgSDF/src/bricks/TriangleBvh.h>

#include <map>

namespace osgSDF {

/** A texel of four unsigned integers. */
using BitTexel = std::array<std::uint32_t, 4>;

/** What a cutter's draws need beside its field, in one frame. */
struct CutFrame
{
    /** As in CutUniforms. */
    float keptSide = 1.0f;
    /**
     * Six texels for each mesh that caps close: three rows that take the cutter's unit space to the mesh's box, as a
     * unit cube; the vertical there, and the MeshKind; an eighth of its address in `triangles`, the number of its
     * nodes, and its orientation; an eighth of the address after it, and the side of its grid.
     */
    std::shared_ptr<AppendBuffer<Texel>> meshes = {};
    std::shared_ptr<AppendBuffer<BitTexel>> triangles = {};
    std::size_t triangleTexels = 0;
};

/**
 * The hierarchies of a CutNode's meshes in one buffer, which a shader can walk in turn. A node is one texel: its box,
 * in 16 bits for each side; and its count of triangles, in two bits, with its first one or else its skip. The
 * triangles' corners follow, and then a grid of winding numbers, which settles most points of a large, closed mesh.
 */
class CutMeshes
{
public:
    struct Placed
    {
        std::shared_ptr<const TriangleBvh> bvh;
        /** To the cutter's own space. */
        osg::Matrixd matrix;
    };

    /** Fills in the frame's buffers. `up` is in the cutter's own space. Throws Error if they do not fit. */
    void list(const std::vector<Placed>& meshes, const osg::Matrixd& ownFromUnit, const osg::Vec3d& up,
              CutFrame& frame);

private:
    struct Entry
    {
        std::uint32_t address, size;
    };

    std::shared_ptr<AppendBuffer<BitTexel>> _pool;
    std::map<std::weak_ptr<const TriangleBvh>, Entry, std::owner_less<>> _entries;
};

}
