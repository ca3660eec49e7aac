#include <osgSDF/render/Batch.h>

#include <osgSDF/render/LateOrder.h>

namespace osgSDF {
namespace {

constexpr std::size_t fewestHeavyLeaves = 6;
/** In pixels. */
constexpr float smallestHeavySize = 100.0f;

class Batch : public osg::Drawable
{
public:
    Batch() { setSupportsDisplayList(false); }
    Batch(const Batch& other, const osg::CopyOp& copyop) : osg::Drawable(other, copyop), items(other.items) {}
    META_Object(osgSDF, Batch);

    // Ours is bound for the length of the draw, so OSG need not make one for each frame's batch.
    osg::VertexArrayState* createVertexArrayStateImplementation(osg::RenderInfo& renderInfo) const override
    {
        return new osg::VertexArrayState(renderInfo.getState());
    }

    void drawImplementation(osg::RenderInfo& renderInfo) const override
    {
        try
        {
            drawItems(*renderInfo.getState(), items);
        }
        catch (const std::exception& error)
        {
            OSG_WARN << "osgSDF: a draw failed: " << error.what() << std::endl;
        }
    }

    /** In the space of the first item, whose matrix the leaf has. Shadow techniques fit their maps to it. */
    osg::BoundingBox computeBoundingBox() const override
    {
        osg::BoundingBox box;
        const osg::Matrixd firstFromEye = osg::Matrixd::inverse(*items.front().modelView);
        for (const DrawItem& item : items)
        {
            const osg::Matrixd firstFromItem = *item.modelView * firstFromEye;
            for (unsigned corner = 0; corner < 8; ++corner)
                box.expandBy(item.snapshot->box().corner(corner) * firstFromItem);
        }
        return box;
    }

    std::vector<DrawItem> items;

protected:
    ~Batch() override = default;
};

/** Empty. OSG applies a leaf's own StateSet without pushing it; below this one, all of the host's are on the stack. */
const osg::StateSet* leafStateSet()
{
    static const auto* const stateSet = new osg::ref_ptr<osg::StateSet>(new osg::StateSet);
    return stateSet->get();
}

Batch* openBatch(osgUtil::CullVisitor& cull)
{
    const osgUtil::StateGraph::LeafList& leaves = cull.getCurrentStateGraph()->_leaves;
    if (leaves.empty() || leaves.back()->_projection != cull.getProjectionMatrix() ||
        cull.getCurrentRenderBin()->getSortMode() != osgUtil::RenderBin::SORT_BY_STATE)
        return nullptr;
    return static_cast<Batch*>(leaves.back()->_drawable.get());
}

}

void addToFrame(osgUtil::CullVisitor& cull, std::shared_ptr<const Snapshot> snapshot, const osg::BoundingBox& box)
{
    osg::RefMatrix* modelView = cull.getModelViewMatrix();
    const bool isHeavy = !snapshot->instances && snapshot->model->field->tape.leaves.size() >= fewestHeavyLeaves &&
                         cull.clampedPixelSize(osg::BoundingSphere(box)) > smallestHeavySize;
    const bool drawsLate = isHeavy && arrangeToDrawLate(cull);
    cull.pushStateSet(drawsLate ? lateStateSet() : leafStateSet());
    Batch* batch = drawsLate ? nullptr : openBatch(cull);
    if (!batch)
    {
        batch = new Batch;
        cull.addDrawableAndDepth(batch, modelView, -(box.center() * *modelView).z());
    }
    batch->items.push_back({std::move(snapshot), modelView, isHeavy});
    cull.popStateSet();
}

}
