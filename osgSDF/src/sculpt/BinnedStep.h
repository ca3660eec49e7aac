#pragma once

#include <osgSDF/src/sculpt/SculptStep.h>

namespace osgSDF {

/** A step, with the segments of its path and of its mirror image binned into the blocks that they can change. */
class BinnedStep
{
public:
    explicit BinnedStep(SculptStep step);

    /** Estimates of how many blocks a step touches, and of the same summed over its segments. */
    struct Cost
    {
        double blocks, work;
    };
    static Cost costOf(const SculptStep& step);
    /** Holds all the solid that a step can add, carve, smooth or paint. */
    static osg::BoundingBoxd boxOf(const SculptStep& step);

    const SculptStep& step() const { return _step; }
    /** In ascending order. */
    const std::vector<osg::Vec3i>& places() const { return _places; }
    bool touches(const osg::Vec3i& place) const
    {
        return _bounds.contains(place) && std::binary_search(_places.begin(), _places.end(), place);
    }
    /** Where the two may do different things to the same voxels. */
    std::vector<osg::Vec3i> placesUnlike(const BinnedStep& other) const;

    /** For any brush but Smooth, which alone reads other blocks. */
    Voxels::Block applied(const Voxels::Block& block, const osg::Vec3i& place) const;
    /** `blocks` must have those around `place` too. */
    Voxels::Block smoothed(const BlockMap& blocks, const osg::Vec3i& place) const;

    /** The convex hull of two balls, as a Tube has between two points. */
    struct Segment
    {
        Segment(const osg::Vec4f& from, const osg::Vec4f& to);
        float distanceTo(float x, float y, float z) const;

        osg::Vec3f start, axis;
        float length, radius;
        /** The sine and the tangent of the angle by which it widens. */
        float sine, tangent;
    };

private:
    /** Those that the segments from `first` on can change. */
    std::vector<osg::Vec3i> placesFrom(std::size_t first) const;
    /** To the path's Tube, clamped. */
    Voxels::Values distancesIn(const osg::Vec3i& place) const;

    SculptStep _step;
    /** Each is followed by its mirror image, if there is one. */
    std::vector<Segment> _segments;
    std::vector<osg::Vec3i> _places;
    IndexBox _bounds;
};

}
