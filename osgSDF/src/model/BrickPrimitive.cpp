#include <osgSDF/src/model/BrickPrimitive.h>

namespace osgSDF {
namespace {

struct BrickFormulas : TableFormulas
{
#include <shaders/shared/bricks.glsl>
};

/** Compiled this way, the shader's code is several times as quick. */
OSGSDF_VECTORISED LaneSamples sampleBricks(const std::vector<Texel>& table, const Raster& atlas,
                                           const LanePoints& points)
{
    BrickFormulas formulas{TableFormulas(table)};
    LaneSamples samples;
    for (int lane = 0; lane < laneCount; ++lane)
        setLane(samples, lane, formulas.osgSDF_bricks(pointIn(points, lane), {}, &atlas));
    return samples;
}

TablePrimitive::Functions functionsOf(bool hasColors)
{
    TablePrimitive::Functions functions{OSGSDF_FUNCTION(BrickFormulas, osgSDF_bricks),
                                        OSGSDF_FUNCTION(BrickFormulas, osgSDF_bricksLine)};
    if (hasColors)
        functions.color = OSGSDF_FUNCTION(BrickFormulas, osgSDF_bricksColor);
    return functions;
}

}

BrickPrimitive::BrickPrimitive(BrickOctree octree, const BrickSettings& settings, double period)
    : TablePrimitive(functionsOf(octree.firstColorRow > 0), std::make_shared<const Raster>(std::move(octree.atlas))),
      _error(settings.tolerance + 0.5f * settings.minSpacing), _isovalue(settings.isovalue)
{
    numbers = {texelOf(osg::Vec3d(settings.corner), settings.side),
               texelOf(0.0, octree.firstColorRow, settings.sheetHalfThickness, period), texelOf(0.0)};
    code = shaderCode(hasColors);
    lipschitz = octree.lipschitz;
    featureSize = 0.5f * settings.minSpacing;
    work = 6.0f;
}

BrickPrimitive::BrickPrimitive(const BrickPrimitive& original, const std::shared_ptr<const Raster>& atlas, int firstRow)
    : BrickPrimitive(original)
{
    images = {atlas};
    numbers[1][0] = static_cast<float>(firstRow);
}

ShaderCode BrickPrimitive::shaderCode(bool withColors)
{
    ShaderCode result = functionsOf(withColors).code(true);
    result.module = "shared/bricks.glsl";
    result.yieldsColor = true;
    return result;
}

LaneSamples BrickPrimitive::sample(const LanePoints& points) const
{
    return sampleBricks(numbers, *images.front(), points);
}

// The interpolant is steep at a crease, but only within a cell. Over a longer way it follows the true distance.
LaneIntervals BrickPrimitive::bound(const LanePoints& centers, const Lanes& radius) const
{
    const Lanes value = sample(centers).value;
    return lipschitzRange(value, eachLane([&](int i) {
                              const float errors =
                                  2.0f *
                                  (_error + brickErrorPerGap * (std::abs(value[i] - _isovalue) + 0.5f * radius[i]));
                              return std::min(lipschitz * radius[i], radius[i] + errors);
                          }));
}

}
