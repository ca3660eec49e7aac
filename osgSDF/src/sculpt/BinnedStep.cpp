#include <osgSDF/src/sculpt/BinnedStep.h>

#include <osgSDF/src/bricks/BrickSamples.h>
#include <osgSDF/src/sculpt/Brushes.h>
#include <osgSDF/src/util/GlslTypes.h>
#include <osgSDF/src/util/Vectors.h>

namespace osgSDF {
namespace {

using Segment = BinnedStep::Segment;
constexpr int side = Voxels::blockSide;
/** From a block's centre to its farthest voxel. */
constexpr float blockRadius = 6.07f;

osg::Vec4f mirrored(osg::Vec4f point, Symmetry symmetry)
{
    if (symmetry != Symmetry::Off)
        point[static_cast<int>(symmetry) - 1] *= -1.0f;
    return point;
}

/** How far beyond its Tube a step changes voxels. */
float reachOf(const SculptStep& step)
{
    return step.brush == Brush::Add || step.brush == Brush::Carve ? sculptBand : 1.0f;
}

float distanceToCenter(const Segment& segment, const osg::Vec3i& place)
{
    const osg::Vec3f center = toVec3f(place * side) + osg::Vec3f(0.5f, 0.5f, 0.5f) * side;
    return segment.distanceTo(center.x(), center.y(), center.z());
}

/** Of the voxels, from their block's corner. */
const std::array<Voxels::Values, 3> centers = [] {
    std::array<Voxels::Values, 3> all{};
    for (int i = 0; i < 3 * side * side * side; ++i)
        all[i % 3][i / 3] = static_cast<float>(cornerOf(i / 3, side)[i % 3]) + 0.5f;
    return all;
}();

OSGSDF_VECTORISED void lower(Voxels::Values& values, Segment segment, const osg::Vec3i& place)
{
    segment.start -= toVec3f(place * side);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = glsl::min(values[i],
                              glsl::max(segment.distanceTo(centers[0][i], centers[1][i], centers[2][i]), -sculptBand));
}

void sortAndMerge(std::vector<osg::Vec3i>& places)
{
    std::sort(places.begin(), places.end());
    places.erase(std::unique(places.begin(), places.end()), places.end());
}

}

Segment::Segment(const osg::Vec4f& from, const osg::Vec4f& to)
    : start(xyz(from)), axis(xyz(to) - xyz(from)), length(axis.normalize()), radius(from.w()),
      sine((to.w() - from.w()) / std::max(length, 1e-20f)),
      tangent(sine / std::sqrt(std::max(1.0f - sine * sine, 1e-12f)))
{
    if (std::abs(sine) < 1.0f)
        return;
    // One ball holds the other.
    start = xyz(sine > 0.0f ? to : from);
    radius = std::max(from.w(), to.w());
    length = sine = tangent = 0.0f;
}

float Segment::distanceTo(float x, float y, float z) const
{
    x -= start.x(), y -= start.y(), z -= start.z();
    const float along = x * axis.x() + y * axis.y() + z * axis.z();
    x -= along * axis.x(), y -= along * axis.y(), z -= along * axis.z();
    const float aside = x * x + y * y + z * z;
    const float nearest = glsl::min(glsl::max(along + tangent * std::sqrt(aside), 0.0f), length);
    return std::sqrt(aside + (along - nearest) * (along - nearest)) - radius - sine * nearest;
}

BinnedStep::BinnedStep(SculptStep step) : _step(std::move(step))
{
    for (std::size_t i = 1; i < _step.points.size(); ++i)
    {
        _segments.emplace_back(_step.points[i - 1], _step.points[i]);
        if (_step.symmetry != Symmetry::Off)
            _segments.emplace_back(mirrored(_step.points[i - 1], _step.symmetry),
                                   mirrored(_step.points[i], _step.symmetry));
    }
    _places = placesFrom(0);
    for (const osg::Vec3i& place : _places)
        _bounds = _bounds.unitedWith({place, place + osg::Vec3i(1, 1, 1)});
}

BinnedStep::Cost BinnedStep::costOf(const SculptStep& step)
{
    const double copies = step.symmetry == Symmetry::Off ? 1 : 2;
    double along = step.solid ? static_cast<double>(step.solid->size()) : 0.0, widestEnd = 0.0, ends = 0.0;
    for (std::size_t i = 1; i < step.points.size(); ++i)
    {
        const osg::Vec4f &from = step.points[i - 1], &to = step.points[i];
        const double width = 2.0 * (std::max(from.w(), to.w()) + reachOf(step)) / side + 1.0;
        along += width * width * (xyz(to) - xyz(from)).length() / side;
        widestEnd = std::max(widestEnd, width * width * width);
        ends += width * width * width;
    }
    const double blocks = copies * (along + widestEnd);
    // Each block also asks every segment how far it is.
    return {blocks, copies * (along + ends + blocks * static_cast<double>(step.points.size()) / 50)};
}

osg::BoundingBoxd BinnedStep::boxOf(const SculptStep& step)
{
    osg::BoundingBoxd box = step.solidBox;
    for (std::size_t i = 0; i < step.points.size(); ++i)
        for (const osg::Vec4f& point : {step.points[i], mirrored(step.points[i], step.symmetry)})
            box.expandBy(grown({xyz(point), xyz(point)}, point.w() + step.blend));
    return box;
}

std::vector<osg::Vec3i> BinnedStep::placesFrom(std::size_t first) const
{
    std::vector<osg::Vec3i> places;
    if (_step.solid)
        for (const auto& entry : *_step.solid)
            places.push_back(entry.first);
    const float reach = reachOf(_step);
    std::size_t merged = 0;
    for (auto segment = _segments.begin() + static_cast<std::ptrdiff_t>(first); segment < _segments.end(); ++segment)
    {
        // In pieces, as the box of a long and slanted one is nearly all air.
        const float radius = segment->radius + std::max(segment->sine, 0.0f) * segment->length + reach;
        const int pieces = 1 + static_cast<int>(segment->length / (2.0f * radius + side));
        const osg::Vec3f run = segment->axis * (segment->length / static_cast<float>(pieces));
        for (int piece = 0; piece < pieces; ++piece)
        {
            osg::BoundingBoxd box;
            box.expandBy(segment->start + run * static_cast<float>(piece));
            box.expandBy(segment->start + run * static_cast<float>(piece + 1));
            blocksIn(grown(box, radius)).forEach([&](const osg::Vec3i& place) {
                if (distanceToCenter(*segment, place) < reach + blockRadius)
                    places.push_back(place);
            });
        }
        if (places.size() > 2 * merged + 100000)
            sortAndMerge(places), merged = places.size();
    }
    sortAndMerge(places);
    return places;
}

std::vector<osg::Vec3i> BinnedStep::placesUnlike(const BinnedStep& other) const
{
    const auto& [own, others] = std::tie(_step.points, other._step.points);
    const std::ptrdiff_t samePoints =
        std::mismatch(own.begin(), own.end(), others.begin(), others.end()).first - own.begin();
    const std::size_t same = _step.hasBrushOf(other._step) && samePoints > 0
                                 ? (samePoints - 1) * (_step.symmetry == Symmetry::Off ? 1 : 2)
                                 : 0;
    const std::vector<osg::Vec3i> a = same == 0 ? _places : placesFrom(same),
                                  b = same == 0 ? other._places : other.placesFrom(same);
    std::vector<osg::Vec3i> places;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(places));
    const auto isAlike = [&](const osg::Vec3i& place) {
        return haveSameVoxels(blockIn(*_step.solid, place), blockIn(*other._step.solid, place));
    };
    if (_step.solid && other._step.solid)
        places.erase(std::remove_if(places.begin(), places.end(), isAlike), places.end());
    return places;
}

Voxels::Values BinnedStep::distancesIn(const osg::Vec3i& place) const
{
    std::vector<float> toCenter(_segments.size());
    std::transform(_segments.begin(), _segments.end(), toCenter.begin(),
                   [&](const Segment& segment) { return distanceToCenter(segment, place); });
    const float farthest = std::min(reachOf(_step), *std::min_element(toCenter.begin(), toCenter.end()) + blockRadius);
    Voxels::Values values;
    values.fill(sculptBand);
    for (std::size_t i = 0; i < _segments.size(); ++i)
        if (toCenter[i] < farthest + blockRadius)
            lower(values, _segments[i], place);
    return values;
}

Voxels::Block BinnedStep::applied(const Voxels::Block& block, const osg::Vec3i& place) const
{
    if (_step.solid)
    {
        const Voxels::Block& own = blockIn(*_step.solid, place);
        return block.least == sculptBand ? own : combined(block, own.allValues(), own.colors.get(), _step);
    }
    if (_step.brush != Brush::Add && block.least == sculptBand)
        return block;
    return _step.brush == Brush::Paint ? painted(block, distancesIn(place), _step)
                                       : combined(block, distancesIn(place), nullptr, _step);
}

Voxels::Block BinnedStep::smoothed(const BlockMap& blocks, const osg::Vec3i& place) const
{
    return osgSDF::smoothed(blocks, place, distancesIn(place), _step);
}

}
