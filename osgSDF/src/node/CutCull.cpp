#include <osgSDF/src/node/CutCull.h>

#include <osgSDF/src/node/Batch.h>
#include <osgSDF/src/node/CutCache.h>

namespace osgSDF {
namespace {

using osgUtil::RenderLeaf;

/** The innermost CutNode that this thread is culling. A camera below it has another projection, and is not cut. */
struct Current
{
    Cutters cutters;
    const osg::RefMatrix* projection;
};
thread_local const Current* current = nullptr;

struct CullAccess : osgUtil::CullVisitor
{
    static unsigned nextLeafNumber(const CullVisitor& cull) { return cull.*&CullAccess::_traversalOrderNumber; }
};

/** It stays a mesh's leaf to all who look, such as shadow techniques and a LitScene. */
class CutLeaf : public RenderLeaf
{
public:
    CutLeaf(const RenderLeaf& leaf, const DrawItem& cutter)
        : RenderLeaf(leaf._drawable.get(), leaf._projection.get(), leaf._modelview.get(), leaf._depth,
                     leaf._traversalOrderNumber)
    {
        _parent = leaf._parent;
        _batch->items = {cutter};
    }

    void render(osg::RenderInfo& renderInfo, RenderLeaf* previous) override
    {
        osg::State& state = *renderInfo.getState();
        const osg::ref_ptr<osg::Drawable> mesh = std::exchange(_drawable, _batch);
        // OSG applies a leaf's own StateSet without pushing it, so our program would undo it.
        _batch->task = [&](osg::RenderInfo&) {
            const osg::StateSet* own = _parent->getStateSet();
            state.pushStateSet(own);
            try
            {
                drawCutMesh(state, _batch->items.front(), [&] { mesh->draw(renderInfo); });
            }
            catch (const std::exception& error)
            {
                OSG_WARN << "osgSDF: a cut mesh is not drawn: " << error.what() << std::endl;
            }
            state.popStateSet();
            state.apply(own);
        };
        RenderLeaf::render(renderInfo, previous);
        _drawable = mesh;
    }

protected:
    ~CutLeaf() override = default;

private:
    osg::ref_ptr<Batch> _batch = new Batch;
};

/** Replaces each of the leaves from `firstNumber` on by what `replace` returns. */
template <class Replace>
void replaceLeaves(osgUtil::StateGraph& graph, unsigned firstNumber, const Replace& replace)
{
    osgUtil::StateGraph::LeafList& leaves = graph._leaves;
    for (auto leaf = leaves.rbegin(); leaf != leaves.rend() && (*leaf)->_traversalOrderNumber >= firstNumber; ++leaf)
        *leaf = replace(**leaf);
    for (const auto& child : graph._children)
        replaceLeaves(*child.second, firstNumber, replace);
}

class ScopedModelView
{
public:
    ScopedModelView(osgUtil::CullVisitor& cull, const osg::Matrixd& matrix)
        : _cull(cull), _isOther(matrix != *cull.getModelViewMatrix())
    {
        if (_isOther)
            cull.pushModelViewMatrix(new osg::RefMatrix(matrix), osg::Transform::RELATIVE_RF);
    }
    ScopedModelView(const ScopedModelView&) = delete;
    ScopedModelView& operator=(const ScopedModelView&) = delete;
    ~ScopedModelView()
    {
        if (_isOther)
            _cull.popModelViewMatrix();
    }

private:
    osgUtil::CullVisitor& _cull;
    bool _isOther;
};

void addCaps(const DrawItem& cutter, const Cutter& innermost, osgUtil::CullVisitor& cull)
{
    const ScopedModelView placed(cull, *cutter.modelView);
    if (cull.isCulled(osg::BoundingBox(cutter.shapeBox)))
        return;
    std::optional<DrawItem> caps = innermost.cache().capsItem(cutter, innermost, cull);
    if (!caps || (cull.getComputeNearFarMode() != osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR &&
                  !cull.updateCalculatedNearFar(*cull.getModelViewMatrix(), osg::BoundingBox(caps->shapeBox))))
        return;
    caps->job = isDepthOnly(cull.getCurrentCamera()) ? DrawItem::opaqueDepth : DrawItem::opaqueParts;
    addToFrame(cull, std::move(*caps));
}

}

Cutters cuttersAbove(osgUtil::CullVisitor& cull)
{
    return current && current->projection == cull.getProjectionMatrix() ? current->cutters : Cutters();
}

void cullCutNode(CutNode& node, osgUtil::CullVisitor& cull, const std::function<void()>& descend)
{
    const std::optional<Cutter> cutter = Cutter::of(node, *cull.getModelViewMatrix());
    if (!cutter)
        return descend();
    Current own{cuttersAbove(cull), cull.getProjectionMatrix()};
    own.cutters.push_back(*cutter);
    CutCache& cache = cutter->cache();
    const unsigned firstNumber = CullAccess::nextLeafNumber(cull);
    cull.pushStateSet(cache.marker.get());
    osgUtil::StateGraph& graph = *cull.getCurrentStateGraph();
    const Current* const other = std::exchange(current, &own);
    descend();
    current = other;
    cull.popStateSet();
    try
    {
        const std::optional<DrawItem> item = cache.cutterItem(cull.getNodePath(), own.cutters, simulationTimeOf(cull));
        // Bins hold on to their graphs, and expect a leaf in each.
        static const auto* const nothing = new osg::ref_ptr(new Batch);
        replaceLeaves(graph, firstNumber, [&](RenderLeaf& leaf) -> RenderLeaf* {
            if (Batch::of(leaf) || dynamic_cast<CutLeaf*>(&leaf) || leaf._projection != own.projection ||
                !leaf._modelview)
                return &leaf;
            const Fate fate = fateOf(leaf._drawable->getBoundingBox(), *leaf._modelview, own.cutters);
            const bool isAllGone =
                fate == Fate::Cut && !item &&
                std::any_of(own.cutters.begin(), own.cutters.end(), std::mem_fn(&Cutter::keepsInside));
            if (fate == Fate::Removed || isAllGone)
                leaf._drawable = *nothing;
            return fate == Fate::Cut && item ? new CutLeaf(leaf, *item) : &leaf;
        });
        if (item)
            addCaps(*item, *cutter, cull);
        cache.collectGarbage();
    }
    catch (const std::exception& error)
    {
        cutter->drawable().warnNotDrawn("the caps of CutNode \"" + node.getName() + "\" are missing: " + error.what());
    }
}

void cullBelowCutters(ShapeDrawable& drawable, osgUtil::CullVisitor& cull)
{
    if (!current || current->projection != cull.getProjectionMatrix())
        return drawable.cull(cull);
    if (drawable.isCullingActive() && cull.isCulled(drawable.getBoundingBox()))
        return;
    try
    {
        const osg::Matrixd own = *cull.getModelViewMatrix();
        current->cutters.back().cache().forEachPiece(drawable, own, cull.getNodePath(), current->cutters,
                                                     simulationTimeOf(cull),
                                                     [&](ShapeDrawable& piece, const osg::Matrixd& modelView) {
                                                         const ScopedModelView placed(cull, modelView);
                                                         piece.cull(cull);
                                                     });
    }
    catch (const std::exception& error)
    {
        drawable.warnNotDrawn(error.what());
    }
}

}
