#include <osgSDF/src/bricks/NearbyTriangles.h>

#include <osgSDF/src/bricks/TriangleDistance.h>

namespace osgSDF {
namespace {

using Candidate = NearbyTriangles::Candidate;
using Ceiling = NearbyTriangles::Ceiling;
using Nearest = TriangleTree::Nearest;
using Frame = TriangleTree::Frame;

/** With more, the tree is as quick. */
constexpr std::size_t maxCandidates = 512;

/** Indices of triangles. */
struct Selection // NOLINT(cppcoreguidelines-pro-type-member-init)
{
    std::array<std::uint32_t, maxCandidates + 1> triangles;
    std::size_t count = 0;
};

LanePoints cornersOf(const osg::Vec3f& center, float halfSide)
{
    return {scaled(cornerSigns.x, halfSide, center.x()), scaled(cornerSigns.y, halfSide, center.y()),
            scaled(cornerSigns.z, halfSide, center.z())};
}

LanePoints octantCentersOf(const BrickCube& cube)
{
    return cornersOf(cube.center, 0.5f * cube.halfSide);
}

/** Selects the candidates of those octants about `center` that hold any of the points. */
void select(const std::vector<Candidate>& candidates, const osg::Vec3f& center, const LanePoints& points,
            Selection& selection)
{
    std::uint32_t octants = 0;
    OSGSDF_KEEP_LOOP
    for (int i = 0; i < laneCount; ++i)
        octants |= 1u << ((points.x[i] >= center.x() ? 1 : 0) | (points.y[i] >= center.y() ? 2 : 0) |
                          (points.z[i] >= center.z() ? 4 : 0));
    std::size_t count = 0;
    for (const Candidate& candidate : candidates)
    {
        selection.triangles[count] = candidate.triangle;
        count += (candidate.octants & octants) != 0 ? 1 : 0;
    }
    selection.count = count;
}

OSGSDF_VECTORISED Nearest nearestCandidate(const std::vector<Candidate>& candidates, const osg::Vec3f& center,
                                           const Frame* frames, const LanePoints& points, const Lanes& limits)
{
    Selection selection;
    select(candidates, center, points, selection);
    NearestSearch best(frames, points, limits);
    for (std::size_t i = 0; i < selection.count; ++i)
        best.test(selection.triangles[i]);
    return best.result();
}

Lanes distanceTo(const Frame triangle, const LanePoints& points)
{
    return eachLane([&](int i) { return std::sqrt(squaredDistanceTo(triangle, laneOf(points, i))); });
}

/** For each octant, the distances from its corners to the triangle that is nearest to its centre. */
OSGSDF_VECTORISED Ceiling ceilingOf(const Frame* frames, const Nearest& nearest, const BrickCube& cube)
{
    const LanePoints centers = octantCentersOf(cube);
    Ceiling ceiling;
    for (int octant = 0; octant < 8; ++octant)
    {
        const Lanes distance =
            nearest.distance[octant] < 1e18f
                ? distanceTo(frames[nearest.triangle[octant]], cornersOf(laneOf(centers, octant), 0.5f * cube.halfSide))
                : allLanes(1e18f);
        for (int corner = 0; corner < 8; ++corner)
            ceiling[corner][octant] = distance[corner];
    }
    return ceiling;
}

/** A bit for each octant in which the triangle's distance may come within `slack` of the ceiling. */
std::uint32_t octantsBelow(const Frame& triangle, const LanePoints& centers, float halfSide, const Ceiling& ceiling,
                           float slack)
{
    const LanePoints offsets = offsetsOfLanes(triangle, centers);
    std::uint32_t octants = 0;
    OSGSDF_KEEP_LOOP
    for (int i = 0; i < laneCount; ++i)
    {
        const float distance = laneOf(offsets, i).length();
        const osg::Vec3f rise = laneOf(offsets, i) * (halfSide / (distance + 1e-10f));
        const auto alongX = [&](int c) { return glsl::max(ceiling[c][i] + rise.x(), ceiling[c + 1][i] - rise.x()); };
        const auto alongY = [&](int c) { return glsl::max(alongX(c) + rise.y(), alongX(c + 2) - rise.y()); };
        const float highest = glsl::max(alongY(0) + rise.z(), alongY(4) - rise.z());
        octants |= (distance <= highest + slack ? 1u : 0u) << i;
    }
    return octants;
}

OSGSDF_VECTORISED std::vector<Candidate> cull(const Frame* frames, const Selection& selection, const BrickCube& cube,
                                              const Ceiling& ceiling, float slack)
{
    const LanePoints centers = octantCentersOf(cube);
    std::array<Candidate, maxCandidates + 1> kept; // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    for (std::size_t i = 0; i < selection.count; ++i)
    {
        const std::uint32_t index = selection.triangles[i];
        kept[count] = {index, octantsBelow(frames[index], centers, 0.5f * cube.halfSide, ceiling, slack)};
        count += kept[count].octants != 0 ? 1 : 0;
    }
    return {kept.data(), kept.data() + count};
}

}

Nearest NearbyTriangles::nearest(const LanePoints& points, const Lanes& limits) const
{
    return _isListed ? nearestCandidate(_candidates, _center, _tree->frames(), points, limits)
                     : _tree->nearest(points, limits);
}

Ceiling NearbyTriangles::ceilingIn(const BrickCube& cube) const
{
    return ceilingOf(_tree->frames(), nearest(octantCentersOf(cube)), cube);
}

NearbyTriangles NearbyTriangles::below(const BrickCube& cube, const Ceiling& ceiling, float slack) const
{
    const LanePoints centers = octantCentersOf(cube);
    // Allows for rounding.
    slack += 2e-6f * (cube.center.length() + cube.halfSide);
    NearbyTriangles narrowed(*_tree);
    Selection selection;
    if (_isListed)
        select(_candidates, _center, centers, selection);
    else
    {
        Lanes reach{};
        for (const Lanes& corner : ceiling)
            reach = eachLane([&](int i) { return glsl::max(reach[i], corner[i] + slack + 0.87f * cube.halfSide); });
        const std::optional<std::vector<std::uint32_t>> found = _tree->within(centers, reach, maxCandidates);
        if (!found)
            return narrowed;
        std::copy(found->begin(), found->end(), selection.triangles.begin());
        selection.count = found->size();
    }
    narrowed._isListed = true;
    narrowed._center = cube.center;
    narrowed._candidates = cull(_tree->frames(), selection, cube, ceiling, slack);
    return narrowed;
}

NearbyTriangles NearbyTriangles::narrow(const BrickCube& cube, const Ceiling& own) const
{
    return below(cube, own, 0.0f);
}

NearbyTriangles NearbyTriangles::narrow(const BrickCube& cube, const Ceiling& other, float slack) const
{
    if (isEmpty())
        return *this;
    const NearbyTriangles kept = below(cube, other, slack);
    // A ceiling of its own costs as much as to test a few more.
    return kept._isListed && kept._candidates.size() <= 4 ? kept : kept.below(cube, kept.ceilingIn(cube), 0.0f);
}

}
