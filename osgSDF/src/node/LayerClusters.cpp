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

osg::BoundingBoxd boundsOf(const osg::BoundingBoxd& box, const osg::Matrixd& modelView, const osg::Matrixd& projection)
{
    osg::BoundingBoxd bounds;
    for (unsigned corner = 0; corner < 8; ++corner)
    {
        const osg::Vec3d inEye = box.corner(corner) * modelView;
        const osg::Vec4d clip = osg::Vec4d(inEye, 1.0) * projection;
        if (clip.w() > 0.0)
            bounds.expandBy(clip.x() / clip.w(), clip.y() / clip.w(), inEye.z());
        else
            bounds.expandBy({-infinity, -infinity, inEye.z(), infinity, infinity, inEye.z()});
    }
    return bounds;
}

/** Lines are opaque, and have a pass of their own. The attribute is a PolygonMode, or null. */
bool drawsLines(const osg::StateAttribute* attribute)
{
    using osg::PolygonMode;
    const auto* modes = static_cast<const PolygonMode*>(attribute);
    return modes && (modes->getMode(PolygonMode::FRONT) != PolygonMode::FILL ||
                     modes->getMode(PolygonMode::BACK) != PolygonMode::FILL);
}

bool mayMerge(const osgUtil::StateGraph* graph)
{
    for (; graph; graph = graph->_parent)
        if (graph->getStateSet() && drawsLines(graph->getStateSet()->getAttribute(osg::StateAttribute::POLYGONMODE)))
            return false;
    return true;
}

/** What decides where fragments land. A cluster is blended into the frame under one member's, so all must share it. */
using OutputState = std::array<const osg::Referenced*, 5>;

OutputState outputStateOf(const osgUtil::RenderLeaf& leaf)
{
    using Attribute = osg::StateAttribute;
    constexpr std::array types{Attribute::COLORMASK, Attribute::STENCIL, Attribute::VIEWPORT, Attribute::SCISSOR};
    OutputState found{};
    found.back() = leaf._projection.get();
    for (const osgUtil::StateGraph* graph = leaf._parent; graph; graph = graph->_parent)
        for (std::size_t i = 0; graph->getStateSet() && i < types.size(); ++i)
            found[i] = found[i] ? found[i] : graph->getStateSet()->getAttribute(types[i]);
    return found;
}

/** Parts a cluster wherever a member would be drawn after a mesh that sorts in front of it. Nearest members first. */
std::vector<Cluster> splitAtMeshes(Cluster cluster, const std::vector<Member>& meshes)
{
    std::sort(cluster.begin(), cluster.end(), [](const Member& a, const Member& b) { return a.index > b.index; });
    osg::BoundingBoxd whole;
    for (const Member& member : cluster)
        whole.expandBy(member.bounds);
    auto mesh = std::partition_point(meshes.rbegin(), meshes.rend(),
                                     [&](const Member& other) { return other.index > cluster.front().index; });
    std::vector<Cluster> parts(1);
    osg::BoundingBoxd passed;
    for (const Member& member : cluster)
    {
        for (; mesh != meshes.rend() && mesh->index > member.index; ++mesh)
            if (mesh->bounds.intersects(whole))
                passed.expandBy(mesh->bounds);
        if (passed.valid() && passed.intersects(member.bounds))
        {
            parts.emplace_back();
            passed.init();
        }
        parts.back().push_back(member);
    }
    return parts;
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
        renderUncounted(*leaves[index], renderInfo, previous);
        batch.task = std::move(own);
    });
}

/** Leaves the drawing of all members to the nearest, which is the first. */
void assignCluster(osg::State& state, const Cluster& cluster)
{
    const PackedInstances* instances = Batch::of(*cluster.front().leaf)->items.front().snapshot->instances.get();
    if (cluster.size() == 1 && (!instances || instances->count < 2))
        return;
    std::vector<osgUtil::RenderLeaf*> leaves;
    leaves.reserve(cluster.size());
    for (const Member& member : cluster)
    {
        Batch::of(*leaves.emplace_back(member.leaf))->task = [](osg::RenderInfo&) {};
        // The update must wait for dynamic state until the nearest has been drawn.
        if (std::exchange(member.leaf->_dynamic, false) && std::exchange(leaves.front()->_dynamic, true))
            state.decrementDynamicObjectCount();
    }
    Batch::of(*leaves.front())->task = [leaves](osg::RenderInfo& renderInfo) { drawCluster(renderInfo, leaves); };
}

void assignClusters(osg::State& state, const osgUtil::RenderBin& bin)
{
    std::map<OutputState, Cluster> byOutput;
    std::vector<Member> meshes;
    const osgUtil::RenderBin::RenderLeafList& leaves = bin.getRenderLeafList();
    for (std::size_t index = 0; index < leaves.size(); ++index)
    {
        osgUtil::RenderLeaf* leaf = leaves[index];
        Batch* batch = Batch::of(*leaf);
        if (!batch && leaf->_modelview && leaf->_projection && leaf->_drawable->getBoundingBox().valid())
        {
            osg::BoundingBoxd bounds =
                boundsOf(leaf->_drawable->getBoundingBox(), *leaf->_modelview, *leaf->_projection);
            bounds.zMin() = -infinity;
            bounds.zMax() = infinity;
            meshes.push_back({leaf, index, bounds});
        }
        if (!batch || batch->items.size() != 1 || batch->items.front().job != DrawItem::layers)
            continue;
        batch->isClustered = true;
        const DrawItem& item = batch->items.front();
        if (mayMerge(leaf->_parent))
            byOutput[outputStateOf(*leaf)].push_back(
                {leaf, index, boundsOf(item.box(), *item.modelView, *leaf->_projection)});
    }
    for (auto& [output, members] : byOutput)
        for (Cluster& cluster : clustersOf(std::move(members)))
            for (const Cluster& part : splitAtMeshes(std::move(cluster), meshes))
                assignCluster(state, part);
}

}

void drawLayers(osg::RenderInfo& renderInfo, Batch& batch)
{
    osg::State& state = *renderInfo.getState();
    if (!batch.isClustered && !renderInfo.getRenderBinStack().empty())
        assignClusters(state, *renderInfo.getRenderBinStack().back());
    if (const std::function<void(osg::RenderInfo&)> task = batch.task)
        return task(renderInfo);
    const PackedInstances* instances = batch.items.front().snapshot->instances.get();
    if (batch.isClustered || (batch.items.size() == 1 && !instances) ||
        drawsLines(state.getLastAppliedAttribute(osg::StateAttribute::POLYGONMODE)))
        return drawItems(state, batch.items);
    // The host has forced them into a bin that does not sort, where they are in one batch, under one state.
    std::vector<const DrawItem*> items;
    items.reserve(batch.items.size());
    for (const DrawItem& item : batch.items)
        items.push_back(&item);
    drawMerged(state, items, [](std::size_t, const std::function<void()>& draw) { draw(); });
}

}
