#include <osgSDF/render/Batch.h>

#include <osgSDF/render/LateOrder.h>

namespace osgSDF {
namespace {

constexpr float leastHeavyWork = 6;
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
                box.expandBy(item.box.corner(corner) * firstFromItem);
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

void addToFrame(osgUtil::CullVisitor& cull, DrawItem item)
{
    osg::RefMatrix* modelView = cull.getModelViewMatrix();
    item.modelView = modelView;
    item.isHeavy = !item.snapshot->instances && item.snapshot->model->field->tape.work >= leastHeavyWork &&
                   cull.clampedPixelSize(item.box.center(), static_cast<float>(item.box.radius())) > smallestHeavySize;
    const bool drawsLate = item.isHeavy && arrangeToDrawLate(cull);
    cull.pushStateSet(drawsLate ? lateStateSet() : leafStateSet());
    Batch* batch = drawsLate ? nullptr : openBatch(cull);
    if (!batch)
    {
        batch = new Batch;
        cull.addDrawableAndDepth(batch, modelView, -(item.box.center() * *modelView).z());
    }
    batch->items.push_back(std::move(item));
    cull.popStateSet();
}

}
