#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/scene/Merging.h>

#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/render/passes/DrawContext.h>
#include <osgSDF/src/render/passes/Environment.h>
#include <osgSDF/src/render/scene/FragmentAtlas.h>

namespace osgSDF {
namespace {

/** A pixel's samples are merged one by one if its neighbours differ by more, in 255ths. */
constexpr float edgeTolerance = 12.0f;

/** Whether a ray meets at most two of its walls, and nothing else. */
bool isOneConvexSolid(const Snapshot& snapshot)
{
    const Tape& tape = snapshot.gpuField->field->renderTape();
    const unsigned object = snapshot.firstLayer;
    if (snapshot.objectCount != object + 1 || snapshot.objects().list.back().blendClass == BlendClass::Medium ||
        snapshot.objects().materials.hasGlass || snapshot.gpuField->grid)
        return false;
    const Instructions instructions = tape.instructionsOf(object);
    return std::all_of(instructions.begin(), instructions.end(), [&](const Instruction& instruction) {
        const Leaf* leaf = instruction.leaf == none ? nullptr : &tape.leaves[instruction.leaf];
        return (instruction.has(Instruction::pushes) || instruction.has(Instruction::intersects)) &&
               (!leaf || (leaf->isConvex() && !leaf->isNegated && leaf->frame == none));
    });
}

void addEntries(const NodeDraw& node, std::size_t index, std::vector<LayerEntry>& entries)
{
    const auto add = [&](const Rectangle& window, std::size_t instance) {
        if (window[2] > 0 && window[3] > 0)
            entries.push_back({window, index, instance});
    };
    const PackedInstances* instances = node.snapshot.instances.get();
    if (!instances)
        return add(node.rectangle(), 0);
    const osg::Vec3d middle = (node.view.boxMin + node.view.boxMax) * 0.5f, halfSize = node.view.boxMax - middle;
    for (std::size_t i = 0; i < instances->count; ++i)
    {
        const InstanceRecord& record = instances->recordAt(i);
        osg::Vec3d center = osg::Vec3d(record.centerHigh) + record.centerLow - node.scene.center, reach;
        for (int axis = 0; axis < 3; ++axis)
        {
            const osg::Vec3d along = osg::Vec3d(record.axes[axis]) * record.size;
            center += along * middle[axis];
            reach += osg::Vec3d(std::abs(along.x()), std::abs(along.y()), std::abs(along.z())) * halfSize[axis];
        }
        const double w = osg::Vec4d(node.view.clipW) * osg::Vec4d(center, 1.0);
        if (record.size > 0.0f && w > -reach.length() * linearPart(node.view.clipW).length())
            add(rectangleAround({center - reach, center + reach}, node.view, node.host), i);
    }
}

class Merger
{
public:
    using UnderState = std::function<void(std::size_t, const std::function<void()>&)>;

    Merger(osg::State& state, const std::vector<const DrawItem*>& items, const UnderState& underStateOf)
        : _state(state), _items(items), _underStateOf(underStateOf),
          _size(std::all_of(items.begin(), items.end(), [](auto* item) { return isOneConvexSolid(*item->snapshot); })
                    ? 0
                    : 1)
    {
    }

    void run()
    {
        std::vector<LayerEntry> entries;
        int side = 0;
        withDrawContext(_state, [&](DrawContext& context) {
            prepare(context, entries);
            side = context.objects.capabilities().hasLargeTextures() ? 2048 : 1024;
            side = std::min(side, context.objects.overrides.maxAtlasSide);
        });
        // The atlas takes up to 64 MB for convex solids, and otherwise 128.
        forEachAtlas(entries, _items.size(), side, _size == 0 ? side : side / 2,
                     [&](const FragmentAtlas& atlas) { drawPiece(atlas); });
    }

private:
    void prepare(DrawContext& context, std::vector<LayerEntry>& entries)
    {
        const HostState& host = context.host;
        _samples = host.samplePositions;
        _tolerance = host.shadesEverySample ? -1.0f : edgeTolerance;
        context.objects.sceneDepth().update(_state, context.bindings, context.objects.framebuffer(),
                                            host.projection.viewport, _items.front()->bin);
        bool hasCopiedColor = false;
        for (std::size_t i = 0; i < _items.size(); ++i)
        {
            const std::optional<NodeDraw> node = context.nodeDraw(*_items[i]);
            if (!node)
                continue;
            addEntries(*node, i, entries);
            if (node->variant.hasGlass && !std::exchange(hasCopiedColor, true))
                context.bindSurroundings(*node);
        }
        // Depths are counted from the nearest node, so that they keep their precision however far that is.
        const DrawItem& first = *_items.front();
        _referenceZ = first.snapshot->isEndless ? 0.0 : (first.box().center() * *first.modelView).z();
        _forward = context.eyeView().direction.z() < 0.0f ? -1.0 : 1.0;
    }

    void drawPiece(const FragmentAtlas& atlas)
    {
        PassUniforms pass{};
        pass.origin = osg::Vec2d(atlas.piece[0], atlas.piece[1]);
        pass.lastPixel = osg::Vec2d(atlas.piece[2] - 1, atlas.piece[3] - 1);
        pass.within.set(0.5f, 0.5f);
        pass.tolerance = _tolerance;
        recordAll(atlas, pass);
        withDrawContext(_state, [&](DrawContext& context) {
            if (_samples.empty())
                return toHost(context, atlas, passes::merge[_size], pass);
            toTexture(context, atlas, passes::merge[_size], pass, 0);
            toTexture(context, atlas, passes::mergedPixels, pass, 1);
            PassUniforms copying = pass;
            copying.stage = 1;
            toHost(context, atlas, passes::mergedPixels, copying);
        });
        pass.hasEdges = true;
        for (std::size_t sample = 0; sample < _samples.size(); ++sample)
        {
            pass.within = _samples[sample];
            pass.depthSample = Int(sample);
            recordAll(atlas, pass);
            withDrawContext(_state, [&](DrawContext& context) {
                const ScopedSampleMask mask(context.bindings, static_cast<int>(sample));
                toHost(context, atlas, passes::merge[_size], pass);
            });
        }
    }

    /** Ends under the first item's state. */
    void recordAll(const FragmentAtlas& atlas, const PassUniforms& pass)
    {
        for (std::size_t i = _items.size(); i-- > 0;)
            if (atlas.runs[i].count > 0 || i == 0)
                _underStateOf(i, [&] {
                    withDrawContext(_state, [&](DrawContext& context) { record(context, atlas, i, pass); });
                });
    }

    void record(DrawContext& context, const FragmentAtlas& atlas, std::size_t index, const PassUniforms& pass) const
    {
        const std::optional<NodeDraw> node = context.nodeDraw(*_items[index]);
        const FragmentAtlas::Run& run = atlas.runs[index];
        if (!node || run.count == 0)
            return;
        if (node->variant.hasPhysical)
            bindEnvironment(context, node->snapshot.settings);
        context.binder.leaveProgram();
        ColorOutputs outputs{};
        for (int i = 0; i < passes::fragments[_size].slots / 2; ++i)
        {
            RenderTexture& texture = context.runner.textureOf(Buffer::fragments, i);
            texture.reserve(context.bindings, GL_RGBA32UI, 1, atlas.width, (atlas.height + 255) / 256 * 256);
            outputs[i] = &texture;
        }
        context.runner.textureOf(Buffer::merged, 1).bind(context.bindings, coarseUnit);
        if (node->variant.hasGlass)
            context.runner.textureOf(Buffer::sceneColor).bind(context.bindings, sceneColorUnit);
        const osg::Matrixd& modelView = *node->item.modelView;
        const osg::Vec3d perLength = osg::Vec3d(modelView(0, 2), modelView(1, 2), modelView(2, 2)) * node->scene.scale;
        context.binder.scene.depthPlane =
            osg::Vec4d(perLength, (node->scene.center * modelView).z() - _referenceZ) * _forward;
        context.binder.scene.ndcFromTexel = ndcFromTexel(atlas.width, atlas.height, context.host.projection);

        context.schedule.steps.assign(1, {&passes::fragments[_size], Buffer::bound, pass});
        Step& step = context.schedule.steps.front();
        step.uniforms.stride = 1;
        std::tie(step.firstEntry, step.entryCount, step.region) = std::tuple(run.first, run.count, run.region);
        context.chooser.requestAll(*node, context.schedule);
        const ScopedOffscreen offscreen(context.bindings, context.objects.framebuffer(), outputs, nullptr,
                                        {0, 0, atlas.width, atlas.height}, run.region);
        // What a node that cannot be drawn would leave there is another's.
        if (!context.binder.bind(orderUnit, atlas.table, node->snapshot.nodeName) ||
            !context.runner.run(*node, context.schedule, step))
            context.objects.capabilities().clearUnsigned(GL_COLOR, 0, std::array<GLuint, 4>().data());
    }

    bool use(DrawContext& context, const FragmentAtlas& atlas, const Pass& pass, Program::Output output,
             int input) const
    {
        for (int i = 0; i < pass.slots / 2; ++i)
            context.runner.textureOf(Buffer::fragments, i)
                .bind(context.bindings, static_cast<TextureUnit>(firstFragmentsUnit + i));
        context.runner.textureOf(Buffer::merged, input).bind(context.bindings, coarseUnit);
        return context.usePass(pass, output, {}, {}) && context.binder.bind(orderUnit, atlas.table, "merged layers");
    }

    void toTexture(DrawContext& context, const FragmentAtlas& atlas, const Pass& pass, PassUniforms uniforms,
                   int output) const
    {
        const Rectangle whole{0, 0, atlas.piece[2], atlas.piece[3]};
        RenderTexture& texture = context.runner.textureOf(Buffer::merged, output);
        texture.reserve(context.bindings, GL_RGBA16F, 1, (whole[2] + 255) / 256 * 256, (whole[3] + 255) / 256 * 256);
        if (!use(context, atlas, pass, Program::texture, 1 - output))
            return;
        const ScopedOffscreen offscreen(context.bindings, context.objects.framebuffer(), {&texture}, nullptr, whole,
                                        whole);
        uniforms.stride = 1;
        context.drawPass(pass, uniforms);
    }

    void toHost(DrawContext& context, const FragmentAtlas& atlas, const Pass& pass, const PassUniforms& uniforms) const
    {
        if (!use(context, atlas, pass, Program::layers, 1))
            return;
        // The host's scissor box must still hold, and the viewport clips the triangle.
        const Rectangle& viewport = context.host.projection.viewport;
        glViewport(atlas.piece[0], atlas.piece[1], atlas.piece[2], atlas.piece[3]);
        context.drawPass(pass, uniforms);
        glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    }

    osg::State& _state;
    const std::vector<const DrawItem*>& _items;
    const UnderState& _underStateOf;
    /** Which of each pair of passes. */
    std::size_t _size;
    /** Empty unless the target is multisampled. */
    std::vector<osg::Vec2f> _samples;
    float _tolerance = 0.0f;
    double _referenceZ = 0.0, _forward = -1.0;
};

}

void drawMerged(osg::State& state, const std::vector<const DrawItem*>& items,
                const std::function<void(std::size_t, const std::function<void()>&)>& underStateOf)
{
    Merger(state, items, underStateOf).run();
}

}
