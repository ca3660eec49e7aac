#include <osgSDF/src/mesh/import/ModelSampler.h>

#include <osgSDF/src/bricks/NearbyTriangles.h>
#include <osgSDF/src/util/GlslTypes.h>
#include <osgSDF/src/util/Parallel.h>

namespace osgSDF {
namespace {

using Nearest = TriangleTree::Nearest;

std::vector<Triangle> trianglesOf(const std::vector<Facet>& facets, bool areSheets)
{
    std::vector<Triangle> triangles;
    for (const Facet& facet : facets)
        if (facet.isSheet == areSheets)
            triangles.push_back(facet.corners);
    return triangles;
}

/** The colour at a point of `t`, which is that triangle of the model. */
osg::Vec3f colorAt(const Model& model, std::size_t triangle, const Triangle& t, const osg::Vec3f& point)
{
    osg::Vec3d weights;
    for (int i = 0; i < 3; ++i)
        weights[i] = (osg::Vec3d(t[(i + 1) % 3] - point) ^ osg::Vec3d(t[(i + 2) % 3] - point)).length() + 1e-30;
    weights /= weights.x() + weights.y() + weights.z();
    const auto mixed = [&](const std::vector<osg::Vec3d>& list) {
        return list[3 * triangle] * weights[0] + list[3 * triangle + 1] * weights[1] +
               list[3 * triangle + 2] * weights[2];
    };
    const osg::Vec3f color = model.colors.empty() ? osg::Vec3d(1, 1, 1) : mixed(model.colors);
    if (model.texCoords.empty() || !model.images || model.texCoords[3 * triangle].z() < 0.0)
        return color;
    const osg::Vec3d place = mixed(model.texCoords);
    const Raster& images = *model.images;
    const int side = std::min(images.width, images.height);
    const int last = images.height / side - 1;
    const auto square = static_cast<int>(std::min<double>(model.texCoords[3 * triangle].z(), last));
    return osg::componentMultiply(color, repeatingColor(images, place.x(), place.y(), square * side, side));
}

/** The colour of all the triangles, if they are listed and have only one. */
std::optional<osg::Vec3f> onlyColorOf(const Model& model, const NearbyTriangles& triangles)
{
    const std::vector<NearbyTriangles::Candidate>& all = triangles.candidates();
    if (all.empty() || model.colors.empty() || (!model.texCoords.empty() && model.images))
        return {};
    const osg::Vec3d& color = model.colors[3 * std::size_t(all[0].triangle)];
    const bool isUniform = std::all_of(all.begin(), all.end(), [&](const NearbyTriangles::Candidate& candidate) {
        const osg::Vec3d* corners = &model.colors[3 * std::size_t(candidate.triangle)];
        return corners[0] == color && corners[1] == color && corners[2] == color;
    });
    return isUniform ? std::optional<osg::Vec3f>(color) : std::nullopt;
}

/** In each lane that `isNearer`, takes `value`, and a gradient along the offset. `direction` is 1 or -1. */
template <class IsNearer>
void takeWhere(IsNearer isNearer, const Lanes& value, const Lanes& direction, const Nearest& nearest,
               LaneSamples& samples)
{
    const Lanes factor = eachLane([&](int i) { return direction[i] / glsl::max(nearest.distance[i], 1e-20f); });
    const auto select = [&](const Lanes& offset, const Lanes& before) {
        return eachLane([&](int i) { return isNearer(i) ? offset[i] * factor[i] : before[i]; });
    };
    samples = {{select(nearest.offset.x, samples.gradient.x), select(nearest.offset.y, samples.gradient.y),
                select(nearest.offset.z, samples.gradient.z)},
               eachLane([&](int i) { return isNearer(i) ? value[i] : samples.value[i]; })};
}

}

/** The sampler within one cube. */
struct ModelSampler::Local
{
    ModelSampler& whole;
    std::size_t worker;
    NearbyTriangles boundary, sheets, plates, soup;
    std::optional<osg::Vec3f> onlyColor = {};

    LaneSamples distance(const LanePoints& points) const
    {
        const float half = whole._halfThickness;
        const Nearest toBoundary = boundary.nearest(points);
        const Lanes side = whole._lines[worker].sidesOf(points);
        const Lanes outward = allLanes(1.0f);
        LaneSamples samples{};
        takeWhere([](int) { return true; }, eachLane([&](int i) { return side[i] * toBoundary.distance[i]; }), side,
                  toBoundary, samples);
        // Sheets and plates that are much farther than the boundary cannot matter.
        if (!sheets.isEmpty())
        {
            const Nearest toSheet = sheets.nearest(points, scaled(toBoundary.distance, 1.0f, half));
            // From inside the solid, a sheet stands for the part of the boundary that it has replaced.
            const Lanes behind = scaled(toSheet.distance, -1.0f, -half), value = scaled(toSheet.distance, 1.0f, -half);
            takeWhere([&](int i) { return behind[i] > samples.value[i]; }, behind, side, toSheet, samples);
            takeWhere([&](int i) { return value[i] < samples.value[i]; }, value, outward, toSheet, samples);
        }
        samples.value = eachLane([&](int i) { return glsl::clamp(samples.value[i], -1e9f, 1e9f); });
        if (!plates.isEmpty())
        {
            const Nearest toPlate = plates.nearest(points, scaled(toBoundary.distance, 1.0f, plateHalfThickness));
            const Lanes value = scaled(toPlate.distance, 1.0f, -plateHalfThickness);
            takeWhere([&](int i) { return value[i] < samples.value[i]; }, value, outward, toPlate, samples);
        }
        return samples;
    }

    LanePoints color(const LanePoints& points) const
    {
        if (onlyColor)
            return allLanes(*onlyColor);
        const Nearest nearest = soup.nearest(points);
        return lanePoints([&](int i) {
            const std::uint32_t triangle = nearest.triangle[i];
            return colorAt(whole._model, triangle, whole._soup[triangle],
                           laneOf(points, i) - laneOf(nearest.offset, i));
        });
    }

    Local narrow(const BrickCube& cube, bool needsColor, std::size_t newWorker) const
    {
        const NearbyTriangles::Ceiling toBoundary = boundary.ceilingIn(cube);
        Local inner{whole,
                    newWorker,
                    boundary.narrow(cube, toBoundary),
                    sheets.narrow(cube, toBoundary, whole._halfThickness),
                    plates.narrow(cube, toBoundary, plateHalfThickness),
                    needsColor && !onlyColor ? soup.narrow(cube, soup.ceilingIn(cube))
                                             : NearbyTriangles(whole._soupTree)};
        inner.onlyColor = onlyColor ? onlyColor : onlyColorOf(whole._model, inner.soup);
        return inner;
    }

    static BrickSource sourceOf(Local local)
    {
        // The last function owns what all three use.
        const auto owner = std::make_shared<const Local>(std::move(local));
        const Local* self = owner.get();
        BrickSource source{[self](const LanePoints& points, float /*spacing*/) { return self->distance(points); }};
        if (!self->whole._soupTree.triangles().empty())
            source.color = [self](const LanePoints& points) { return self->color(points); };
        source.narrow = [owner](const BrickCube& cube, bool needsColor, std::size_t newWorker) {
            return sourceOf(owner->narrow(cube, needsColor, newWorker));
        };
        return source;
    }
};

ModelSampler::ModelSampler(const Model& model, const std::vector<Triangle>& soup, const RepairedSurface& surface,
                           float halfThickness)
    : _model(model), _soup(soup), _halfThickness(halfThickness), _lines(workerCount(), WindingLines(surface.winding))
{
    const bool hasColors =
        !surface.facets.empty() && (!model.colors.empty() || (!model.texCoords.empty() && model.images));
    const std::function<void()> builds[] = {[&] { _boundary = TriangleTree(trianglesOf(surface.facets, false)); },
                                            [&] { _soupTree = hasColors ? TriangleTree(soup) : TriangleTree(); },
                                            [&] { _sheets = TriangleTree(trianglesOf(surface.facets, true)); },
                                            [&] { _plates = TriangleTree(surface.plates); }};
    parallelFor(std::size(builds), [&](std::size_t index, std::size_t /*worker*/) { builds[index](); });
}

BrickSource ModelSampler::source()
{
    return Local::sourceOf({*this, 0, NearbyTriangles(_boundary), NearbyTriangles(_sheets), NearbyTriangles(_plates),
                            NearbyTriangles(_soupTree)});
}

}
