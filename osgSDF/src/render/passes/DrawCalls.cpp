#include <osgSDF/src/render/passes/DrawCalls.h>

#include <osgSDF/src/model/Transform.h>

namespace osgSDF {
namespace {

/** In pixels times instructions. docs/performance.md has how long that can take. */
constexpr double maxWorkPerCall = 1e8;
/** How many times as long a general program takes for an instruction. */
constexpr double generalSlowdown = 30.0;
/** A ray takes about this many values of the field. */
constexpr double valuesPerRay = 16.0;
/** However simple its shape, a ray may cross hundreds of faint walls, or take as many samples of noise for a light. */
constexpr double workInWalls = 500.0, workInMediaPerLight = 64.0;

/** About how many times the work of a plain ray a pixel costs. */
double workFactor(const Variant& variant, const RenderSettings& settings, double lights)
{
    const double layers = (variant.hasWalls ? 4.0 : 0.0) + (variant.media > 0 ? 8.0 * lights : 0.0);
    const double own = (variant.isMixed ? 4.0 : 1.0) + layers + (variant.effects != 0 ? 1.0 : 0.0);
    return own * (1.0 + variant.shadows * lights) * (1.0 + (variant.bounces ? settings.getReflections() : 0));
}

double workPerPixel(const NodeDraw& node, const Step& step)
{
    // Layers that are known at every pixel are only copied.
    if (!step.pass->does(Pass::readsField) || (step.pass->does(Pass::drawsLayers) && step.uniforms.coarseStride == 1))
        return 0.0;
    const double ray = node.snapshot.work * (step.isGeneral ? generalSlowdown : 1.0);
    if (step.pass->does(Pass::hasNoBox))
        return ray / valuesPerRay;
    Variant keys = step.pass->keysOf(node.variant);
    if (keys.readsEffects)
        keys.effects = keys.shadows = 0;
    const int samples = step.pass->does(Pass::runsPerSample) ? node.host.samples : 1;
    const double lights = node.host.uniforms.lightCount;
    const double inLayers = (keys.hasWalls ? workInWalls : 0.0) + (keys.media > 0 ? workInMediaPerLight * lights : 0.0);
    return (ray * workFactor(keys, node.snapshot.settings, lights) + inLayers) * samples;
}

/** Bounds the pixels that instances cover. */
class Coverage
{
public:
    Coverage(const NodeDraw& node, double allPixels)
        : _node(node), _allPixels(allPixels), _radius(std::max(node.view.boxMin.length(), node.view.boxMax.length()))
    {
    }

    double of(const InstanceRecord& instance) const
    {
        return of(osg::Vec3d(instance.centerHigh) + instance.centerLow, 0.0, instance.size);
    }
    /** For any one of its instances. */
    double of(const PackedInstances::Chunk& chunk) const
    {
        return chunk.box.valid() ? of(chunk.box.center(), chunk.box.radius(), chunk.largestSize) : 0.0;
    }

private:
    double of(const osg::Vec3d& center, double spread, double size) const
    {
        const ViewUniforms& view = _node.view;
        const double w = osg::Vec4d(view.clipW) * osg::Vec4d(center - _node.scene.center, 1.0);
        const double reach = (spread + size * _radius) * linearPart(view.clipW).length();
        const double across = 2.0 * size * _radius / (view.footprint * (w - reach));
        return w < -reach ? 0.0 : w > reach ? std::min(across * across, _allPixels) : _allPixels;
    }

    const NodeDraw& _node;
    double _allPixels, _radius;
};

}

void splitIntoDrawCalls(const NodeDraw& node, const Step& step, const std::array<int, 2>& size,
                        std::vector<DrawCall>& calls)
{
    calls.clear();
    const double mostPixels = maxWorkPerCall / std::max(workPerPixel(node, step), 0.1);
    const bool stripsOverlap = node.host.samples > 1 && node.objects.capabilities().isSoftware;
    const int rows = static_cast<int>(stripsOverlap ? 1e9 : std::clamp(mostPixels / std::max(size[0], 1), 1.0, 1e9));
    const PackedInstances* instances = step.pass->does(Pass::hasNoBox) ? nullptr : node.snapshot.instances.get();
    if (step.entryCount > 0)
        return calls.push_back({step.firstEntry, step.entryCount, rows});
    if (!instances)
        return calls.push_back({0, 1, rows});

    double pixels = infinity;
    int next = 0;
    const auto add = [&](int count, double covered) {
        if (pixels + covered > mostPixels)
        {
            calls.push_back({next, 0, covered > mostPixels ? rows : size[1]});
            pixels = 0.0;
        }
        calls.back().instanceCount += count;
        pixels += covered;
        next += count;
    };
    const Coverage coverage(node, static_cast<double>(size[0]) * size[1]);
    // Those that are listed are for reflected rays, which can meet each of them from any pixel.
    for (std::size_t i = 0; i < node.instanceOrder.size(); ++i)
        add(1, static_cast<double>(size[0]) * size[1]);
    if (!node.instanceOrder.empty())
        return;
    for (const auto& chunk : instances->chunks)
    {
        if (const double covered = coverage.of(*chunk) * static_cast<double>(chunk->records.size());
            covered < 0.25 * mostPixels)
            add(static_cast<int>(chunk->records.size()), covered);
        else
            for (const InstanceRecord& record : chunk->records)
                add(1, coverage.of(record));
    }
}

}
