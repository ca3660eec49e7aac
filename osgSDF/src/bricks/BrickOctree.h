#pragma once

#include <osgSDF/src/util/Boxes.h>
#include <osgSDF/src/util/Lanes.h>
#include <osgSDF/src/util/Texel.h>

#include <functional>
#include <optional>

// An adaptively sampled distance field (Frisken, Perry, Rockwood and Jones, 2000): an octree of bricks of 5 x 5 x 5
// samples, each a distance and its gradient. shaders/shared/bricks.glsl reads it. A Mesh is one, and so is the true
// distance that an Offset needs. Unlike the library's other trees, which index a tape's field, it stores the field.

namespace osgSDF {

/** As shaders/shared/bricks.glsl has them. */
constexpr int bricksPerRow = 60;
constexpr int texelsPerBrick = 133;
constexpr std::size_t maxBricks = std::size_t(bricksPerRow) * 8192;
/** How the allowed error grows with the difference from the isovalue. Blends and shadows read those values. */
constexpr float brickErrorPerGap = 0.15f;
/** A sample that is more spacings than this from the isovalue is in no cell of that surface, and may be rough. */
constexpr float accurateSpacings = 1.75f;

struct BrickCube
{
    osg::Vec3f center;
    float halfSide;
};

/** What is sampled. Its functions are called from many threads, and give the same for the same point and spacing. */
struct BrickSource
{
    /** The signed distance, and a gradient no longer than 1. */
    std::function<LaneSamples(const LanePoints& points, float spacing)> distance;
    /** May be empty. */
    std::function<LanePoints(const LanePoints& points)> color = {};
    /**
     * May be empty. Gives a source for the root brick's cube, or for an octant of this source's, which gives the same
     * there and is quicker. Only that worker of parallelFor() samples it, and for colours only if `needsColor`.
     */
    std::function<BrickSource(const BrickCube& cube, bool needsColor, std::size_t worker)> narrow = {};
};

struct BrickSettings
{
    /** The lowest corner of the root brick, and its side. */
    osg::Vec3f corner;
    float side;
    /** At this value the field is refined until it is within `tolerance`. The error may grow away from it. */
    float isovalue = 0.0f;
    float tolerance = 0.0f;
    /** The limits on the spacing of samples at the isovalue. */
    float maxSpacing = FLT_MAX;
    float minSpacing = 0.0f;
    /** Down to this spacing, the gradient must be accurate too, so that curved surfaces shade smoothly. */
    float minGradientSpacing = FLT_MAX;
    /** If this is not 0, the field is that of sheets of twice this thickness. See shaders/shared/bricks.glsl. */
    float sheetHalfThickness = 0.0f;
    /** Nothing outside this is refined. */
    osg::BoundingBoxd region = everywhere();
    /** Further points at which the error is measured, so that no feature hides between the samples. */
    std::vector<osg::Vec3f> probes = {};
    /** The most bricks that errors may add. The largest errors are served first. */
    std::size_t budget = 100000;
};

struct BrickOctree
{
    /** It has two channels. */
    Raster atlas;
    /** Where the same bricks begin again with colours, or 0. */
    int firstColorRow = 0;
    float lipschitz = 1.0f;
};

/** An octree with the same root and no colours, whose samples are taken over where they still hold. */
struct EarlierBricks
{
    const Raster* atlas = nullptr;
    float lipschitz = 0.0f;
    /** The surface has changed only within this box. */
    osg::BoundingBoxd changed = {};
    /** If it is the same, so is the refinement. */
    float isovalue = 0.0f;
};

/** Nothing if `maxSpacing` needs more than maxBricks. */
std::optional<BrickOctree> bakeBricks(const BrickSource& source, const BrickSettings& settings,
                                      const EarlierBricks& earlier = {});

}
