// Finds the translucent nodes of a bin that OSG's sorting cannot put in order, and has them drawn together.

#include <osgSDF/src/node/Batch.h>

#include <osgSDF/src/render/scene/Merging.h>

#include <osg/PolygonMode>

namespace osgSDF {
namespace {

struct Member
{
    osgUtil::RenderLeaf* leaf;
    /** Its place in the bin's order. */
    std::size_t index;
    /** X and Y are normalised device coordinates, and Z is that of eye space. */
    osg::BoundingBoxd bounds;
};
using Cluster = std::vector<Member>;

osg::BoundingBoxd boundsOf(const DrawItem& item, const osg::Matrixd& projection)
{
    osg::BoundingBoxd bounds;
    for (unsigned corner = 0; corner < 8; ++corner)
    {
        const osg::Vec3d inEye = item.box().corner(corner) * *item.modelView;
        const osg::Vec4d clip = osg::Vec4d(inEye, 1.0) * projection;
        if (clip.w() > 0.0)
            bounds.expandBy(clip.x() / clip.w(), clip.y() / clip.w(), inEye.z());
        else
            bounds.expandBy({-infinity, -infinity, inEye.z(), infinity, infinity, inEye.z()});
    }
    return bounds;
}

/** Lines are opaque, and have a pass of their own. */
bool mayMerge(const osgUtil::StateGraph* graph)
{
    for (; graph; graph = graph->_parent)
    {
        const osg::StateSet* state = graph->getStateSet();
        if (!state)
            continue;
        using osg::PolygonMode;
        const auto* modes = static_cast<const PolygonMode*>(state->getAttribute(osg::StateAttribute::POLYGONMODE));
        if (modes && (modes->getMode(PolygonMode::FRONT) != PolygonMode::FILL ||
                      modes->getMode(PolygonMode::BACK) != PolygonMode::FILL))
            return false;
    }
    return true;
}

/** Splits the members wherever a gap along some axis parts them, for as long as one does. */
std::vector<Cluster> clustersOf(Cluster all)
{
    std::vector<Cluster> done;
    for (std::vector<Cluster> pending{std::move(all)}; !pending.empty();)
    {
        Cluster cluster = std::move(pending.back());
        pending.pop_back();
        std::vector<Cluster> parts;
        for (int axis = 0; axis < 3 && parts.size() < 2; ++axis)
        {
            std::sort(cluster.begin(), cluster.end(),
                      [&](const Member& a, const Member& b) { return a.bounds._min[axis] < b.bounds._min[axis]; });
            parts.clear();
            double end = -infinity;
            for (const Member& member : cluster)
            {
                (parts.empty() || member.bounds._min[axis] > end ? parts.emplace_back() : parts.back())
                    .push_back(member);
                end = std::max(end, member.bounds._max[axis]);
            }
        }
        std::move(parts.begin(), parts.end(), std::back_inserter(parts.size() < 2 ? done : pending));
    }
    return done;
}

/** The first leaf is the one that is being drawn. */
void drawCluster(osg::RenderInfo& renderInfo, const std::vector<osgUtil::RenderLeaf*>& leaves)
{
    std::vector<const DrawItem*> items;
    items.reserve(leaves.size());
    for (const osgUtil::RenderLeaf* leaf : leaves)
        items.push_back(&Batch::of(*leaf)->items.front());
    osgUtil::RenderLeaf* previous = leaves.front();
    drawMerged(*renderInfo.getState(), items, [&](std::size_t index, const std::function<void()>& draw) {
        Batch& batch = *Batch::of(*leaves[index]);
        auto own = std::exchange(batch.task, [&](osg::RenderInfo&) { draw(); });
        leaves[index]->render(renderInfo, std::exchange(previous, leaves[index]));
        batch.task = std::move(own);
    });
}

void assignClusters(const osgUtil::RenderBin& bin)
{
    std::map<const osg::RefMatrix*, Cluster> byProjection;
    std::size_t index = 0;
    for (osgUtil::RenderLeaf* leaf : bin.getRenderLeafList())
    {
        Batch* batch = Batch::of(*leaf);
        if (!batch || batch->items.size() != 1 || batch->items.front().job != DrawItem::layers)
            continue;
        batch->isClustered = true;
        if (mayMerge(leaf->_parent))
            byProjection[leaf->_projection.get()].push_back(
                {leaf, index++, boundsOf(batch->items.front(), *leaf->_projection)});
    }
    for (auto& [projection, members] : byProjection)
    {
        for (Cluster& cluster : clustersOf(std::move(members)))
        {
            const PackedInstances* instances =
                Batch::of(*cluster.front().leaf)->items.front().snapshot->instances.get();
            if (cluster.size() == 1 && (!instances || instances->count < 2))
                continue;
            std::sort(cluster.begin(), cluster.end(),
                      [](const Member& a, const Member& b) { return a.index > b.index; });
            std::vector<osgUtil::RenderLeaf*> leaves;
            for (const Member& member : cluster)
                Batch::of(*leaves.emplace_back(member.leaf))->task = [](osg::RenderInfo&) {};
            Batch::of(*leaves.front())->task = [leaves](osg::RenderInfo& renderInfo) {
                drawCluster(renderInfo, leaves);
            };
        }
    }
}

}

void drawLayers(osg::RenderInfo& renderInfo, Batch& batch)
{
    osg::State& state = *renderInfo.getState();
    if (!batch.isClustered && !renderInfo.getRenderBinStack().empty())
        assignClusters(*renderInfo.getRenderBinStack().back());
    if (const std::function<void(osg::RenderInfo&)> task = batch.task)
        return task(renderInfo);
    const PackedInstances* instances = batch.items.front().snapshot->instances.get();
    const auto* modes = state.getLastAppliedAttribute(osg::StateAttribute::POLYGONMODE);
    if (batch.isClustered || (batch.items.size() == 1 && !instances) ||
        (modes && modes->compare(*osg::ref_ptr(new osg::PolygonMode)) != 0))
        return drawItems(state, batch.items);
    // The host has forced them into a bin that does not sort, where they are in one batch, under one state.
    std::vector<const DrawItem*> items;
    for (const DrawItem& item : batch.items)
        items.push_back(&item);
    drawMerged(state, items, [](std::size_t, const std::function<void()>& draw) { draw(); });
}

}
