#include <osgSDF/src/query/Moments.h>

#include <osgSDF/src/query/RayIntersection.h>
#include <osgSDF/src/util/Parallel.h>

#include <osg/Notify>

namespace osgSDF {
namespace {

constexpr int raysPerTask = 128;

void addTo(Moments& sum, const Moments& more, double factor = 1.0)
{
    for (int i = 0; i < 16; ++i)
        sum.ptr()[i] += factor * more.ptr()[i];
}

/** The moments of the same solid under an affine matrix. */
Moments mapped(const Moments& moments, const osg::Matrixd& matrix)
{
    osg::Matrixd transposed;
    transposed.transpose(matrix);
    Moments result = zeroMoments();
    addTo(result, transposed * moments * matrix, std::pow(meanScaleOf(matrix), 3));
    return result;
}

/** Where a segment is in any of the copies, in order. */
std::vector<RaySpan> spansInside(const SolidField& solid, const std::vector<UnitTransform>& copies, const Segment& ray)
{
    std::vector<RaySpan> spans, merged;
    for (const UnitTransform& copy : copies)
    {
        if (ray.sphereEntry(copy.origin, copy.boundingRadius()) == infinity)
            continue;
        const std::vector<SurfacePoint> hits = intersectSegment(solid, copy, ray, infinity, SIZE_MAX);
        for (std::size_t i = 0; i + 1 < hits.size(); i += 2)
            spans.emplace_back(hits[i].distance, hits[i + 1].distance);
    }
    std::sort(spans.begin(), spans.end());
    for (const RaySpan& span : spans)
        if (merged.empty() || span.first > merged.back().second)
            merged.push_back(span);
        else
            merged.back().second = std::max(merged.back().second, span.second);
    return merged;
}

/** Parallel rays through a box, across its shortest side. They are oblique, or a wall along them would make the
 * integrand jump. */
struct Beam
{
    explicit Beam(const osg::BoundingBoxd& box) : corner(box._min)
    {
        const osg::Vec3d size = box._max - box._min;
        axis = static_cast<int>(std::min_element(size.ptr(), size.ptr() + 3) - size.ptr());
        run[axis] = size[axis];
        for (int i = 0; i < 2; ++i)
        {
            const int other = (axis + 1 + i) % 3;
            run[other] = (i == 0 ? 0.2371 : 0.3119) * std::min(size[other], 8.0 * size[axis]);
            corner[other] -= run[other];
            sides[i][other] = size[other] + run[other];
        }
    }

    /** `place` is in the unit square. */
    Segment rayAt(const osg::Vec2d& place) const
    {
        return {corner + sides[0] * place.x() + sides[1] * place.y(), safeNormalize(run), run.length()};
    }

    int axis;
    osg::Vec3d corner, run;
    std::array<osg::Vec3d, 2> sides;
};

/** Equal squares of a beam's unit square. */
struct Tiles
{
    double side = 1.0;
    std::vector<osg::Vec2d> corners = {{}};
};

bool mayPassWithin(const SolidField& solid, const UnitTransform& copy, const Segment& ray, double radius)
{
    double t = 0.0;
    for (int step = 0; step < 200 && t < ray.length + radius; ++step)
    {
        const double clear =
            solid.distanceBound(allLanes(osg::Vec3f(copy.toUnit(ray.at(t)))))[0] * copy.minScale - radius;
        if (clear < 0.2 * radius)
            return true;
        t += clear;
    }
    return t < ray.length + radius;
}

/** If the solid is a few specks or a slanting wire, the tiles of a quadtree whose rays can meet it. */
Tiles tilesOf(const SolidField& solid, const std::vector<UnitTransform>& copies, const Beam& beam)
{
    Tiles tiles;
    while (tiles.corners.size() < 256 && tiles.side > 1e-6)
    {
        Tiles finer{tiles.side / 2, {}};
        const double radius = 0.5 * finer.side * (beam.sides[0] + beam.sides[1]).length();
        for (std::size_t i = 0; i < 4 * tiles.corners.size(); ++i)
        {
            const osg::Vec2d corner = tiles.corners[i / 4] + osg::Vec2d(double(i & 1), double(i >> 1 & 1)) * finer.side;
            const Segment ray = beam.rayAt(corner + osg::Vec2d(0.5, 0.5) * finer.side);
            if (std::any_of(copies.begin(), copies.end(),
                            [&](const UnitTransform& copy) { return mayPassWithin(solid, copy, ray, radius); }))
                finer.corners.push_back(corner);
        }
        tiles = std::move(finer);
    }
    return static_cast<double>(tiles.corners.size()) * tiles.side * tiles.side < 0.15 ? tiles : Tiles();
}

/** Each tile has a lattice of `count` rays, with that step. */
Moments integrate(const SolidField& solid, const std::vector<UnitTransform>& copies, const Beam& beam,
                  const Tiles& tiles, const osg::Vec3d& center, std::size_t count, std::size_t step)
{
    const std::size_t rays = count * tiles.corners.size();
    const double spacing = tiles.side / static_cast<double>(count);
    std::vector<Moments> sums((rays + raysPerTask - 1) / raysPerTask, zeroMoments());
    parallelFor(sums.size(), [&](std::size_t task, std::size_t /*worker*/) {
        for (std::size_t i = task * raysPerTask; i < std::min((task + 1) * raysPerTask, rays); ++i)
        {
            const osg::Vec2d place(static_cast<double>(i % count) + 0.5, static_cast<double>(i * step % count) + 0.5);
            const Segment ray = beam.rayAt(tiles.corners[i / count] + place * spacing);
            for (const auto& [from, to] : spansInside(solid, copies, ray))
            {
                const osg::Vec4d middle(ray.at(0.5 * (from + to)) - center, 1.0);
                const osg::Vec4d along(ray.direction * (to - from), 0.0);
                for (int k = 0; k < 16; ++k)
                    sums[task].ptr()[k] +=
                        along[beam.axis] * (middle[k / 4] * middle[k % 4] + along[k / 4] * along[k % 4] / 12);
            }
        }
    });
    Moments total = zeroMoments();
    for (const Moments& sum : sums)
        addTo(total, sum, beam.sides[0].length() * beam.sides[1].length() * tiles.side * spacing);
    return total;
}

/** About the middle of the box. Rays start on ever finer Fibonacci lattices, whose error falls the fastest in the
 * plane. */
Moments converge(const SolidField& solid, const std::vector<UnitTransform>& copies, const osg::BoundingBoxd& box,
                 double tolerance)
{
    const osg::Vec3d padding = (box._max - box._min) * 0.01 + osg::Vec3d(1, 1, 1) * (1e-4 * box.radius());
    const Beam beam({box._min - padding, box._max + padding});
    const Tiles tiles = tilesOf(solid, copies, beam);
    Moments moments = zeroMoments();
    double change = 0.0;
    for (std::size_t count = 13, step = 8; !tiles.corners.empty() && count * tiles.corners.size() < 3000000;
         std::tie(count, step) = std::pair(3 * count + 2 * step, 2 * count + step))
    {
        if (count * tiles.corners.size() < 4000)
            continue;
        const double before =
            std::exchange(moments, integrate(solid, copies, beam, tiles, box.center(), count, step))(3, 3);
        change = std::abs(moments(3, 3) - before);
        // The error of the later one is usually a fifth of the change.
        if (change < 2.0 * tolerance * moments(3, 3))
            break;
    }
    if (change > std::max(20.0 * tolerance, 1e-3) * moments(3, 3))
        OSG_WARN << "osgSDF: the solid is too intricate for that tolerance. Its volume may be off by "
                 << 100.0 * change / moments(3, 3) << "%." << std::endl;
    return moments;
}

osg::BoundingBoxd boxOf(const SolidField& solid, const UnitTransform& copy)
{
    return transformed(solid.box, copy.worldFromUnit * osg::Matrixd::translate(copy.origin));
}

/** Sorts the copies into those whose boxes overlap, by a sweep along X. */
std::vector<std::vector<UnitTransform>> clustersOf(const SolidField& solid, const std::vector<UnitTransform>& copies)
{
    std::vector<std::pair<osg::BoundingBoxd, std::size_t>> boxes;
    boxes.reserve(copies.size());
    for (std::size_t i = 0; i < copies.size(); ++i)
        boxes.emplace_back(boxOf(solid, copies[i]), i);
    std::sort(boxes.begin(), boxes.end(), [](auto& a, auto& b) { return a.first.xMin() < b.first.xMin(); });
    std::vector<std::size_t> parents(copies.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto rootOf = [&](std::size_t i) {
        while (parents[i] != i)
            i = parents[i] = parents[parents[i]];
        return i;
    };
    for (auto a = boxes.begin(); a != boxes.end(); ++a)
        for (auto b = a + 1; b != boxes.end() && b->first.xMin() < a->first.xMax(); ++b)
            if (a->first.intersects(b->first))
                parents[rootOf(a->second)] = rootOf(b->second);
    std::vector<std::vector<UnitTransform>> clusters(copies.size());
    for (std::size_t i = 0; i < copies.size(); ++i)
        clusters[rootOf(i)].push_back(copies[i]);
    return clusters;
}

}

Moments momentsOf(const SolidField& solid, const std::vector<UnitTransform>& copies, const osg::Vec3d& center,
                  double tolerance)
{
    Moments total = zeroMoments();
    std::optional<Moments> ofOne;
    for (const std::vector<UnitTransform>& cluster : clustersOf(solid, copies))
    {
        if (cluster.size() == 1)
        {
            if (!ofOne)
                ofOne = converge(solid, {UnitTransform({}, {})}, solid.box, tolerance);
            addTo(total, mapped(*ofOne, cluster[0].worldFromUnit *
                                            osg::Matrixd::translate(cluster[0].toWorld(solid.box.center()) - center)));
        }
        else if (!cluster.empty())
        {
            osg::BoundingBoxd box;
            for (const UnitTransform& copy : cluster)
                box.expandBy(boxOf(solid, copy));
            addTo(total,
                  mapped(converge(solid, cluster, box, tolerance), osg::Matrixd::translate(box.center() - center)));
        }
    }
    return total;
}

}
