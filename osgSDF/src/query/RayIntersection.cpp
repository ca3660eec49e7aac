#include <osgSDF/src/query/RayIntersection.h>

#include <osgSDF/src/tape/Evaluate.h>

namespace osgSDF {
namespace {

/** In unit space. A thinner wall can be missed. */
constexpr double minSpanLength = 2e-5;

/**
 * Finds where the field changes sign along a ray in unit space. It traverses the sign octree front to back, and in each
 * leaf subdivides the ray until interval bounds give the sign of every span (Mitchell, "Robust ray intersection with
 * interval arithmetic", 1990).
 */
class RootFinder
{
public:
    RootFinder(const SolidField& solid, const Segment& ray, const RaySpan& range, std::size_t maxHits)
        : _solid(solid), _ray(ray), _range(range), _maxHits(maxHits)
    {
    }

    /** Each hit has t as its distance, and the gradient as its normal. */
    std::vector<SurfacePoint> run()
    {
        // The padding gives a change of sign even to a segment that begins or ends on the surface.
        const RaySpan span{_range.first - 3.0 * resolutionAt(_range.first),
                           _range.second + 3.0 * resolutionAt(_range.second)};
        const RaySpan inner = clipToBox(_ray.start, _ray.direction, grown({{}, {}}, PruningOctree::halfSize), span);
        const bool meetsOctree = inner.first < inner.second;
        subdivide(_solid.endlessInstructions, meetsOctree ? RaySpan{span.first, inner.first} : span);
        if (meetsOctree)
        {
            traverse(_solid.signOctree.root(), inner);
            subdivide(_solid.endlessInstructions, {inner.second, span.second});
        }
        return std::move(_hits);
    }

private:
    /** Floats are coarser far from the origin. */
    double resolutionAt(double t) const { return minSpanLength * std::max(1.0, 0.1 * _ray.at(t).length()); }

    void traverse(const PruningOctree::Cursor& cursor, RaySpan span)
    {
        if (cursor.node->sign != 0)
            return recordSign(cursor.node->sign, span.first);
        if (cursor.node->isLeaf)
            return subdivide(cursor.node->instructions, span);
        while (span.first < span.second && _hits.size() < _maxHits)
        {
            double end = span.second;
            int octant = 0;
            for (int axis = 0; axis < 3; ++axis)
            {
                const double midplane = (cursor.center[axis] - _ray.start[axis]) / nonZero(_ray.direction[axis]);
                const bool isBefore = span.first < midplane;
                octant |= int(isBefore == (_ray.direction[axis] < 0.0)) << axis;
                end = isBefore ? std::min(end, midplane) : end;
            }
            traverse(_solid.signOctree.child(cursor, octant), {span.first, end});
            span.first = end;
        }
    }

    void subdivide(const Instructions& instructions, const RaySpan& span)
    {
        if (!(span.first < span.second) || _hits.size() == _maxHits)
            return;
        if (instructions.empty())
            return recordSign(1, span.first);
        const double length = (span.second - span.first) / laneCount;
        const LanePoints centers =
            lanePoints([&](int i) -> osg::Vec3f { return _ray.at(span.first + (i + 0.5) * length); });
        const LaneIntervals bounds =
            evaluateIntervals(_solid.tape, instructions, centers, allLanes(static_cast<float>(0.5 * length)));
        // Without the epsilon, the zero that a flush cut leaves behind would count as a surface.
        const float threshold = _solid.isovalue - _solid.tape.epsilon;
        for (int i = 0; i < laneCount; ++i)
        {
            const double start = span.first + i * length;
            const float value = 0.5f * (bounds.low[i] + bounds.high[i]);
            if (bounds.low[i] < threshold && bounds.high[i] > threshold && length > resolutionAt(start))
                subdivide(instructions, {start, start + length});
            else
                recordSign(value < threshold || isSeam(value, start + 0.5 * length) ? -1 : 1, start, &instructions);
        }
    }

    bool isSeam(float value, double t)
    {
        const bool result = std::abs(value - _solid.isovalue) <= _solid.tape.epsilon && _solid.isInSeam(_ray.at(t));
        _hasMetSeam |= result;
        return result;
    }

    /** The field has this sign from t on. A change of sign is a hit, which one Newton step refines. */
    void recordSign(int sign, double t, const Instructions* instructions = nullptr)
    {
        if (std::exchange(_sign, sign) != -sign || _hits.size() == _maxHits)
            return;
        const double offset = 2.0 * resolutionAt(t);
        // The gradient in a seam belongs to the faces that touch there, so the normal is taken from just outside.
        if (const double inside = t - sign * offset;
            _hasMetSeam && isSeam(_solid.valueAt(_ray.at(inside)) + _solid.isovalue, inside))
        {
            t += sign * offset;
            instructions = nullptr;
        }
        const osg::Vec3f point = _ray.at(t);
        const LaneSamples sample =
            evaluate(_solid.tape, instructions ? *instructions : _solid.instructionsAt(point), allLanes(point));
        const osg::Vec3d gradient = laneOf(sample.gradient, 0);
        const double newtonStep = (_solid.isovalue - sample.value[0]) / (gradient * _ray.direction);
        t += std::abs(newtonStep) < 20.0 * offset ? newtonStep : 0.0;
        // A segment that begins on the surface hits it only if it goes in.
        const double slack = 0.05 * offset;
        if (t > _range.first + sign * slack && t < _range.second + slack)
            _hits.push_back({_ray.at(t), gradient, t});
    }

    const SolidField& _solid;
    Segment _ray;
    RaySpan _range;
    std::size_t _maxHits;
    std::vector<SurfacePoint> _hits;
    int _sign = 0;
    bool _hasMetSeam = false;
};

}

double boxEntry(const SolidField& solid, const UnitTransform& transform, const Segment& segment, double radius)
{
    const osg::BoundingBoxd box = grown(solid.box, radius / transform.minScale);
    const osg::Vec3d direction = transform.vectorToUnit(segment.direction);
    return clipToBox(transform.toUnit(segment.start), direction, box, {0.0, segment.length}).first;
}

std::vector<SurfacePoint> intersectSegment(const SolidField& solid, const UnitTransform& transform,
                                           const Segment& segment, double maxDistance, std::size_t maxHits)
{
    const osg::Vec3d direction = transform.vectorToUnit(segment.direction);
    const double scale = direction.length();
    const Segment ray{transform.toUnit(segment.start), direction / scale, segment.length * scale};
    RaySpan span = clipToBox(ray.start, ray.direction, grown(solid.box, 1e-3), {0.0, ray.length});
    if (isEndless(solid.box))
        span.second = std::min(span.second, span.first + maxDistance);
    if (!(span.first < span.second && span.second < 1e18))
        return {};
    std::vector<SurfacePoint> hits = RootFinder(solid, ray, span, maxHits).run();
    for (SurfacePoint& hit : hits)
    {
        const double distance = std::clamp(hit.distance / scale, 0.0, segment.length);
        hit = {segment.at(distance), safeNormalize(transform.gradientToWorld(hit.normal)), distance};
    }
    return hits;
}

}
