#include <osgSDF/src/distance/SurfaceOctree.h>

#include <queue>

namespace osgSDF {
namespace {

/** In unit space, where a finite shape is about 1.8 across. */
constexpr double usualTolerance = 8e-4;
constexpr double minTolerance = 2e-5;
/** An endless solid is searched this far out. */
constexpr double endlessReach = 1e4;
/** Far from an endless solid, a cube is small enough at this fraction of its distance. */
constexpr double farResolution = 0.004;
/** About 500 MB. */
constexpr std::size_t maxSplits = 500000;
constexpr std::size_t maxVisits = 300000;

MeshingContext contextOf(const SolidField& solid)
{
    const double thinnest = solid.tape.thinnestLeaf > 0.0f ? solid.tape.thinnestLeaf : infinity;
    const double tolerance =
        std::clamp(thinnest / 3.0, isEndless(solid.box) ? 0.1 * usualTolerance : minTolerance, usualTolerance);
    const bool isClipped = solid.tape.hasEstimates && !isEndless(solid.box);
    return {solid, isClipped ? grown(solid.box, 2.0 * tolerance) : osg::BoundingBoxd(), tolerance, {}, 4, true};
}

std::vector<osg::Vec3f> polygonOf(const CubeSplitter::Octant& octant, const Lattice& lattice)
{
    const Lanes& values = octant.corners;
    const auto cornerAt = [&](int i) {
        return lattice.toUnit(toVec3d(octant.cube.corner + osg::Vec3i(i & 1, i >> 1 & 1, i >> 2) * octant.cube.side));
    };
    std::vector<osg::Vec3f> polygon;
    osg::Vec3d center, normal;
    for (int edge = 0; edge < 24; ++edge)
    {
        const int a = edge / 3, b = a | 1 << edge % 3;
        normal[edge % 3] += values[b] - values[a];
        if ((values[a] < 0.0f) != (values[b] < 0.0f))
            center +=
                polygon.emplace_back(cornerAt(a) + (cornerAt(b) - cornerAt(a)) * (values[a] / (values[a] - values[b])));
    }
    center /= static_cast<double>(polygon.size());
    const osg::Vec3d u = safeNormalize(normal ^ osg::Vec3d(0.36, 0.48, 0.8)), v = safeNormalize(normal) ^ u;
    const auto angleOf = [&](const osg::Vec3d& p) { return std::atan2((p - center) * v, (p - center) * u); };
    std::sort(polygon.begin(), polygon.end(), [&](auto& a, auto& b) { return angleOf(a) < angleOf(b); });
    return polygon;
}

}

SurfaceOctree::SurfaceOctree(const SolidField& solid)
    : _context(contextOf(solid)),
      _lattice(solid.box.intersect(grown({{}, {}}, endlessReach)), _context.tolerance), _root{{{}, _lattice.rootSide},
                                                                                              false,
                                                                                              solid.instructions}
{
}

const SurfaceOctree::Node* SurfaceOctree::childrenOf(const Node& node, std::optional<CubeSplitter>& splitter) const
{
    if (const Node* known = node.children.load(std::memory_order_acquire); known || ++_splitCount > maxSplits)
        return known;
    if (!splitter)
        splitter.emplace(_context, _lattice);
    auto children = std::make_unique<Node[]>(laneCount);
    Node* child = children.get();
    for (const CubeSplitter::Octant& octant : splitter->split(node.cube, node.instructions))
    {
        std::tie(child->cube, child->isResolved) = std::tie(octant.cube, octant.isResolved);
        if (!octant.isResolved)
            child->instructions = octant.instructions;
        if (octant.cube.hasSurface())
            child->polygon = polygonOf(octant, _lattice);
        ++child;
    }
    if (const std::optional<osg::Vec3f>& speck = splitter->speck())
    {
        const osg::Vec3d middle = _lattice.toUnit(toVec3d(children[laneCount - 1].cube.corner));
        children[octantOf(*speck, middle)].polygon = {*speck};
    }
    // Another thread may have split the node meanwhile.
    Node* existing = nullptr;
    return node.children.compare_exchange_strong(existing, children.get()) ? children.release() : existing;
}

std::optional<osg::Vec3d> SurfaceOctree::nearest(const UnitTransform& transform, const osg::Vec3d& point,
                                                 double limit) const
{
    const osg::Vec3d unitPoint = transform.toUnit(point);
    const auto offsetTo = [&](const osg::Vec3d& unit) {
        return osg::Matrixd::transform3x3(unit - unitPoint, transform.worldFromUnit);
    };
    const bool isStretched = transform.maxScale > 1.001 * transform.minScale;
    std::optional<CubeSplitter> splitter;
    std::optional<osg::Vec3d> best;
    std::vector<osg::Vec3d> polygon;
    // By the negated lower bound on the distance.
    std::priority_queue<std::pair<double, const Node*>> queue;
    queue.emplace(0.0, &_root);
    for (std::size_t visit = 0; visit < maxVisits && !queue.empty() && -queue.top().first < limit; ++visit)
    {
        const auto [negated, node] = queue.top();
        queue.pop();
        const double side = node->cube.side * _lattice.spacing;
        const bool isSmall = isEndless(solid().box) && side * transform.maxScale < -negated * farResolution;
        const Node* children =
            node->isResolved || (isSmall && (best || !node->polygon.empty())) ? nullptr : childrenOf(*node, splitter);
        if (!children && !node->polygon.empty())
        {
            polygon.resize(node->polygon.size());
            std::transform(node->polygon.begin(), node->polygon.end(), polygon.begin(), offsetTo);
            if (const osg::Vec3d found = nearestIn(polygon); found.length() < limit)
                limit = (best = found)->length();
        }
        for (const Node* child = children; children && child < children + laneCount; ++child)
        {
            if (child->isResolved && child->polygon.empty())
                continue;
            const osg::Vec3d low = _lattice.toUnit(toVec3d(child->cube.corner));
            const osg::BoundingBoxd box(low, low + osg::Vec3d(side, side, side) / 2);
            double bound = (clampedTo(box, unitPoint) - unitPoint).length() * transform.minScale;
            if (isStretched)
                bound = std::max(bound, offsetTo(box.center()).length() - box.radius() * transform.maxScale);
            if (bound < limit)
                queue.emplace(-bound, child);
        }
    }
    return best;
}

}
