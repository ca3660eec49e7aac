#include <osgSDF/src/mesh/import/ModelField.h>

#include <osgSDF/src/mesh/import/BrickEstimate.h>
#include <osgSDF/src/mesh/import/ModelSampler.h>
#include <osgSDF/src/util/Error.h>

namespace osgSDF {
namespace {

// In voxels.
/** A thinner sheet could fall between the samples. */
constexpr float minHalfThickness = 0.55f;
/** Sharp edges, thin parts and changes of colour are refined down to the first, to come within the second. */
constexpr float minSpacing = 0.25f;
constexpr float tolerance = 0.04f;

Error tooManyBricks()
{
    return Error("At this Resolution, the model needs more than the limit of " + std::to_string(maxBricks) +
                     " bricks of voxels. Give a lower one.",
                 "Resolution");
}

}

ModelField sampleModel(const Model& model, unsigned resolution, double thickness)
{
    osg::BoundingBoxd box;
    for (const osg::Vec3d& corner : model.corners)
        box.expandBy(corner);
    const double longest = longestSide(box) + thickness;
    const double voxel = longest > 0.0 ? longest / resolution : 1.0;
    const auto halfThickness = std::max(static_cast<float>(0.5 * thickness / voxel), minHalfThickness);
    // Padding keeps the field accurate as far out as a blend is likely to read it.
    const auto side = static_cast<float>(std::exp2(std::ceil(std::log2(1.5 * resolution))));
    const osg::Vec3d corner = osg::Vec3d(-0.5, -0.5, -0.5) * side - osg::Vec3d(0.37, 0.29, 0.43);

    std::vector<Triangle> soup(model.corners.size() / 3);
    for (std::size_t i = 0; i < model.corners.size(); ++i)
        soup[i / 3][i % 3] = (model.corners[i] - box.center()) / voxel - corner;
    const auto checkSize = [&](const std::vector<Facet>& facets, std::size_t limit) {
        if (exceedsBrickCount(facets, side, halfThickness, limit))
            throw tooManyBricks();
    };
    const RepairedSurface surface = repairSoup(soup, halfThickness > minHalfThickness,
                                               [&](auto& coarse) { checkSize(coarse, maxBricks + maxBricks / 4); });
    checkSize(surface.facets, maxBricks);

    ModelSampler sampler(model, soup, surface, halfThickness);
    BrickSettings settings{{}, side, 0.0f, tolerance, 1.0f, minSpacing};
    settings.sheetHalfThickness = sampler.hasSheets()      ? halfThickness
                                  : surface.plates.empty() ? 0.0f
                                                           : plateHalfThickness;
    std::optional<BrickOctree> octree = bakeBricks(sampler.source(), settings);
    if (!octree)
        throw tooManyBricks();

    const auto scale = static_cast<float>(voxel);
    const Raster& atlas = octree->atlas;
    const std::size_t texels = std::size_t(atlas.width) * (atlas.height - octree->firstColorRow);
    for (std::size_t first = 0; first < texels; first += texelsPerBrick)
        for (std::size_t i = first; i < first + 125; ++i)
            octree->atlas.values[2 * i] *= scale;
    const osg::Vec3d half = (box._max - box._min) / 2;
    const osg::BoundingBoxd solid = grown({-half, half}, voxel * (0.25 + settings.sheetHalfThickness));
    settings.corner = corner * voxel;
    settings.side *= scale;
    settings.maxSpacing *= scale;
    settings.sheetHalfThickness *= scale;
    return {std::move(*octree), settings, surface.facets.empty() ? osg::Vec3d() : box.center(),
            surface.facets.empty() ? osg::BoundingBoxd() : solid};
}

}
