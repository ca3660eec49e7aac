#include <osgSDF/src/model/VoxelPrimitive.h>

#include <osgSDF/src/model/BrickPrimitive.h>

namespace osgSDF {
namespace {

struct PagedFormulas : TableFormulas
{
    using osgSDF_Image = const BrickPages*; // NOLINT(readability-identifier-naming): the name is GLSL's.

    static vec4 osgSDF_texel(osgSDF_Image image, ivec2 at) // NOLINT(readability-identifier-naming): and so is this.
    {
        const auto column = static_cast<unsigned>(at.x);
        const float* texel = &(*(*image->rows[at.y])[column / texelsPerBrick])[2 * (column % texelsPerBrick)];
        return {texel[0], texel[1], 0.0f, 1.0f};
    }

#include <shaders/shared/bricks.glsl>
};

OSGSDF_VECTORISED LaneSamples samplePages(const ComplexPrimitive& voxels, const LanePoints& points)
{
    PagedFormulas formulas{TableFormulas(voxels.numbers)};
    LaneSamples samples;
    for (int lane = 0; lane < laneCount; ++lane)
        setLane(samples, lane, formulas.osgSDF_bricks(pointIn(points, lane), {}, voxels.images[0]->pages.get()));
    return samples;
}

}

VoxelPrimitive::VoxelPrimitive(VoxelBricks& bricks, const VoxelField& field, const osg::Vec3d& origin, bool withColors)
{
    const auto pages = std::make_shared<const BrickPages>(bricks.update(field));
    images = {std::make_shared<const Raster>(
        Raster{bricksPerRow * texelsPerBrick, static_cast<int>(pages->rows.size()), 2, {}, pages})};
    const double step = field.step();
    const osg::Vec3d middle = toVec3d(field.all().end) / 2;
    center = origin + (middle - toVec3d({1, 1, 1}) * VoxelField::margin) * step;
    numbers = {texelOf(-middle * step, bricks.side() * step), texelOf(0.0), texelOf(0.75 * step)};
    // The interpolant bulges a little between the crossings that give the box.
    if (const osg::BoundingBoxd own = bricks.box(); own.valid())
        box = grown({(own._min - middle) * step, (own._max - middle) * step}, 0.25 * step);
    code = shaderCode(withColors);
    hasColors = withColors;
    lipschitz = 2.5f;
    thickness = box.valid() ? static_cast<float>(step) : FLT_MAX;
    featureSize = 0.5f * static_cast<float>(step);
    work = 6.0f;
}

ShaderCode VoxelPrimitive::shaderCode(bool withColors)
{
    ShaderCode result = BrickPrimitive::shaderCode(false);
    if (withColors)
    {
        result.color = "osgSDF_bricksColorLayer(p, table, $image0)";
        result.isColorLayer = true;
        result.yieldsColor = false;
    }
    return result;
}

LaneSamples VoxelPrimitive::sample(const LanePoints& points) const
{
    return samplePages(*this, points);
}

// As a BrickPrimitive's. Where two levels meet, the field can step by a little of its value.
LaneIntervals VoxelPrimitive::bound(const LanePoints& centers, const Lanes& radius) const
{
    const Lanes value = sample(centers).value;
    return lipschitzRange(value, eachLane([&](int i) {
                              return std::min(lipschitz * radius[i], 1.2f * radius[i] + featureSize) +
                                     std::min(brickErrorPerGap * std::abs(value[i]), 4.0f * radius[i]);
                          }));
}

std::optional<osg::Vec4f> VoxelPrimitive::colorAt(const osg::Vec3f& point) const
{
    if (!hasColors)
        return {};
    const vec4 color = PagedFormulas{TableFormulas(numbers)}.osgSDF_bricksColorLayer({point.x(), point.y(), point.z()},
                                                                                     {}, images[0]->pages.get());
    return osg::Vec4f(color.x, color.y, color.z, color.w);
}

}
