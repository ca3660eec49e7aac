#pragma once

#include <osgSDF/src/mesh/extract/MeshingContext.h>

namespace osgSDF {

/** Checks the triangles that an edge collapse would change, eight at a time: their shape, and then the field on them.
 */
class CollapseCheck
{
public:
    explicit CollapseCheck(const MeshingContext& context) : _context(context), _scale(1.0 / context.tolerance) {}

    /** `position` is where the collapse puts the vertex. */
    void begin(const osg::Vec3d& position)
    {
        _position = position;
        _count = 0;
        _batches.assign(1, {});
    }

    /** A triangle whose first corner moves. */
    void add(const osg::Vec3d& moved, const osg::Vec3d& a, const osg::Vec3d& b)
    {
        Batch& batch = _batches.back();
        const int lane = _count % laneCount;
        setLane(batch.moved, lane, (moved - _position) * _scale);
        setLane(batch.a, lane, (a - _position) * _scale);
        setLane(batch.b, lane, (b - _position) * _scale);
        if (++_count % laneCount == 0)
            _batches.emplace_back();
    }

    /** If the vertex keeps its position and no triangle turns, the field need not be read. */
    bool staysOnSurface(bool keepsPosition);

    /** In tolerances from the new position, so floats will do. There is always an unused lane, which probes that point.
     */
    struct Batch
    {
        LanePoints moved, a, b;
        /** The new normals of the triangles that turn so far that the field must confirm them, and otherwise zero. */
        LanePoints normal;
    };

private:
    const MeshingContext& _context;
    double _scale;
    osg::Vec3d _position;
    int _count = 0;
    std::vector<Batch> _batches;
};

}
