#include <osgSDF/src/render/passes/Schedule.h>

#include <osgSDF/src/render/data/SensorFrame.h>
#include <osgSDF/src/render/passes/AdaptiveMultisampling.h>
#include <osgSDF/src/render/passes/HeightMap.h>
#include <osgSDF/src/render/passes/Volume.h>

namespace osgSDF {
namespace {

/** The side of a cone's tile, in pixels. */
constexpr int tileSize = 8;

/** One resolution of an effect. The tolerance is as in PassUniforms. */
struct Level
{
    int stride;
    float tolerance = 0.0f;
};
using Levels = std::vector<Level>;

class Scheduler
{
public:
    Scheduler(const NodeDraw& node, Schedule& schedule) : _node(node), _schedule(schedule)
    {
        _steps.clear();
        _schedule.heights.rings = _schedule.volume.spacing = 0.0f;
        _schedule.volume.counts = {};
        setRectangle(_host.projection.viewport);
        _common.within.set(0.5f, 0.5f);
        _common.depthTolerance = _variant.drawsLayers ? 16.0f : isTerrain() ? 20.0f : 2.0f;
    }

    void addBest(bool needsQuery)
    {
        if (_variant.drawsLayers || _host.uniforms.lineMode != 0 || _node.objects.overrides.alwaysDefers)
            return addStandIn();
        // The volume outlasts the frame, so it must not depend on the query.
        if (_variant.hasVolume && coversManyPixels())
            addVolume();
        if (needsQuery)
            add(passes::occlusionQuery, Buffer::query).need = Step::optional;
        // Samples can share a pixel's ray unless the host asks for each. A centre has room for a clamped colour and a
        // plain depth.
        const bool isAdaptive = maySharePixels() && !_variant.hostShades && _host.projection.logDepthFar == 0.0 &&
                                _host.uniforms.clampsColor != 0;
        const std::optional<osg::Vec3f> maxStep =
            !isAdaptive   ? std::nullopt
            : isTerrain() ? maxStepOfTerrain
                          : maxStepOfCenters(_node.view, _snapshot.gpuField->field->tape.thinnestLeaf);
        const bool isDeferred = gainsByDeferring(_host.samples == 1 || (maxStep && isTerrain()));
        // A cone that starts within the solid tells nothing.
        const bool hasCones = _variant.hasCones && _node.isBeyondNearPlane && !isDeferred && isLarge();
        if ((maxStep || isDeferred || isTerrain() || hasCones) && !fitRectangle())
            return;
        if (hasCones)
            addCones();
        addHeightMap();
        if (maxStep)
            addAdaptive(*maxStep, isDeferred);
        else if (isDeferred)
            addDeferred();
        else if (!isAdaptive)
            addMarch(passes::surface, Buffer::hostFrame);
        else
        {
            // So that zooming in compiles nothing.
            add(passes::centers, Buffer::nothing).need = Step::compileOnly;
            addMarch(passes::samples, Buffer::hostFrame);
        }
    }

    void addAsIfSmall()
    {
        _isTakenAsSmall = true;
        addBest(false);
    }

    void addStandIn()
    {
        if (_node.item.job == DrawItem::sensorMarks)
            addSensorMarks(*_node.item.sensor);
        else if (_variant.drawsLayers)
            addLayers();
        else if (_host.uniforms.lineMode != 0)
            addLines();
        else if (fitRectangle())
        {
            addHeightMap();
            addDeferred();
        }
    }

private:
    bool isTerrain() const { return _snapshot.terrain.has_value(); }
    bool hasOcclusion() const { return _variant.effects != 0 && _snapshot.settings.getAmbientOcclusion() > 0.0; }
    /** Two draws would upset the order of instances. */
    bool maySharePixels() const { return _host.samples > 1 && !_host.shadesEverySample && !_snapshot.instances; }

    double pixels() const
    {
        const Rectangle rectangle = _node.rectangle();
        return static_cast<double>(rectangle[2]) * rectangle[3];
    }
    bool coversManyPixels() const { return !_isTakenAsSmall && pixels() >= _node.objects.overrides.minReducedPixels; }
    bool isLarge() const { return !_snapshot.instances && coversManyPixels(); }

    /**
     * Over terrain, effects gain from a reduced resolution. Elsewhere, so many pixels lie on edges that they do not.
     * But one shader with several effects, or with layers along secondary rays, takes a driver seconds to compile.
     */
    bool gainsByDeferring(bool hasOneRayPerPixel) const
    {
        const int effects = (_variant.shadows != 0 ? 1 : 0) + (hasOcclusion() ? 1 : 0) + _variant.bounces;
        if (effects == 0 || _snapshot.instances || _isTakenAsSmall)
            return false;
        if (_variant.layers == 0)
            return (isTerrain() || effects > 1) && hasOneRayPerPixel && isLarge();
        const bool fillsView = 4.0 * pixels() >= _host.projection.viewport[2] * _host.projection.viewport[3];
        return (isLarge() || fillsView) && (hasOneRayPerPixel || isTerrain());
    }

    void setRectangle(const Rectangle& rectangle)
    {
        _common.origin = osg::Vec2d(rectangle[0], rectangle[1]);
        _common.lastPixel = osg::Vec2d(rectangle[2] - 1, rectangle[3] - 1);
    }

    /** Limits the passes to the node's rectangle. If that is empty, it drops them all and returns false. */
    bool fitRectangle()
    {
        const Rectangle rectangle = _node.rectangle();
        setRectangle(rectangle);
        if (rectangle[2] <= 0 || rectangle[3] <= 0)
            _steps.clear();
        return rectangle[2] > 0 && rectangle[3] > 0;
    }

    Step& add(const Pass& pass, Buffer output, int stride = 0)
    {
        Step& step = _steps.emplace_back(Step{&pass, output, _common});
        step.uniforms.stride = Int(stride);
        step.hitTextures = _common.bounce > 0 ? 3 : _variant.hasMaterials || _variant.isInstanced ? 2 : 1;
        // The host's rasteriser knows where its samples are.
        if (stride == 0)
            step.uniforms.shift = {};
        return step;
    }

    void addVolume()
    {
        _schedule.volume = planVolume(_snapshot);
        if (_schedule.volume.spacing == 0.0f || _node.objects.volume(_snapshot.gpuField->field).isFilled)
            return;
        const auto [width, height] = textureSizeOf(_schedule.volume);
        Step& step = add(passes::volume, Buffer::volume, 1);
        step.region = {0, 0, width, height};
        step.need = Step::optional;
    }

    /** Most steps of a ray are the same as its neighbours', so a cone takes those first. */
    void addCones()
    {
        const ViewUniforms& view = _node.view;
        // An oblique projection has no planes that are parallel to the screen.
        if (view.pointPerX.w() != 0.0f || view.pointPerY.w() != 0.0f)
            return;
        const float diagonal =
            std::max((view.pointPerX + view.pointPerY).length(), (view.pointPerX - view.pointPerY).length());
        add(passes::cones, Buffer::tiles, tileSize).uniforms.coneMargin =
            0.5f * tileSize * diagonal / view.footprint * _snapshot.coneLipschitz;
        _common.tileStride = Int(tileSize);
    }

    void addHeightMap()
    {
        if (!_variant.hasHeightMap)
            return;
        _schedule.heights =
            planHeightMap(_snapshot.terrain.value(), _node.view, _node.rectangle(), _snapshot.isEndless);
        const auto columns = static_cast<int>(_schedule.heights.columns),
                   rings = static_cast<int>(_schedule.heights.rings);
        if (rings == 0)
            return;
        add(passes::heights, Buffer::heightMap, 1).region = {0, 0, columns, rings};
        const auto elevations = static_cast<int>(_schedule.heights.elevations);
        const std::array<Rectangle, 4> regions{{{0, 0, columns, (rings + 3) / 4},
                                                {0, maxRings, columns, firstRowOfStarts - maxRings},
                                                {0, 0, columns, elevations},
                                                {0, firstRowOfStarts, columns, elevations}}};
        for (std::size_t stage = 0; stage < regions.size(); ++stage)
        {
            Step& step = add(passes::maxima, stage % 2 == 0 ? Buffer::maxima : Buffer::heightMap, 1);
            step.coarse = stage % 2 == 0 ? Buffer::heightMap : Buffer::maxima;
            step.region = regions[stage];
            step.uniforms.stage = Int(stage);
        }
    }

    /** A pass that marches view rays. */
    Step& addMarch(const Pass& pass, Buffer output, int stride = 0)
    {
        Step& step = add(pass, output, stride);
        step.coarse = _common.tileStride > 0        ? Buffer::tiles
                      : _schedule.heights.rings > 0 ? Buffer::heightMap
                                                    : Buffer::nothing;
        return step;
    }

    /** A pass that reads the latest hits. */
    Step& addReader(const Pass& pass, Buffer output, int stride)
    {
        Step& step = add(pass, output, stride);
        step.hits = _hits;
        return step;
    }

    Step& withReflection(Step& step) const
    {
        step.reflection = _reflection;
        step.uniforms.reflectionStride = Int(_reflection == Buffer::nothing ? 0 : _reflectionStride);
        return step;
    }

    void addAdaptive(const osg::Vec3f& maxStep, bool isDeferred)
    {
        _common.maxStep = maxStep;
        if (isDeferred)
        {
            addHitsAndEffects();
            withReflection(addReader(passes::deferredCenters, Buffer::centers, 1));
        }
        else
            addMarch(passes::centers, Buffer::centers, 1);
        Step& samples =
            withReflection(addMarch(isDeferred ? passes::deferredSamples : passes::samples, Buffer::hostFrame));
        samples.hits = Buffer::centers;
        samples.uniforms.hasCenters = true;
    }

    /** On a multisampled target, all passes run once for each sample. */
    void addDeferred()
    {
        for (int sample = 0; sample < _host.samples; ++sample)
        {
            if (_host.samples > 1)
                _common.within = _host.samplePositions[sample];
            const std::array<int, 4>& viewport = _host.projection.viewport;
            _common.shift = osg::Vec2d((1.0 - 2.0 * _common.within.x()) / viewport[2],
                                       (1.0 - 2.0 * _common.within.y()) /
                                           (_host.projection.isUpsideDown ? -viewport[3] : viewport[3]));
            addHitsAndEffects();
            withReflection(addReader(passes::deferredSurface, Buffer::hostFrame, 0)).sample =
                _host.samples > 1 ? sample : -1;
        }
    }

    void useHits(Buffer hits, int stride, int bounce)
    {
        _hits = hits;
        _common.hitStride = Int(stride);
        _common.bounce = Int(bounce);
    }

    void addHitsAndEffects()
    {
        useHits(Buffer::nothing, 0, 0);
        addMarch(passes::hits, Buffer::viewHits, 1);
        useHits(Buffer::viewHits, 1, 0);
        // Reflections come first, because they borrow the textures of the other effects.
        _reflection = Buffer::nothing;
        _reflectionStride = isTerrain() && isLarge() ? 2 : 1;
        for (int bounce = 1; _variant.bounces && bounce <= static_cast<int>(_snapshot.settings.getReflections());
             ++bounce)
        {
            const Buffer hits = bounce % 2 == 1 ? Buffer::oddHits : Buffer::evenHits;
            Step& step = addMarch(passes::hits, hits, _reflectionStride);
            step.hits = _hits;
            step.hitTextures = 3;
            useHits(hits, _reflectionStride, bounce);
            if (_variant.layers > 0)
                addToReflection(passes::reflectedLayers);
            addEffects(_reflectionStride);
            addToReflection(passes::reflectedSurface);
        }
        useHits(Buffer::viewHits, 1, 0);
        addEffects(1);
    }

    void addToReflection(const Pass& pass)
    {
        const Buffer output = _reflection == Buffer::oddReflection ? Buffer::evenReflection : Buffer::oddReflection;
        withReflection(addReader(pass, output, _reflectionStride));
        _reflection = output;
    }

    /** On terrain, shadows have edges everywhere, and tracing them all would cost as much as full resolution. */
    void addEffects(int stride)
    {
        Levels levels = isTerrain() && isLarge() ? Levels{{4 * stride}, {2 * stride, 128.0f}} : Levels{{stride}};
        if (levels.size() == 2 && stride > 1)
            levels.pop_back();
        _common.effectStride = Int(levels.back().stride);
        if (_variant.shadows != 0)
            addLevels(passes::shadows, levels, Buffer::visibility);
        if (hasOcclusion())
            addLevels(passes::occlusion, levels, Buffer::occlusion);
    }

    /** Returns the last step, which writes `output`. */
    Step& addLevels(const Pass& pass, const Levels& levels, Buffer output)
    {
        const std::array turns = _variant.drawsLayers ? std::array{Buffer::coarseLayers, Buffer::coarserLayers}
                                                      : std::array{Buffer::coarseEffect, Buffer::coarserEffect};
        for (std::size_t i = 0; i < levels.size(); ++i)
        {
            const std::size_t left = levels.size() - 1 - i;
            const bool isToHost = left == 0 && output == Buffer::hostFrame;
            Step& step = addReader(pass, left == 0 ? output : turns[(left - 1) % 2], isToHost ? 0 : levels[i].stride);
            step.coarse = i == 0 ? Buffer::nothing : turns[left % 2];
            step.uniforms.coarseStride = Int(i == 0 ? 0 : levels[i - 1].stride);
            step.uniforms.tolerance = levels[i].tolerance;
        }
        return _steps.back();
    }

    void addLines()
    {
        if (!fitRectangle())
            return;
        addHeightMap();
        addMarch(passes::hits, Buffer::viewHits, 1);
        useHits(Buffer::viewHits, 1, 0);
        addReader(passes::lines, Buffer::hostFrame, 0);
    }

    void addSensorMarks(const SensorFrame& sensor)
    {
        if (sensor.marksGround)
            add(passes::sensorGround, Buffer::hostFrame);
        if (sensor.segments)
            add(passes::sensorLines, Buffer::hostFrame).entryCount = static_cast<int>(sensor.segments->size() / 2);
    }

    void addLayers()
    {
        // Soft media have no edges of their own, so they need few rays, and more only where the scene has an edge.
        const std::vector<RenderObject>& objects = _snapshot.objects().list;
        const bool isSoft = std::all_of(objects.begin() + _snapshot.firstLayer, objects.end(),
                                        [](const RenderObject& object) { return object.isSoft; });
        const bool isReduced = isSoft && isLarge();
        const bool splitsSamples =
            maySharePixels() &&
            (isSoft || (isLarge() && maxStepOfCenters(_node.view, _snapshot.gpuField->field->tape.thinnestLeaf)));
        if (_host.samples > 1 && !splitsSamples)
            return void(add(passes::layerSamples, Buffer::hostFrame));
        if ((isReduced || splitsSamples) && !fitRectangle())
            return;

        Levels levels = isReduced                  ? Levels{{4}, {2, 24.0f}, {1, 80.0f}}
                        : isSoft || !splitsSamples ? Levels{{1}}
                                                   : Levels{{1}, {1}};
        addLevels(passes::layers, levels, Buffer::hostFrame);
        if (!splitsSamples)
            return;
        Step pixels = _steps.back();
        _steps.pop_back();
        Step& edges = add(passes::layerEdges, Buffer::edges, 1);
        edges.coarse = isSoft ? Buffer::nothing : pixels.coarse;
        edges.uniforms.coarseStride = !isSoft;
        edges.uniforms.tolerance = 12.0f;
        Step samples = isSoft ? pixels : Step{nullptr, Buffer::hostFrame, _common};
        samples.pass = &passes::layerSamples;
        for (Step step : {pixels, samples})
        {
            step.hits = Buffer::edges;
            step.uniforms.hasEdges = true;
            _steps.push_back(step);
        }
    }

    const NodeDraw& _node;
    const HostState& _host = _node.host;
    const Snapshot& _snapshot = _node.snapshot;
    const Variant& _variant = _node.variant;
    Schedule& _schedule;
    std::vector<Step>& _steps = _schedule.steps;

    /** What the next steps start from. */
    PassUniforms _common = {};
    Buffer _hits = Buffer::nothing, _reflection = Buffer::nothing;
    int _reflectionStride = 1;
    bool _isTakenAsSmall = false;
};

}

void scheduleBest(const NodeDraw& node, bool needsQuery, Schedule& schedule)
{
    Scheduler(node, schedule).addBest(needsQuery);
}

void scheduleAsIfSmall(const NodeDraw& node, Schedule& schedule)
{
    Scheduler(node, schedule).addAsIfSmall();
}

void scheduleStandIn(const NodeDraw& node, Schedule& schedule)
{
    Scheduler(node, schedule).addStandIn();
}

}
