#include <osgSDF/src/node/Clearances.h>

#include <osgSDF/src/distance/Clearance.h>
#include <osgSDF/src/node/MeshCache.h>
#include <osgSDF/src/node/SceneWalk.h>
#include <osgSDF/src/node/ShapeDrawable.h>

namespace osgSDF {
namespace {

/** One instance of some solids, or one drawable. */
struct Thing
{
    UnitTransform transform;
    osg::BoundingSphered bound;
    std::shared_ptr<const SolidSet> set;
    unsigned instance = 0;
    const osg::Drawable* mesh = nullptr;
    osg::NodePath path = {};

    SolidBody solid() const { return {set->surface.value(), set->coarseMesh, set->exactness, transform}; }
    osg::ref_ptr<const Shape> partAt(const osg::Vec3d& point) const
    {
        return set ? set->shapesAt(*set->whole, transform.toUnit(point)).part : nullptr;
    }
};

void addThings(const PlacedSolids& solids, const osg::NodePath& path, std::vector<Thing>& things)
{
    for (std::size_t i = 0; solids.set->whole && i < solids.instances.size(); ++i)
    {
        Thing& thing = things.emplace_back(
            Thing{solids.instances[i].transform, {}, solids.set, solids.instances[i].index, nullptr, path});
        thing.bound = thing.solid().bound();
    }
}

struct ThingSearch : SceneWalk
{
    using SceneWalk::SceneWalk;

    void visit(osg::Drawable& drawable) override
    {
        if (const auto* shape = dynamic_cast<const ShapeDrawable*>(&drawable))
        {
            const std::shared_ptr<const SolidSet> set = shape->solids();
            return addThings({set, shape->copies(*set, matrix())}, getNodePath(), things);
        }
        const osg::BoundingBoxd box = drawable.getBoundingBox();
        if (const UnitTransform transform({box.center()}, matrix()); !transform.isSingular())
            things.push_back(
                {transform, {transform.origin, box.radius() * transform.maxScale}, {}, 0, &drawable, getNodePath()});
    }

    std::vector<Thing> things;
};

std::optional<PointPair> reversed(const std::optional<PointPair>& pair)
{
    return pair ? std::optional(pair->reversed()) : std::nullopt;
}

/** If `backwards` finds a deeper point, that counts. */
template <class Backwards>
std::optional<PointPair> deeperOf(const std::optional<PointPair>& found, double limit, Backwards backwards)
{
    const std::optional<PointPair> other = backwards(std::min({found ? found->distance : 0.0, limit, 0.0}));
    return other && (!found || other->distance < found->distance) ? other : found;
}

std::optional<PointPair> betweenSolids(const SolidBody& a, const SolidBody& b, double limit)
{
    const osg::BoundingSphered first = a.bound(), second = b.bound();
    if (std::isinf(first.radius()) && std::isinf(second.radius()))
        throw Error("Both shapes are endless. Intersect one with a Box.");
    // Distances are quickest where a field is exact, and triangles on the smaller body.
    const bool isEitherEndless = std::isinf(first.radius() + second.radius());
    if (isEitherEndless || a.isExactOutside() == b.isExactOutside() ? first.radius() > second.radius()
                                                                    : a.isExactOutside())
        return reversed(betweenSolids(b, a, limit));
    const std::optional<PointPair> found = findLeastDistance(a, b, limit);
    if (isEitherEndless || !first.intersects(second))
        return found;
    return deeperOf(found, limit, [&](double depth) { return reversed(findLeastDistance(b, a, depth)); });
}

std::optional<PointPair> toMesh(const SolidBody& solid, const Thing& thing, double limit)
{
    const std::shared_ptr<const TriangleBvh> bvh = MeshCache::shared().bvhOf(*thing.mesh);
    if (bvh->nodeCount == 0)
        return {};
    const UnitTransform transform({bvh->box.center()}, thing.transform.worldFromShape);
    const MeshBody mesh(*bvh, transform);
    const std::optional<PointPair> found = reversed(findLeastDistance(mesh, solid, limit));
    if (!bvh->isClosed || std::isinf(solid.bound().radius()))
        return found;
    // A solid that the mesh's surface does not enter is all inside it, or all outside.
    const std::optional<SurfacePoint> any = found ? std::nullopt : solid.closestPoint(solid.bound().center());
    if (found ? found->distance > 0.0 && !mesh.contains(found->first)
              : limit >= 0.0 && any && !mesh.contains(any->point))
        return found;
    return deeperOf(found, limit, [&](double depth) { return findLeastDistance(solid, mesh, depth); });
}

std::optional<Clearance> leastOf(const std::vector<Thing>& own, const std::vector<Thing>& others, double maxDistance)
{
    const auto gapOf = [](const Thing& a, const Thing& b) {
        return (a.bound.center() - b.bound.center()).length() - a.bound.radius() - b.bound.radius();
    };
    // Each of the first is tried with the others in order, and the one with the nearest neighbour first.
    std::vector<std::pair<double, const Thing*>> order, partners;
    for (const Thing& a : own)
    {
        order.emplace_back(infinity, &a);
        for (const Thing& b : others)
            order.back().first = std::min(order.back().first, gapOf(a, b));
    }
    std::sort(order.begin(), order.end());
    std::optional<Clearance> best;
    double limit = maxDistance;
    for (auto a = order.begin(); a != order.end() && a->first <= limit; ++a)
    {
        const Thing& thing = *a->second;
        partners.clear();
        for (const Thing& b : others)
            partners.emplace_back(gapOf(thing, b), &b);
        std::sort(partners.begin(), partners.end());
        for (auto b = partners.begin(); b != partners.end() && b->first <= limit; ++b)
        {
            const Thing& other = *b->second;
            const std::optional<PointPair> found =
                other.mesh ? toMesh(thing.solid(), other, limit) : betweenSolids(thing.solid(), other.solid(), limit);
            if (!found || !(found->distance <= limit))
                continue;
            limit = found->distance;
            best = {found->distance,
                    found->first,
                    found->second,
                    found->normal,
                    thing.partAt(found->first),
                    other.partAt(found->second),
                    thing.instance,
                    other.instance,
                    other.path};
        }
    }
    return best;
}

template <class Others>
std::optional<Clearance> guarded(const PlacedSolids& solids, double maxDistance, Others others)
{
    try
    {
        std::vector<Thing> own;
        addThings(solids, {}, own);
        return leastOf(own, others(), maxDistance);
    }
    catch (const std::exception& error)
    {
        OSG_WARN << "osgSDF: There is no clearance. " << error.what() << std::endl;
        return {};
    }
}

}

std::optional<Clearance> findClearance(const PlacedSolids& solids, const PlacedSolids& others, double maxDistance)
{
    return guarded(solids, maxDistance, [&] {
        std::vector<Thing> things;
        addThings(others, {}, things);
        return things;
    });
}

std::optional<Clearance> findClearance(const PlacedSolids& solids, const osg::Node& scene, const osg::Matrixd& matrix,
                                       double maxDistance)
{
    return guarded(solids, maxDistance, [&] {
        MeshCache::shared().collectGarbage();
        ThingSearch search(matrix);
        const_cast<osg::Node&>(scene).accept(search);
        return std::move(search.things);
    });
}

}
