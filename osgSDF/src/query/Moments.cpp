#include <osgSDF/src/query/Moments.h>

#include <osgSDF/src/query/RayIntersection.h>
#include <osgSDF/src/util/Parallel.h>

namespace osgSDF {
namespace {

/** Rays start on Fibonacci lattices, whose error falls the fastest in the plane. Each pair is a count and its step. */
constexpr std::array<std::pair<int, int>, 5> lattices{
    {{4181, 2584}, {17711, 10946}, {75025, 46368}, {317811, 196418}, {1346269, 832040}}};
constexpr int raysPerTask = 128;

Moments zero()
{
    return Moments(std::array<double, 16>().data());
}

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
    Moments result = zero();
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

/** About the middle of the box. Rays are oblique, or a wall along them would make the integrand jump. */
Moments integrate(const SolidField& solid, const std::vector<UnitTransform>& copies, const osg::BoundingBoxd& box,
                  int count, int step)
{
    const osg::Vec3d size = box._max - box._min, run = osg::componentMultiply(size, {0.2371, 0.3119, 1.0});
    const osg::Vec2d start(size.x() + run.x(), size.y() + run.y());
    std::vector<Moments> sums((count + raysPerTask - 1) / raysPerTask, zero());
    parallelFor(sums.size(), [&](std::size_t task, std::size_t /*worker*/) {
        for (std::size_t i = task * raysPerTask; i < std::min<std::size_t>((task + 1) * raysPerTask, count); ++i)
        {
            const osg::Vec3d place((static_cast<double>(i) + 0.5) / count * start.x() - run.x(),
                                   (static_cast<double>(i * step % count) + 0.5) / count * start.y() - run.y(), 0.0);
            const Segment ray{box._min + place, safeNormalize(run), run.length()};
            for (const auto& [from, to] : spansInside(solid, copies, ray))
            {
                const osg::Vec4d middle(ray.at(0.5 * (from + to)) - box.center(), 1.0);
                const osg::Vec4d along(ray.direction * (to - from), 0.0);
                for (int k = 0; k < 16; ++k)
                    sums[task].ptr()[k] +=
                        along.z() * (middle[k / 4] * middle[k % 4] + along[k / 4] * along[k % 4] / 12);
            }
        }
    });
    Moments total = zero();
    for (const Moments& sum : sums)
        addTo(total, sum, start.x() * start.y() / count);
    return total;
}

Moments converge(const SolidField& solid, const std::vector<UnitTransform>& copies, osg::BoundingBoxd box,
                 double tolerance)
{
    const osg::Vec3d padding = (box._max - box._min) * 0.01 + osg::Vec3d(1, 1, 1) * (1e-4 * box.radius());
    box = {box._min - padding, box._max + padding};
    Moments moments = zero();
    for (const auto& [count, step] : lattices)
    {
        const double before = std::exchange(moments, integrate(solid, copies, box, count, step))(3, 3);
        // The error of the later one is usually a fifth of the change.
        if (std::abs(moments(3, 3) - before) < 2.0 * tolerance * moments(3, 3))
            break;
    }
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
    Moments total = zero();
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
