#pragma once

#include <osgSDF/src/render/passes/Renderer.h>

#include <osgUtil/CullVisitor>

namespace osgSDF {

/** The drawable of one render leaf. It lives for one frame. */
class Batch : public osg::Drawable
{
public:
    Batch() { setSupportsDisplayList(false); }
    Batch(const Batch& other, const osg::CopyOp& copyop) : osg::Drawable(other, copyop), items(other.items) {}
    META_Object(osgSDF, Batch);

    /** Null unless the leaf's drawable is one. */
    static Batch* of(const osgUtil::RenderLeaf& leaf) { return dynamic_cast<Batch*>(leaf._drawable.get()); }

    osg::VertexArrayState* createVertexArrayStateImplementation(osg::RenderInfo& renderInfo) const override;
    void drawImplementation(osg::RenderInfo& renderInfo) const override;
    osg::BoundingBox computeBoundingBox() const override;

    std::vector<DrawItem> items;
    /** If set, it is called in place of drawing the items. So several leaves can be drawn as one, or in two passes. */
    std::function<void(osg::RenderInfo&)> task;
    /** Its bin's translucent nodes have been sorted into those that overlap. */
    bool isClustered = false;

protected:
    ~Batch() override = default;
};

/**
 * Adds a node to the frame that is being culled, and fills in the item's `modelView`, `bin` and `isHeavy`.
 * Nodes under the same state are batched into one render leaf, unless their bin sorts them, so the host's state is read
 * once for all. The leaf owns the snapshots, so an edit cannot change a frame that is still being drawn.
 */
void addToFrame(osgUtil::CullVisitor& cull, DrawItem item);

/** Whether the camera has no colour buffer, like a shadow map's. */
bool isDepthOnly(const osg::Camera* camera);

/** Each LitScene has a bin of its own, with a number from this one on. */
constexpr int firstSceneBin = 1000000;

/** An extra draw of a leaf. A dynamic one tells the viewer when it has been drawn, which it must do only once. */
inline void renderUncounted(osgUtil::RenderLeaf& leaf, osg::RenderInfo& renderInfo, osgUtil::RenderLeaf*& previous)
{
    const bool isDynamic = std::exchange(leaf._dynamic, false);
    leaf.render(renderInfo, std::exchange(previous, &leaf));
    leaf._dynamic = isDynamic;
}

/** In the order in which they are drawn. */
void listLeaves(const osgUtil::RenderBin& bin, std::vector<osgUtil::RenderLeaf*>& leaves);

/** Adds a leaf that draws nothing, for a task that needs the current state. */
osgUtil::RenderLeaf* addEmptyBatch(osgUtil::CullVisitor& cull);

/**
 * Draws a batch of layers. Those of its bin that overlap are drawn as one, where the last of them would be. The first
 * that is drawn finds out which they are.
 */
void drawLayers(osg::RenderInfo& renderInfo, Batch& batch);

/** An empty StateSet that marks a render leaf as an occludee. */
const osg::StateSet* occludeeStateSet();

/** Gives the current bin our sort callback. False if the host sorts the bin, or its state depends on draw order. */
bool sortOccludeesLast(osgUtil::CullVisitor& cull);

}
