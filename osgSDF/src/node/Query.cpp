// Implements osgSDF::Query: runs the algorithms of query/ over every solid and instance of a node, and over batches.

#include <osgSDF/Query>

#include <osgSDF/src/distance/ClosestPoint.h>
#include <osgSDF/src/node/Clearances.h>
#include <osgSDF/src/node/ShapeDrawable.h>
#include <osgSDF/src/query/Moments.h>
#include <osgSDF/src/query/RayIntersection.h>
#include <osgSDF/src/util/Parallel.h>

namespace osgSDF {
namespace {

/** False for NaN, and for a point whose squared length could overflow a float. */
bool isInRange(const osg::Vec3d& point)
{
    return point.length2() < 1e36;
}

/** With ten bits for each axis of unit space. */
std::uint32_t mortonCode(const osg::Vec3d& point)
{
    std::uint32_t code = 0;
    for (int axis = 0; axis < 3; ++axis)
    {
        auto bits = static_cast<std::uint32_t>(std::clamp(512.0 * (point[axis] + 1.0), 0.0, 1023.0));
        for (const auto& [shift, mask] : {std::pair(16, 0x30000ffu), {8, 0x300f00fu}, {4, 0x30c30c3u}, {2, 0x9249249u}})
            bits = (bits | bits << shift) & mask;
        code |= bits << axis;
    }
    return code;
}

template <class Input, class Function>
auto parallelMap(const std::vector<Input>& inputs, std::size_t chunk, Function function)
{
    std::vector<decltype(function(inputs[0]))> hits(inputs.size());
    parallelFor((inputs.size() + chunk - 1) / chunk, [&](std::size_t task, std::size_t /*worker*/) {
        for (std::size_t i = task * chunk; i < std::min((task + 1) * chunk, inputs.size()); ++i)
            hits[i] = function(inputs[i]);
    });
    return hits;
}

}

struct Query::Subject : PlacedSolids
{
    /** The node's MaxDistance, in unit space. */
    double maxDistance;
    /** No instance is stretched, so a value that is exact in unit space stays so. */
    bool isRigid = std::all_of(instances.begin(), instances.end(), [](const PlacedInstance& instance) {
        return instance.transform.maxScale < 1.000001 * instance.transform.minScale;
    });
    /** A value this near to zero can be on either side. */
    double margin = instances.empty() ? 0.0 : set->field->tape.epsilon * instances[0].transform.maxScale;

    /** With `inEpsilons`, distances are in multiples of the tape's epsilon, and otherwise in world units. */
    template <class PointAt>
    std::array<double, laneCount> laneDistances(PointAt pointAt, bool inEpsilons) const
    {
        std::array<double, laneCount> distances{};
        distances.fill(infinity);
        for (const PlacedInstance& instance : instances)
        {
            const LanePoints points = lanePoints([&](int i) -> osg::Vec3f {
                return isInRange(pointAt(i)) ? instance.transform.toUnit(pointAt(i)) : osg::Vec3d();
            });
            for (const SolidField& solid : set->solids)
            {
                const Lanes bound = solid.distanceBound(points);
                const double scale = inEpsilons ? 1.0 / solid.tape.epsilon : instance.transform.minScale;
                for (int i = 0; i < laneCount; ++i)
                    distances[i] = std::min(distances[i], bound[i] * scale);
            }
        }
        for (int i = 0; i < laneCount; ++i)
            distances[i] = isInRange(pointAt(i)) ? distances[i] : infinity;
        return distances;
    }

    std::vector<double> distances(const std::vector<osg::Vec3d>& points, bool inEpsilons) const
    {
        // In Morton order, the eight points that are evaluated together tend to use the same pruned tape.
        const bool sorts = instances.size() == 1 && set->field->tape.instructions.size() > 32;
        const std::size_t chunk = std::max<std::size_t>(2048, sorts ? points.size() / workerCount() + 1 : 0);
        std::vector<double> result(points.size());
        parallelFor((points.size() + chunk - 1) / chunk, [&](std::size_t task, std::size_t /*worker*/) {
            std::vector<std::pair<std::uint32_t, std::size_t>> order(std::min(chunk, points.size() - task * chunk));
            std::size_t index = task * chunk;
            for (auto& entry : order)
            {
                const osg::Vec3d& point = points[index];
                entry = {sorts && isInRange(point) ? mortonCode(instances[0].transform.toUnit(point)) : 0, index++};
            }
            if (sorts)
                std::sort(order.begin(), order.end());
            for (std::size_t first = 0; first < order.size(); first += laneCount)
            {
                const auto indexOf = [&](int lane) { return order[std::min(first + lane, order.size() - 1)].second; };
                const auto found = laneDistances([&](int lane) { return points[indexOf(lane)]; }, inEpsilons);
                for (int lane = 0; lane < laneCount; ++lane)
                    result[indexOf(lane)] = found[lane];
            }
        });
        return result;
    }

    bool isInSeam(const osg::Vec3d& point) const
    {
        return set->whole && std::any_of(instances.begin(), instances.end(), [&](const PlacedInstance& instance) {
                   return set->whole->isInSeam(instance.transform.toUnit(point));
               });
    }

    bool isExact(double bound) const
    {
        return std::isinf(bound) ||
               (isRigid && (bound > margin ? set->exactness.outside
                                           : set->exactness.inside && (bound < -margin || set->exactness.outside)));
    }

    double trueDistance(const osg::Vec3d& point) const
    {
        double least = infinity;
        for (const auto& [bound, instance] : inOrder([&](auto& transform) { return sphereDistance(transform, point); }))
            if (bound < least)
                least = std::min(least, findDistance(*set->surface, instance->transform, point));
        return least;
    }

    static double sphereDistance(const UnitTransform& transform, const osg::Vec3d& point)
    {
        return (point - transform.origin).length() - transform.boundingRadius();
    }

    template <class LowerBound>
    std::vector<std::pair<double, const PlacedInstance*>> inOrder(LowerBound lowerBound) const
    {
        std::vector<std::pair<double, const PlacedInstance*>> order;
        order.reserve(instances.size());
        for (const PlacedInstance& instance : instances)
            order.emplace_back(isEndless(set->field->box) ? -infinity : lowerBound(instance.transform), &instance);
        std::sort(order.begin(), order.end());
        return order;
    }

    /** The nearest result of find(solid, transform). Instances are tried in order of lowerBound(transform). */
    template <class LowerBound, class Find>
    std::optional<Hit> nearest(LowerBound lowerBound, bool meetsEachSolid, Find find) const
    {
        std::optional<Hit> best;
        for (const auto& [bound, instance] : inOrder(lowerBound))
        {
            if (!set->whole || bound == infinity || (best && bound > best->distance))
                break;
            for (std::size_t i = 0; i < (meetsEachSolid ? set->solids.size() : 1); ++i)
            {
                const SolidField& solid = meetsEachSolid ? set->solids[i] : *set->whole;
                const std::optional<SurfacePoint> found = find(solid, instance->transform);
                if (!found || (best && found->distance >= best->distance))
                    continue;
                const auto& [part, primitive] = set->shapesAt(solid, instance->transform.toUnit(found->point));
                best = Hit{found->point, found->normal, found->distance, part, instance->index, primitive};
            }
        }
        return best;
    }

    /** The nearest result of find(solid, transform, segment), for a sphere that moves from start to end. */
    template <class Find>
    std::optional<Hit> firstAlong(const osg::Vec3d& start, const osg::Vec3d& end, double radius, bool meetsEachSolid,
                                  Find find) const
    {
        if (!isInRange(start) || !isInRange(end) || !(radius >= 0.0))
            return {};
        const Segment segment{start, safeNormalize(end - start), (end - start).length()};
        return nearest(
            [&](auto& transform) { return segment.sphereEntry(transform.origin, transform.boundingRadius() + radius); },
            meetsEachSolid, [&](auto& solid, auto& transform) { return find(solid, transform, segment); });
    }
};

Query::Query(const SDFNode& node, const osg::Matrixd& matrix)
{
    const ShapeDrawable& drawable = ShapeDrawable::of(node);
    std::shared_ptr<const SolidSet> set = drawable.solids();
    const double maxDistance = node.getMaxDistance() / set->field->tape.space.scale;
    _subject = std::make_shared<const Subject>(Subject{{set, drawable.copies(*set, matrix)}, maxDistance});
}

double Query::getDistance(const osg::Vec3d& point) const
{
    const double bound = getDistanceBound(point);
    return _subject->isExact(bound) ? bound : _subject->trueDistance(point);
}

std::vector<double> Query::getDistances(const std::vector<osg::Vec3d>& points) const
{
    std::vector<double> distances = getDistanceBounds(points);
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < points.size(); ++i)
        if (!_subject->isExact(distances[i]))
            open.push_back(i);
    parallelMap(open, 32, [&](std::size_t i) { return distances[i] = _subject->trueDistance(points[i]); });
    return distances;
}

double Query::getDistanceBound(const osg::Vec3d& point) const
{
    return _subject->laneDistances([&](int /*lane*/) { return point; }, false)[0];
}

std::vector<double> Query::getDistanceBounds(const std::vector<osg::Vec3d>& points) const
{
    return _subject->distances(points, false);
}

std::vector<bool> Query::areInside(const std::vector<osg::Vec3d>& points) const
{
    // A value within rounding of zero is outside, as at a flush cut, unless it is in a seam.
    std::vector<bool> inside;
    for (const double distance : _subject->distances(points, true))
        inside.push_back(distance < -0.1 || (distance < 1.0 && _subject->isInSeam(points[inside.size()])));
    return inside;
}

std::optional<Hit> Query::getClosestPoint(const osg::Vec3d& point) const
{
    if (!isInRange(point))
        return {};
    return _subject->nearest(
        [&](auto& transform) { return Subject::sphereDistance(transform, point); }, false,
        [&](auto& /*solid*/, auto& transform) { return findClosestPoint(*_subject->set->surface, transform, point); });
}

std::vector<std::optional<Hit>> Query::getClosestPoints(const std::vector<osg::Vec3d>& points) const
{
    return parallelMap(points, 16, [&](const osg::Vec3d& point) { return getClosestPoint(point); });
}

std::optional<Hit> Query::castRay(const osg::Vec3d& start, const osg::Vec3d& end) const
{
    return _subject->firstAlong(start, end, 0.0, true, [&](auto& solid, auto& transform, const Segment& segment) {
        const std::vector<SurfacePoint> hits = intersectSegment(solid, transform, segment, _subject->maxDistance, 1);
        return hits.empty() ? std::nullopt : std::optional(hits[0]);
    });
}

std::vector<std::optional<Hit>> Query::castRays(const std::vector<Path>& paths) const
{
    return parallelMap(paths, 64, [&](const Path& path) { return castRay(path.first, path.second); });
}

std::optional<Hit> Query::sweepSphere(const osg::Vec3d& start, const osg::Vec3d& end, double radius) const
{
    return _subject->firstAlong(start, end, radius, false, [&](auto& solid, auto& transform, Segment segment) {
        if (isEndless(solid.box))
            segment.length = std::min(segment.length, boxEntry(solid, transform, segment, radius) +
                                                          _subject->maxDistance * transform.maxScale);
        return findFirstContact(*_subject->set->surface, transform, segment, radius);
    });
}

std::vector<std::optional<Hit>> Query::sweepSpheres(const std::vector<Path>& paths, double radius) const
{
    return parallelMap(paths, 4, [&](const Path& path) { return sweepSphere(path.first, path.second, radius); });
}

std::vector<osg::ref_ptr<const Shape>> Query::getPartsAt(const osg::Vec3d& point) const
{
    std::vector<osg::ref_ptr<const Shape>> parts;
    const SolidSet& set = *_subject->set;
    if (!isInside(point))
        return parts;
    for (const PlacedInstance& instance : _subject->instances)
        if (const osg::Vec3f unit = instance.transform.toUnit(point);
            set.whole->valueAt(unit) < set.whole->tape.epsilon)
            for (const osg::ref_ptr<const Shape>& part : set.partsAt(unit))
                if (std::find(parts.begin(), parts.end(), part) == parts.end())
                    parts.push_back(part);
    return parts;
}

std::optional<Clearance> Query::getClearance(const Query& other, double maxDistance) const
{
    return findClearance(*_subject, *other._subject, maxDistance);
}

std::optional<Clearance> Query::getClearance(const osg::Node& scene, const osg::Matrixd& matrix,
                                             double maxDistance) const
{
    return findClearance(*_subject, scene, matrix, maxDistance);
}

MassProperties Query::getMassProperties(double density, double tolerance) const
{
    const SolidSet& set = *_subject->set;
    if (!set.field->refusal.empty())
        return {"The shape is faulty: " + set.field->refusal + "."};
    if (!(density >= 0.0 && density < infinity && tolerance > 0.0))
        return {"The density must not be negative, and the tolerance must be over 0."};
    if (set.whole && isEndless(set.whole->box))
        return {"The shape is endless. Intersect it with a Box."};
    MassProperties result;
    std::vector<UnitTransform> copies;
    for (std::size_t i = 0; set.whole && i < _subject->instances.size(); ++i)
        copies.push_back(_subject->instances[i].transform);
    const osg::Vec3d origin = copies.empty() ? osg::Vec3d() : copies.front().origin;
    Moments moments = copies.empty() ? zeroMoments() : momentsOf(*set.whole, copies, origin, tolerance);
    result.volume = moments(3, 3);
    result.mass = density * result.volume;
    const osg::Vec3d center = moments.getTrans() / std::max(result.volume, DBL_MIN);
    result.centerOfMass = origin + center;
    for (int i = 0; i < 9; ++i)
        moments(i / 3, i % 3) -= result.volume * center[i / 3] * center[i % 3];
    const double trace = moments(0, 0) + moments(1, 1) + moments(2, 2);
    for (int i = 0; i < 9; ++i)
        result.inertia(i / 3, i % 3) = density * ((i % 4 == 0 ? trace : 0.0) - moments(i / 3, i % 3));
    return result;
}

double Query::getVolume(double tolerance) const
{
    const MassProperties properties = getMassProperties(1.0, tolerance);
    return properties.error.empty() ? properties.volume : NAN;
}

Tessellation Query::tessellate(const TessellationSettings& settings) const
{
    return osgSDF::tessellate(*_subject->set, _subject->instances, settings);
}

osg::ref_ptr<const Shape> getPartAt(const osg::Drawable* drawable, const osg::Vec3d& localPoint, unsigned instance)
{
    const auto* shapeDrawable = dynamic_cast<const ShapeDrawable*>(drawable);
    const InstanceSet* instances = shapeDrawable ? shapeDrawable->getInstances() : nullptr;
    if (!shapeDrawable || (instances && instance >= instances->all().size()))
        return nullptr;
    const std::shared_ptr<const SolidSet> set = shapeDrawable->solids();
    const osg::Matrixd matrix = instances ? instances->all()[instance].matrix : osg::Matrixd();
    const osg::Vec3f point = UnitTransform(set->field->tape.space, matrix).toUnit(localPoint);
    const auto nearest = std::min_element(set->solids.begin(), set->solids.end(), [&](auto& a, auto& b) {
        return std::abs(a.valueAt(point)) < std::abs(b.valueAt(point));
    });
    return nearest == set->solids.end() ? nullptr : set->shapesAt(*nearest, point).part;
}

}
