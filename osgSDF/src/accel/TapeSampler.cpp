#include <osgSDF/src/accel/TapeSampler.h>

#include <osgSDF/src/tape/Evaluate.h>

namespace osgSDF {

TapeSampler::TapeSampler(const Tape& tape) : _tape(tape)
{
    if (tape.instructions.size() > 8)
        _octree.emplace(tape, tape.instructions, Pruner::Colors::Throughout, 0.0f);
}

Lanes TapeSampler::valuesAt(const osg::Vec3d& center, const osg::Vec3d& halfSize) const
{
    const LanePoints points = cornersOf(center, halfSize);
    return inOwnUnits((_octree ? _octree->sample(points) : evaluate(_tape, _tape.instructions, points)).value);
}

LaneIntervals TapeSampler::boundsAt(const osg::Vec3d& center, const osg::Vec3d& halfSize, double radius) const
{
    const LanePoints points = cornersOf(center, halfSize);
    const Lanes radii = allLanes(static_cast<float>(radius / _tape.space.scale));
    const LaneIntervals bounds =
        _octree ? _octree->bound(points, radii) : evaluateIntervals(_tape, _tape.instructions, points, radii);
    return {inOwnUnits(bounds.low), inOwnUnits(bounds.high)};
}

osg::Vec4f TapeSampler::colorAt(const osg::Vec3d& point) const
{
    const osg::Vec3f p = (point - _tape.space.center) / _tape.space.scale;
    return surfaceAt(_tape, _octree ? _octree->find(p, p, _octree->root()).node->instructions : _tape.instructions, p)
        .color;
}

LanePoints TapeSampler::cornersOf(const osg::Vec3d& center, const osg::Vec3d& halfSize) const
{
    const osg::Vec3f middle = (center - _tape.space.center) / _tape.space.scale, half = halfSize / _tape.space.scale;
    return {scaled(cornerSigns.x, half.x(), middle.x()), scaled(cornerSigns.y, half.y(), middle.y()),
            scaled(cornerSigns.z, half.z(), middle.z())};
}

}
