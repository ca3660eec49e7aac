#include <osgSDF/src/node/Batch.h>

#include <osgSDF/src/node/SceneCull.h>

namespace osgSDF {
namespace {

/** A node is worth an occlusion query if it costs as much as this many primitives, and is this large on screen. */
constexpr float minHeavyWork = 6;
constexpr float minHeavyPixels = 100.0f;

/**
 * OSG applies a leaf's own StateSet without pushing it. With one of ours, all of the host's are on the stack. A sorted
 * one sends the leaf to OSG's bin for all that is transparent or, if nested, to one like it within the current bin.
 */
template <bool IsSorted = false, bool IsNested = true>
const osg::StateSet* leafStateSet()
{
    static const auto* const stateSet = [] {
        auto* made = new osg::ref_ptr<osg::StateSet>(new osg::StateSet);
        (*made)->setRenderingHint(IsSorted ? osg::StateSet::TRANSPARENT_BIN : osg::StateSet::DEFAULT_BIN);
        (*made)->setNestRenderBins(IsNested);
        return made;
    }();
    return stateSet->get();
}

/** No item joins a batch under this one. */
const osg::StateSet* emptyBatchStateSet()
{
    return leafStateSet<false, false>();
}

/** Translucent layers follow all that is opaque, including the node's own opaque parts in whichever bin they are. */
const osg::StateSet* layerStateSet(osgUtil::CullVisitor& cull)
{
    const osgUtil::RenderBin* bin = cull.getCurrentRenderBin();
    if (bin->getSortMode() == osgUtil::RenderBin::SORT_BACK_TO_FRONT)
        return leafStateSet();
    // Late bins within a LitScene's are moved out of it.
    for (; bin->getParent(); bin = bin->getParent())
        if ((!bin->getParent()->getParent() || bin->getParent()->getBinNum() >= firstSceneBin) &&
            bin->getBinNum() >= leafStateSet<true>()->getBinNumber())
            return leafStateSet<true>();
    return leafStateSet<true, false>();
}

/** The depth of the box's centre. An endless node is the farthest, and layers are just nearer than opaque parts. */
float sortDepth(const DrawItem& item)
{
    if (item.job == DrawItem::sensorMarks)
        return FLT_MAX;
    const Snapshot& snapshot = *item.snapshot;
    const bool isLayer = item.job == DrawItem::layers;
    const osg::BoundingBoxd& whole = snapshot.gpuField->field->box;
    const osg::BoundingBoxd& box = snapshot.instances            ? item.box()
                                   : isLayer && isEndless(whole) ? snapshot.layerBox
                                                                 : whole;
    const float depth = isEndless(box) ? FLT_MAX : static_cast<float>(-(box.center() * *item.modelView).z());
    return isLayer ? std::nextafter(depth, -FLT_MAX) : depth;
}

/** The last leaf under the current state, if another item may join it. Only Batches are added under our StateSets. */
Batch* batchToJoin(osgUtil::CullVisitor& cull, const DrawItem& item)
{
    const osgUtil::StateGraph::LeafList& leaves = cull.getCurrentStateGraph()->_leaves;
    if (leaves.empty() || leaves.back()->_projection != cull.getProjectionMatrix() ||
        cull.getCurrentRenderBin()->getSortMode() != osgUtil::RenderBin::SORT_BY_STATE)
        return nullptr;
    auto* last = static_cast<Batch*>(leaves.back()->_drawable.get());
    return last->items.front().job == item.job ? last : nullptr;
}

}

// The renderer binds its own vertex array object, so OSG need not make one for each frame's batch.
osg::VertexArrayState* Batch::createVertexArrayStateImplementation(osg::RenderInfo& renderInfo) const
{
    return new osg::VertexArrayState(renderInfo.getState());
}

void Batch::drawImplementation(osg::RenderInfo& renderInfo) const
{
    try
    {
        // A task may replace itself.
        if (const std::function<void(osg::RenderInfo&)> current = task)
            current(renderInfo);
        else if (!items.empty() && items.front().job == DrawItem::layers)
            drawLayers(renderInfo, const_cast<Batch&>(*this));
        else if (!items.empty())
            drawItems(*renderInfo.getState(), items);
    }
    catch (const std::exception& error)
    {
        OSG_WARN << "osgSDF: a draw failed: " << error.what() << std::endl;
    }
}

// In the space of the first item, whose matrix the leaf has. Shadow techniques fit their maps to it.
osg::BoundingBox Batch::computeBoundingBox() const
{
    osg::BoundingBox box;
    const osg::Matrixd firstFromEye = items.empty() ? osg::Matrixd() : osg::Matrixd::inverse(*items.front().modelView);
    for (const DrawItem& item : items)
    {
        const osg::Matrixd firstFromItem = *item.modelView * firstFromEye;
        for (unsigned corner = 0; corner < 8; ++corner)
            box.expandBy(item.box().corner(corner) * firstFromItem);
    }
    return box;
}

bool isDepthOnly(const osg::Camera* camera)
{
    const auto isColor = [](const auto& attachment) { return attachment.first >= osg::Camera::COLOR_BUFFER; };
    return camera && !camera->getBufferAttachmentMap().empty() &&
           std::none_of(camera->getBufferAttachmentMap().begin(), camera->getBufferAttachmentMap().end(), isColor) &&
           camera->getRenderTargetImplementation() == osg::Camera::FRAME_BUFFER_OBJECT;
}

void listLeaves(const osgUtil::RenderBin& bin, std::vector<osgUtil::RenderLeaf*>& leaves)
{
    const osgUtil::RenderBin::RenderBinList& bins = bin.getRenderBinList();
    const auto later = bins.lower_bound(0);
    std::for_each(bins.begin(), later, [&](const auto& child) { listLeaves(*child.second, leaves); });
    leaves.insert(leaves.end(), bin.getRenderLeafList().begin(), bin.getRenderLeafList().end());
    for (const osgUtil::StateGraph* graph : bin.getStateGraphList())
        for (const osg::ref_ptr<osgUtil::RenderLeaf>& leaf : graph->_leaves)
            leaves.push_back(leaf.get());
    std::for_each(later, bins.end(), [&](const auto& child) { listLeaves(*child.second, leaves); });
}

osgUtil::RenderLeaf* addEmptyBatch(osgUtil::CullVisitor& cull)
{
    cull.pushStateSet(emptyBatchStateSet());
    cull.addDrawableAndDepth(new Batch, cull.getModelViewMatrix(), 0.0f);
    osgUtil::RenderLeaf* leaf = cull.getCurrentStateGraph()->_leaves.back().get();
    cull.popStateSet();
    return leaf;
}

void addToFrame(osgUtil::CullVisitor& cull, DrawItem item)
{
    osg::RefMatrix* modelView = cull.getModelViewMatrix();
    item.modelView = modelView;
    applyLitScene(cull, item);
    const bool isLayer = item.job == DrawItem::layers || item.job == DrawItem::sensorMarks;
    item.isHeavy = !isLayer && !item.snapshot->instances && item.snapshot->workOfValue >= minHeavyWork &&
                   cull.clampedPixelSize(item.box().center(), static_cast<float>(item.box().radius())) > minHeavyPixels;
    const bool isOccludee = item.isHeavy && sortOccludeesLast(cull);
    cull.pushStateSet(isOccludee ? occludeeStateSet() : isLayer ? layerStateSet(cull) : leafStateSet());
    item.bin = cull.getCurrentRenderBin();
    Batch* batch = isOccludee ? nullptr : batchToJoin(cull, item);
    if (!batch)
    {
        batch = new Batch;
        cull.addDrawableAndDepth(batch, modelView, sortDepth(item));
    }
    batch->items.push_back(std::move(item));
    cull.popStateSet();
}

}
