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
constexpr unsigned maxNesting = 8;

void checkPlace(const Shape& child, const osg::BoundingBoxd& inVoxels)
{
    for (int axis = 0; axis < 3; ++axis)
        if (!(inVoxels._min[axis] > -maxCoordinate && inVoxels._max[axis] < maxCoordinate))
            throw Error("It holds " + titleOf(child) + " that reaches over " + numberText(maxCoordinate) +
                            " voxels from its origin. Move that closer, or make VoxelSize larger.",
                        "VoxelSize");
}

void checkSpan(const osg::BoundingBoxd& inVoxels, double voxelSize)
{
    if (const double span = longestSide(inVoxels); span > SculptBricks::maxSpan)
        throw Error("Its solid would span " + numberText(std::ceil(span)) + " voxels, and the limit is " +
                        std::to_string(SculptBricks::maxSpan) + ". Make VoxelSize larger than " +
                        numberText(static_cast<float>(span * voxelSize / SculptBricks::maxSpan)) + ".",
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

SculptCache::Solid solidOf(const Shape& child, const SculptCache& cache)
{
    thread_local unsigned nesting = 0;
    if (nesting == maxNesting)
        throw Error("Sculpts nest at most " + std::to_string(maxNesting) + " deep.");
    SculptCache::Solid solid{FieldCache::of(const_cast<Shape&>(child)), nullptr};
    {
        const std::unique_ptr<unsigned, void (*)(unsigned*)> level(&++nesting, [](unsigned* count) { --*count; });
        solid.field = solid.cache->field();
    }
    if (const auto old = cache.solids.find(&child); old != cache.solids.end() && old->second.field == solid.field)
        return old->second;
    if (!solid.field->refusal.empty())
        throw Error(solid.field->refusal);
    if (isEndless(solid.field->box))
        throw Error("It cannot hold " + titleOf(child) + ", which is endless. Intersect that with a Box.");
    if (!solid.field->box.valid())
        return solid;
    const osg::BoundingBoxd box(solid.field->box._min / cache.voxelSize, solid.field->box._max / cache.voxelSize);
    checkSpan(box, cache.voxelSize);
    checkPlace(child, box);
    solid.step = voxelized(*solid.field, cache.voxelSize);
    return solid;
}

std::shared_ptr<const ComplexPrimitive> build(const Sculpt& sculpt, std::shared_ptr<SculptCache>& kept)
{
    const double voxelSize = sculpt.getVoxelSize();
    std::shared_ptr<SculptCache> cache =
        kept && kept->voxelSize == voxelSize ? kept : std::make_shared<SculptCache>(SculptCache{voxelSize});
    std::vector<SculptStep> steps;
    SculptCache::Solids solids;
    osg::BoundingBoxd extent;
    double work = 0.0, keptBlocks = 0.0;
    for (unsigned i = 0; i < sculpt.getNumChildren(); ++i)
    {
        const Shape& child = *sculpt.getChild(i);
        if (child.getHidden())
            continue;
        const auto* stroke = dynamic_cast<const Stroke*>(&child);
        if (!stroke && solids.count(&child) == 0)
            solids[&child] = solidOf(child, *cache);
        const SculptStep& step = steps.emplace_back(stroke ? stepOf(*stroke, voxelSize) : solids[&child].step);
        extent.expandBy(BinnedStep::boxOf(step));
        checkSpan(extent, voxelSize);
        const BinnedStep::Cost cost = BinnedStep::costOf(step);
        if ((work += cost.work) > maxWork || keptBlocks + cost.blocks > maxBlocks)
            throw Error("Its children cover too many voxels. Make VoxelSize larger.", "VoxelSize");
        keptBlocks += step.brush == Brush::Smooth || step.solid ? cost.blocks : 0.0;
    }

    // If an update throws, all is gone.
    kept.reset();
    cache->solids = std::move(solids);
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
