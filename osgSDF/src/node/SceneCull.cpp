#include <osgSDF/src/node/SceneCull.h>

#include <osgSDF/src/model/SettingsAccess.h>
#include <osgSDF/src/node/Batch.h>
#include <osgSDF/src/render/codegen/ShaderSources.h>
#include <osgSDF/src/render/scene/Casters.h>
#include <osgSDF/src/render/scene/SceneRenderer.h>

namespace osgSDF {
namespace {

using osgUtil::RenderBin;
using osgUtil::RenderLeaf;

/** It follows the default bin's own leaves. Each LitScene has a bin of its own within it. */
constexpr int scenesBin = 0;
constexpr int transparentBin = 10;

/** The LitScene that this thread is culling. */
struct Current
{
    const LitScene& scene;
    SceneFrame& frame;
    const osgUtil::RenderStage* stage;
    const RenderBin& bin;
    /** The length of the node path above its children. */
    std::size_t depth;
};
thread_local const Current* current = nullptr;

/** Leaves under one StateSet go to one bin, so each of a bin's scenes needs its own. Never destroyed. */
const osg::StateSet* stateSetOf(std::size_t ordinal, unsigned lights = 0)
{
    static auto* const mutex = new std::mutex;
    static auto* const all = new std::map<std::pair<std::size_t, unsigned>, osg::ref_ptr<osg::StateSet>>;
    const std::lock_guard lock(*mutex);
    osg::ref_ptr<osg::StateSet>& set = (*all)[{ordinal, lights}];
    if (set)
        return set.get();
    set = new osg::StateSet;
    for (const int light : bitsOf(lights))
        for (const int mode : {GL_LIGHTING, GL_LIGHT0 + light})
            set->setMode(mode, osg::StateAttribute::ON | osg::StateAttribute::PROTECTED);
    return set.get();
}

void moveBin(const osg::ref_ptr<RenderBin>& bin, RenderBin& parent)
{
    osg::ref_ptr<RenderBin>& known = parent.getRenderBinList()[bin->getBinNum()];
    if (!known)
        return void(known = bin);
    for (osgUtil::StateGraph* graph : bin->getStateGraphList())
        known->addStateGraph(graph);
    for (const auto& child : bin->getRenderBinList())
        moveBin(child.second, *known);
}

/** Backdrops and all that is transparent are drawn where they would be without the LitScene. */
bool staysInScene(int binNumber)
{
    return binNumber >= 0 && binNumber < transparentBin;
}

bool isDrawnWithin(const RenderBin* bin, const RenderBin& own)
{
    for (; bin && bin != &own; bin = bin->getParent())
        if (bin->getParent() == &own)
            return staysInScene(bin->getBinNum());
    return bin != nullptr;
}

void moveOtherBinsOut(RenderBin& own, RenderBin& outer)
{
    RenderBin::RenderBinList& bins = own.getRenderBinList();
    for (auto bin = bins.begin(); bin != bins.end();)
    {
        const bool stays = staysInScene(bin->first);
        if (!stays)
            moveBin(bin->second, outer);
        bin = stays ? std::next(bin) : bins.erase(bin);
    }
}

/**
 * The bin is drawn with its meshes as they are, while its nodes only add their surfaces. Then the effects are traced,
 * and laid over those meshes. Nodes follow, with the meshes that receive nothing.
 */
struct SceneBin : RenderBin::DrawCallback
{
    bool receives(const RenderLeaf& leaf) const
    {
        const auto [begin, end] = unlit.equal_range(leaf._drawable.get());
        return std::none_of(begin, end, [&](const auto& placement) {
            const osg::Vec3d place = placement.second.getTrans();
            return (place - leaf._modelview->getTrans()).length() <= 1e-6 * place.length();
        });
    }

    void drawImplementation(RenderBin* bin, osg::RenderInfo& renderInfo, RenderLeaf*& previous) override
    {
        std::vector<RenderLeaf*> late;
        listLeaves(*bin, late);
        const std::size_t count = late.size();
        const auto isEarly = [&](const RenderLeaf* leaf) { return !Batch::of(*leaf) && receives(*leaf); };
        late.erase(std::remove_if(late.begin(), late.end(), isEarly), late.end());
        const bool isDepthClear = !previous && (bin->getStage()->getClearMask() & GL_DEPTH_BUFFER_BIT) != 0;
        SceneRenderer renderer(frame, late.size() < count, isDepthClear);
        osg::State& state = *renderInfo.getState();
        const auto render = [&](RenderLeaf* leaf) { leaf->render(renderInfo, std::exchange(previous, leaf)); };
        Batch& own = *Batch::of(*anchor);
        const auto underOwnState = [&](void (SceneRenderer::*step)(osg::State&)) {
            own.task = [&](osg::RenderInfo&) { (renderer.*step)(state); };
            renderUncounted(*anchor, renderInfo, previous);
            own.task = nullptr;
        };
        const auto setTasks = [&](void (SceneRenderer::*step)(osg::State&, const std::vector<DrawItem>&)) {
            for (const RenderLeaf* leaf : late)
                if (Batch* batch = Batch::of(*leaf); batch && !batch->items.empty())
                    batch->task = [&, step, batch](osg::RenderInfo&) { (renderer.*step)(state, batch->items); };
        };

        // The update must wait until the trace has read the textures of dynamic meshes.
        const bool holdsUpdate = state.getDynamicObjectCount() > 0;
        state.setDynamicObjectCount(state.getDynamicObjectCount() + (holdsUpdate ? 1 : 0));
        underOwnState(&SceneRenderer::begin);
        setTasks(&SceneRenderer::addSurfaces);
        // A leaf whose drawable is dynamic tells the viewer when it has been drawn, which it must do only once.
        std::vector<std::tuple<RenderLeaf*, osg::ref_ptr<osg::Drawable>, bool>> heldBack;
        for (RenderLeaf* leaf : late)
        {
            const bool isDynamic = std::exchange(leaf->_dynamic, false);
            heldBack.emplace_back(leaf, Batch::of(*leaf) ? leaf->_drawable : std::exchange(leaf->_drawable, &own),
                                  isDynamic);
        }
        bin->drawImplementation(renderInfo, previous);
        for (const auto& [leaf, drawable, isDynamic] : heldBack)
            std::tie(leaf->_drawable, leaf->_dynamic) = std::tie(drawable, isDynamic);
        underOwnState(&SceneRenderer::trace);
        if (holdsUpdate)
            state.decrementDynamicObjectCount();
        setTasks(&SceneRenderer::draw);
        std::for_each(late.begin(), late.end(), render);
    }

    SceneFrame frame;
    Placements unlit;
    /** Has the LitScene's own state, with the lights that are turned on below it. */
    RenderLeaf* anchor = nullptr;
};

}

void cullLitScene(LitScene& scene, osgUtil::CullVisitor& cull, MeshCache& meshes)
{
    if ((current && current->stage == cull.getCurrentRenderStage()) || isDepthOnly(cull.getCurrentCamera()))
        return scene.osg::Group::traverse(cull);
    const osg::ref_ptr<SceneBin> callback = new SceneBin;
    SceneFrame& frame = callback->frame;
    frame.settings = scene;
    frame.isFullResolution = scene.getResolution() == Resolution::Full;
    frame.hasBackground = scene.getBackground();
    frame.modelView = *cull.getModelViewMatrix();
    SettingsAccess::setEffects(frame.settings, scene.getShadows(), scene.getShadowSoftness(),
                               scene.getAmbientOcclusion() * meanScaleOf(frame.modelView), scene.getReflections());

    RenderBin& outer = *cull.getCurrentRenderBin();
    RenderBin& scenes = *outer.find_or_insert(scenesBin, "RenderBin");
    const std::size_t ordinal = scenes.getRenderBinList().size();
    RenderBin& bin = *scenes.find_or_insert(firstSceneBin + static_cast<int>(ordinal), "RenderBin");
    cull.pushStateSet(stateSetOf(ordinal));
    cull.setCurrentRenderBin(&bin);
    const Current own{scene, frame, cull.getCurrentRenderStage(), bin, cull.getNodePath().size()};
    const Current* const other = std::exchange(current, &own);
    scene.osg::Group::traverse(cull);
    current = other;
    try
    {
        Receivers receivers = findCasters(scene, cull, meshes, frame);
        callback->unlit = std::move(receivers.unlit);
        cull.pushStateSet(stateSetOf(ordinal, receivers.addedLights));
        callback->anchor = addEmptyBatch(cull);
        cull.popStateSet();
        bin.setDrawCallback(callback);
    }
    catch (const std::exception& error)
    {
        OSG_WARN << "osgSDF: LitScene \"" << scene.getName() << "\" has no effects: " << error.what() << std::endl;
    }
    cull.setCurrentRenderBin(&outer);
    cull.popStateSet();
    moveOtherBinsOut(bin, outer);
}

void applySceneDistance(DrawItem& item)
{
    if (!current || current->scene.getMaxDistance() == RenderSettings().getMaxDistance())
        return;
    RenderSettings settings = item.snapshot->settings;
    SettingsAccess::overlayLighting(current->scene, settings);
    item.snapshot = item.snapshot->with(settings);
}

void applyLitScene(osgUtil::CullVisitor& cull, DrawItem& item)
{
    if (!current)
        return;
    const LitScene& scene = current->scene;
    const osg::NodePath& path = cull.getNodePath();
    const auto matches = [&](const osg::Node* node) {
        return (node->getNodeMask() & scene.getReceivesShadowTraversalMask()) != 0;
    };
    item.receives = item.job == DrawItem::opaqueParts && isDrawnWithin(cull.getCurrentRenderBin(), current->bin) &&
                    std::all_of(path.begin() + static_cast<std::ptrdiff_t>(current->depth), path.end(), matches);
    const Snapshot& snapshot = *item.snapshot;
    const MaterialTable& materials = snapshot.objects().materials;
    current->frame.hasMirrors |=
        item.receives && (materials.reflects || materials.leastRoughness < maxRoughnessInScene);
    if (!materials.reflects && !materials.hasPhysical && snapshot.settings.getShadows() == Shadows::Off &&
        snapshot.effects == 0)
        return;
    RenderSettings settings = snapshot.settings;
    SettingsAccess::overlayLighting(scene, settings);
    if (item.receives)
        SettingsAccess::setEffects(settings, scene.getShadows() == Shadows::Off ? settings.getShadows() : Shadows::Off,
                                   settings.getShadowSoftness(),
                                   scene.getAmbientOcclusion() > 0.0 ? 0.0 : settings.getAmbientOcclusion(), 0);
    item.snapshot = snapshot.with(settings);
}

}
