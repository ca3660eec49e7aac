#pragma once

#include <osgSDF/src/bricks/TriangleBvh.h>

// Whether a point lies in the solid that some meshes bound together, or below them if they are ground. It counts the
// signed crossings of a vertical line. shaders/passes/cut/enclosure.glsl does the same.

namespace osgSDF {

enum class MeshKind
{
    Closed,
    /** Open, and facing up on the whole. All that is below it is solid. */
    Ground,
    /** A piece of a solid, or one with holes. */
    Open
};

/** One mesh, with the vertical in its own space. */
struct VerticalLine
{
    /** The vertical is tilted a little, so that it does not run along a model's walls and edges. */
    VerticalLine(const TriangleBvh& bvh, const osg::Vec3d& up, const osg::Matrixd& meshFromOuter)
        : direction(osg::Matrixd::transform3x3(up / up.length() + osg::Vec3d(3.1e-4, 4.7e-4, 2.3e-4), meshFromOuter))
    {
        direction.normalize();
        kind = bvh.isClosed ? MeshKind::Closed : bvh.meanNormal * direction > 0.25 ? MeshKind::Ground : MeshKind::Open;
    }

    osg::Vec3d direction;
    MeshKind kind;
};

/** The winding number by the ray up, and by the ray down. A hole in a solid fools only one, so both must agree. */
class Enclosure
{
public:
    /** `point` is in the mesh's space. */
    void add(const TriangleBvh& bvh, const VerticalLine& line, const osg::Vec3d& point)
    {
        const int above = bvh.crossings(point, line.direction);
        _up += above;
        _ground += line.kind == MeshKind::Ground ? above : 0;
        _down += line.kind == MeshKind::Closed ? above
                 : line.kind == MeshKind::Open ? bvh.crossings(point, -line.direction)
                                               : 0;
    }

    bool isInside() const { return _up > 0 ? _ground > 0 || _down > 0 : _up < 0 && _down < 0; }

private:
    int _up = 0, _ground = 0, _down = 0;
};

}
