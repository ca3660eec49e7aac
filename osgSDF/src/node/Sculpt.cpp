// Turns a Sculpt's children into steps, within its limits, and keeps what is built from them.

#include <osgSDF/Sculpt>

#include <osgSDF/src/node/FieldCache.h>
#include <osgSDF/src/sculpt/Replay.h>
#include <osgSDF/src/sculpt/SculptBricks.h>
#include <osgSDF/src/sculpt/Voxelize.h>
#include <osgSDF/src/util/Text.h>

namespace osgSDF {

struct SculptCache
{
    /** A child that is not a Stroke. It is sampled again when its field is another. */
    struct Solid
    {
        std::shared_ptr<FieldCache> cache;
        std::shared_ptr<const Field> field;
        SculptStep step = {};
    };
    using Solids = std::map<const Shape*, Solid>;

    double voxelSize;
    Solids solids = {};
    Replay replay = {};
    std::optional<SculptBricks> bricks = {};
};

namespace {

/** Farther out, a float would be too coarse. */
constexpr double maxCoordinate = 1e5;
/** The BinnedStep::Cost of all steps. */
constexpr double maxWork = 1e8;
/** The blocks of any one step are in memory at once, with those of all shapes and of all Smooth strokes. */
constexpr double maxBlocks = 2e6;
constexpr unsigned maxSteps = 20000;
/** The voxels that all steps together may span, with those that only touch air. */
constexpr int maxReach = 1500;

void checkPlace(const Shape& child, const osg::BoundingBoxd& inVoxels)
{
    for (int axis = 0; axis < 3; ++axis)
        if (!(inVoxels._min[axis] > -maxCoordinate && inVoxels._max[axis] < maxCoordinate))
            throw Error("It holds " + titleOf(child) + " that reaches over " + numberText(maxCoordinate) +
                            " voxels from its origin. Move that closer, or make VoxelSize larger.",
                        "VoxelSize");
}

SculptStep stepOf(const Stroke& stroke, double voxelSize)
{
    const osg::Matrixd matrix = stroke.getMatrix() * osg::Matrixd::scale(osg::Vec3d(1, 1, 1) / voxelSize);
    const double scale =
        std::cbrt(std::abs(stroke.getScale().x() * stroke.getScale().y() * stroke.getScale().z())) / voxelSize;
    SculptStep step;
    osg::BoundingBoxd box;
    for (const osg::Vec4d& point : stroke.getPoints())
    {
        const osg::Vec3d center = osg::Vec3d(point.x(), point.y(), point.z()) * matrix;
        box.expandBy(grown({center, center}, point.w() * scale));
        step.points.emplace_back(toGpu(center), toGpu(point.w() * scale));
    }
    checkPlace(stroke, box);
    step.brush = stroke.getBrush();
    step.symmetry = stroke.getSymmetry();
    step.blend = std::min(toGpu(stroke.getBlend() * scale), sculptBand);
    step.strength = static_cast<float>(stroke.getStrength());
    const osg::Vec4 color = stroke.getColor();
    step.color = stroke.hasColor() ? packRgba({color.r(), color.g(), color.b(), 1.0f}) : 0;
    return step;
}

/** Refuses children as soon as they pass a limit together. */
class Budget
{
public:
    explicit Budget(double voxelSize) : _voxelSize(voxelSize) {}

    /** Of the solid. */
    const osg::BoundingBoxd& extent() const { return _extent; }

    void addSampling(const osg::BoundingBoxd& box)
    {
        checkSpan(box, SculptBricks::maxSpan, "solid");
        addWork(20.0 * static_cast<double>(blocksIn(grown(box, sculptBand)).count()), 0.0);
    }

    void add(const SculptStep& step)
    {
        const osg::BoundingBoxd box = BinnedStep::boxOf(step);
        _extent.expandBy(step.brush == Brush::Add ? box : osg::BoundingBoxd());
        _reach.expandBy(box);
        checkSpan(_extent, SculptBricks::maxSpan, "solid");
        checkSpan(_reach, maxReach, "strokes");
        const BinnedStep::Cost cost = BinnedStep::costOf(step);
        addWork(cost.work, cost.blocks);
        _keptBlocks += step.brush == Brush::Smooth || step.solid ? cost.blocks : 0.0;
    }

private:
    void checkSpan(const osg::BoundingBoxd& box, int limit, const std::string& what) const
    {
        if (const double span = longestSide(box); span > limit)
            throw Error("Its " + what + " would span " + numberText(std::ceil(span)) + " voxels, and the limit is " +
                            std::to_string(limit) + ". Make VoxelSize larger than " +
                            numberText(static_cast<float>(span * _voxelSize / limit)) + ".",
                        "VoxelSize");
    }

    void addWork(double work, double blocks)
    {
        if ((_work += work) > maxWork || _keptBlocks + blocks > maxBlocks)
            throw Error("Its children cover too many voxels. Make VoxelSize larger.", "VoxelSize");
    }

    double _voxelSize, _work = 0.0, _keptBlocks = 0.0;
    osg::BoundingBoxd _extent, _reach;
};

SculptCache::Solid solidOf(const Shape& child, const SculptCache& cache, Budget& budget)
{
    if (findShape(child, [](const Shape& inner) { return dynamic_cast<const Sculpt*>(&inner) != nullptr; }))
        throw Error("It cannot hold another Sculpt. Put the two in a Union.");
    SculptCache::Solid solid{FieldCache::of(const_cast<Shape&>(child)), nullptr};
    solid.field = solid.cache->field();
    if (!solid.field->refusal.empty())
        throw Error(solid.field->refusal);
    if (isEndless(solid.field->box))
        throw Error("It cannot hold " + titleOf(child) + ", which is endless. Intersect that with a Box.");
    if (!solid.field->box.valid())
        return solid;
    const osg::BoundingBoxd box(solid.field->box._min / cache.voxelSize, solid.field->box._max / cache.voxelSize);
    checkPlace(child, box);
    budget.addSampling(box);
    const auto old = cache.solids.find(&child);
    solid.step = old != cache.solids.end() && old->second.field == solid.field
                     ? old->second.step
                     : voxelized(*solid.field, cache.voxelSize);
    return solid;
}

std::shared_ptr<const ComplexPrimitive> build(const Sculpt& sculpt, std::shared_ptr<SculptCache>& kept)
{
    if (sculpt.getNumChildren() > maxSteps)
        throw Error("A Sculpt has at most " + std::to_string(maxSteps) + " children.");
    const double voxelSize = sculpt.getVoxelSize();
    std::shared_ptr<SculptCache> cache =
        kept && kept->voxelSize == voxelSize ? kept : std::make_shared<SculptCache>(SculptCache{voxelSize});
    std::vector<SculptStep> steps;
    SculptCache::Solids solids;
    Budget budget(voxelSize);
    for (unsigned i = 0; i < sculpt.getNumChildren(); ++i)
    {
        const Shape& child = *sculpt.getChild(i);
        if (child.getHidden())
            continue;
        const auto* stroke = dynamic_cast<const Stroke*>(&child);
        if (!stroke && solids.count(&child) == 0)
            solids[&child] = solidOf(child, *cache, budget);
        budget.add(steps.emplace_back(stroke ? stepOf(*stroke, voxelSize) : solids[&child].step));
    }

    // An update that throws leaves only the solids of any use.
    if (cache == kept)
        kept = std::make_shared<SculptCache>(SculptCache{voxelSize, cache->solids});
    cache->solids = std::move(solids);
    const osg::BoundingBoxd& extent = budget.extent();
    std::vector<osg::Vec3i> changed = cache->replay.update(std::move(steps));
    if (!extent.valid())
        return emptyComplex();
    if (!cache->bricks || !cache->bricks->holds(extent))
    {
        cache->bricks.emplace(extent, cache->replay.blocks());
        changed.clear();
    }
    std::shared_ptr<const ComplexPrimitive> primitive =
        cache->bricks->update(cache->replay.blocks(), changed, voxelSize);
    kept = std::move(cache);
    return primitive;
}

}

void Sculpt::describe(ShapeType& type) const
{
    type.version = 2;
    type.addLength("VoxelSize", _voxelSize, Property::Range::Positive);
    type.maxChildren = ~0u;
    type.modules = {"shared/bricks.glsl"};
    type.borrowsFormula = true;
    type.formula = VoxelPrimitive::shaderCode(true);
    type.makeComplex = [](const ComplexRequest& request) {
        const auto& sculpt = static_cast<const Sculpt&>(request.shape);
        return build(sculpt, sculpt._voxels);
    };
}

}
