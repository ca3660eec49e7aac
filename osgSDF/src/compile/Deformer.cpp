// The CPU's side of warp.glsl, displace.glsl, morph.glsl, thicken.glsl and sweep.glsl in shaders/field/complex.

#include <osgSDF/src/compile/Deformer.h>

#include <osgSDF/Displace>
#include <osgSDF/Morph>
#include <osgSDF/Thicken>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/Warp.h>
#include <osgSDF/src/shapes/SweepPath.h>
#include <osgSDF/src/tape/Leaves.h>
#include <osgSDF/src/tape/Records.h>
#include <osgSDF/src/util/WeakCache.h>

namespace osgSDF {
namespace {

/** Past these, one value would take too long. */
constexpr double maxUsualWork = 20000;
constexpr double maxWork = 2e6;

class Morphed : public Deformer
{
public:
    explicit Morphed(const Morph& shape) : _weight(allLanes(toGpu(shape.getAmount())))
    {
        numbers = {texelOf(shape.getAmount())};
    }

    LaneSamples sample(const LanePoints& points) const override
    {
        const LaneSamples a = sampleChild(0, points);
        const LaneSamples b = sampleChild(1, points);
        return {mix(a.gradient, b.gradient, _weight), mix(a.value, b.value, _weight)};
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        const LaneIntervals a = boundChild(0, centers, radius);
        const LaneIntervals b = boundChild(1, centers, radius);
        return {mix(a.low, b.low, _weight), mix(a.high, b.high, _weight)};
    }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override
    {
        return surfaceOfChild(0, point).color * (1.0f - _weight[0]) + surfaceOfChild(1, point).color * _weight[0];
    }

private:
    Lanes _weight;
};

class Thickened : public Deformer
{
public:
    Thickened(const Thicken& shape, double scale)
    {
        const osg::Vec2d range = shape.getRange() * scale, growth = shape.getThickness() * (scale / 2);
        const double slope = (growth[1] - growth[0]) / (range[1] - range[0]);
        if (!(std::abs(slope) <= 1000.0))
            throw Error("the Range of a Thicken is too short for the change of its Thickness");
        numbers = {texelOf(range[0], range[1], growth[0], slope)};
    }

    LaneSamples sample(const LanePoints& points) const override
    {
        LaneSamples samples = sampleChild(0, points);
        const LaneSamples driver = sampleChild(1, points);
        const auto [from, to, first, slope] = numbers[0];
        for (int i = 0; i < laneCount; ++i)
        {
            const float rate = driver.value[i] > from && driver.value[i] < to ? slope : 0.0f;
            setLane(samples, i,
                    {pointIn(samples.gradient, i) - pointIn(driver.gradient, i) * rate,
                     samples.value[i] - growthAt(driver.value[i])});
        }
        return samples;
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        LaneIntervals value = boundChild(0, centers, radius);
        const LaneIntervals driver = boundChild(1, centers, radius);
        for (int i = 0; i < laneCount; ++i)
        {
            value.low[i] -= std::max(growthAt(driver.low[i]), growthAt(driver.high[i]));
            value.high[i] -= std::min(growthAt(driver.low[i]), growthAt(driver.high[i]));
        }
        return value;
    }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override { return surfaceOfChild(0, point).color; }

private:
    float growthAt(float driver) const
    {
        const auto [from, to, first, slope] = numbers[0];
        return first + slope * (std::clamp(driver, from, to) - from);
    }
};

class Displaced : public Deformer
{
public:
    Displaced(const Displace& shape, double scale)
    {
        const double octaves = shape.getOctaves();
        // The octaves' amplitudes add up to the whole.
        const double first = shape.getAmplitude() * scale / (2.0 - std::exp2(1.0 - octaves));
        _amplitude = static_cast<float>(shape.getAmplitude() * scale);
        _lipschitz = static_cast<float>(3.0 * first * octaves / (shape.getWavelength() * scale));
        numbers = {texelOf(first, 1.0 / (shape.getWavelength() * scale), octaves, shape.getSeed()),
                   texelOf(_lipschitz)};
        work = static_cast<float>(4.0 * octaves);
        featureSize = static_cast<float>(shape.getWavelength() * scale * std::exp2(-octaves - 1.0));
    }

    LaneSamples sample(const LanePoints& points) const override
    {
        LaneSamples samples = sampleChild(0, points);
        for (int i = 0; i < laneCount; ++i)
        {
            const auto [x, y, z, height] = heightAt(pointIn(points, i));
            setLane(samples, i, {pointIn(samples.gradient, i) - vec3(x, y, z), samples.value[i] - height});
        }
        return samples;
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        LaneIntervals value = boundChild(0, centers, radius);
        for (int i = 0; i < laneCount; ++i)
        {
            const float height = heightAt(pointIn(centers, i)).w;
            value.low[i] -= std::min(height + _lipschitz * radius[i], _amplitude);
            value.high[i] -= std::max(height - _lipschitz * radius[i], -_amplitude);
        }
        return value;
    }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override { return surfaceOfChild(0, point).color; }

private:
    vec4 heightAt(vec3 point) const { return TableFormulas(numbers).osgSDF_bumps(point, vec3(0.0f), 1.0f, 0).height; }

    float _amplitude;
    float _lipschitz;
};

/**
 * Copies that are farther than the margin are left out. To keep the field continuous, it is capped at the least that
 * they can have. The GPU needs no margin unless all values matter, since it only looks for the surface.
 */
class Warped : public Deformer
{
public:
    Warped(const Warp& warp, const Warp::Plan& plan, const Placement& placement, float childGradient)
        : _warp(warp), _margin(toGpu(plan.margin)),
          _bandWidth(static_cast<float>(placement.bandWidth * placement.scale)), _capGradient(childGradient),
          _grows(!placement.isMorphed)
    {
        numbers = {placement.isMorphed ? texelOf(_margin, _bandWidth + _capGradient * _margin, _margin / 2)
                                       : texelOf(0.0, infinity, _margin / 2)};
        numbers.insert(numbers.end(), plan.numbers.begin(), plan.numbers.end());
    }

    LaneSamples sample(const LanePoints& points) const override
    {
        LaneSamples least;
        for (int i = 0; i < laneCount; ++i)
            setLane(least, i, capAt(pointIn(points, i)));
        TableFormulas formulas(numbers);
        forEachCopy(points, [&](const LanePoints& inner, const Copy& copy) {
            const LaneSamples child = sampleChild(0, inner);
            for (int i = 0; i < laneCount; ++i)
                if (copy.isLive[i] && child.value[i] < least.value[i])
                    setLane(least, i,
                            {formulas.osgSDF_pullBack(copy.warped[i], pointIn(child.gradient, i)), child.value[i]});
        });
        return least;
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        LaneIntervals least;
        Lanes stretched;
        for (int i = 0; i < laneCount; ++i)
        {
            const float cap = capAt(pointIn(centers, i)).w;
            least.low[i] = cap - radius[i];
            least.high[i] = cap + radius[i];
            stretched[i] = radius[i] * _warp.bounds.call(numbers, pointIn(centers, i), radius[i], 1).x;
        }
        forEachCopy(centers, [&](const LanePoints& inner, const Copy& copy) {
            const LaneIntervals child = boundChild(0, inner, stretched);
            for (int i = 0; i < laneCount; ++i)
            {
                least.low[i] = copy.isLive[i] ? std::min(least.low[i], child.low[i]) : least.low[i];
                least.high[i] = copy.isLive[i] ? std::min(least.high[i], child.high[i]) : least.high[i];
            }
        });
        return least;
    }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override
    {
        std::optional<SurfaceSample> nearest;
        forEachCopy(allLanes(point), [&](const LanePoints& inner, const Copy&) {
            const SurfaceSample surface = surfaceOfChild(0, laneOf(inner, 0));
            nearest = nearest && nearest->value < surface.value ? nearest : surface;
        });
        return nearest ? std::optional(nearest->color) : std::nullopt;
    }

private:
    /** One copy for each lane that has any left. */
    struct Copy
    {
        std::array<TableFormulas::osgSDF_Warped, laneCount> warped;
        std::array<bool, laneCount> isLive;
    };

    template <class Visit>
    void forEachCopy(const LanePoints& points, Visit visit) const
    {
        TableFormulas formulas(numbers);
        std::array<TableFormulas::osgSDF_Copies, laneCount> copies;
        std::array<vec3, laneCount> index{};
        for (int i = 0; i < laneCount; ++i)
            copies[i] = _warp.copies.call(numbers, pointIn(points, i), vec3(0.0f), _margin, 1);
        for (Copy copy;;)
        {
            for (int i = 0; i < laneCount; ++i)
            {
                copy.isLive[i] = index[i].z < copies[i].count.z;
                const vec3 which = copy.isLive[i] ? copies[i].first + index[i] : vec3(0.0f);
                copy.warped[i] = _warp.map.call(numbers, pointIn(points, i), which, 1);
                index[i] = formulas.osgSDF_nextCopy(index[i], copies[i].count);
            }
            if (std::find(copy.isLive.begin(), copy.isLive.end(), true) == copy.isLive.end())
                return;
            visit(lanePoints([&](int i) {
                      return osg::Vec3f(copy.warped[i].point.x, copy.warped[i].point.y, copy.warped[i].point.z);
                  }),
                  copy);
        }
    }

    vec4 capAt(vec3 p) const
    {
        const osg::Vec3f past = osg::Vec3d(p.x, p.y, p.z) - clampedTo(box, {p.x, p.y, p.z});
        const vec4 outside = Formulas().osgSDF_sphere({past.x(), past.y(), past.z()}, 0.0f);
        if (_grows && outside.w > _margin)
            return {vec3(outside.x, outside.y, outside.z) * _capGradient, _bandWidth + _capGradient * outside.w};
        return {vec3(0.0f), _bandWidth + _capGradient * _margin};
    }

    const Warp& _warp;
    float _margin;
    float _bandWidth;
    float _capGradient;
    bool _grows;
};

struct SweepFormulas : TableFormulas
{
#include <shaders/shared/sweep.glsl>
};

class Swept : public Deformer
{
public:
    Swept(const Sweep& shape, const Tape& child, const osg::BoundingBoxd& childBox, double scale)
    {
        const bool isConvex = child.frames.empty() &&
                              std::all_of(child.instructions.begin(), child.instructions.end(), [&](const auto& step) {
                                  const Leaf* leaf = step.leaf == none ? nullptr : &child.leaves[step.leaf];
                                  return (step.has(Instruction::pushes) || step.has(Instruction::intersects)) &&
                                         (!leaf || (leaf->isConvex() && !leaf->isNegated));
                              });
        numbers = sweepTable(
            shape, {{childBox._min * scale, childBox._max * scale}, child.thinnestLeaf, child.minGradient, isConvex},
            scale);
        work = isConvex ? 8.0f * child.work : 32.0f * child.work;
    }

    LaneSamples sample(const LanePoints& points) const override { return search(points, nullptr); }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override
    {
        osg::Vec3f inChild;
        search(allLanes(point), &inChild);
        return surfaceOfChild(0, inChild).color;
    }

private:
    /** `nearest` gets the first lane's point in the child's space, at the pose that gives the value. */
    OSGSDF_VECTORISED LaneSamples search(const LanePoints& points, osg::Vec3f* nearest) const
    {
        SweepFormulas formulas{TableFormulas(numbers)};
        std::array<SweepFormulas::osgSDF_SweepSearch, laneCount> searches;
        for (int i = 0; i < laneCount; ++i)
            searches[i] = formulas.osgSDF_startSweep(pointIn(points, i), 0);
        const auto isOpen = [](const auto& search) { return search.segment >= 0; };
        while (std::any_of(searches.begin(), searches.end(), isOpen))
        {
            const LanePoints posed = lanePoints(
                [&](int i) { return osg::Vec3f(searches[i].point.x, searches[i].point.y, searches[i].point.z); });
            const LaneSamples child = sampleChild(0, posed);
            if (nearest && child.value[0] < searches[0].least.w)
                *nearest = laneOf(posed, 0);
            for (int i = 0; i < laneCount; ++i)
                if (isOpen(searches[i]))
                    searches[i] = formulas.osgSDF_continueSweep(searches[i], pointIn(points, i),
                                                                {pointIn(child.gradient, i), child.value[i]}, 0.0f, 0);
        }
        LaneSamples samples;
        for (int i = 0; i < laneCount; ++i)
            setLane(samples, i, searches[i].least);
        return samples;
    }
};

/** Or offsets of one. */
bool isOnePrimitive(const Tape& tape)
{
    const Leaf& first = tape.leaves.front();
    return tape.leaves.size() <= 4 && std::all_of(tape.leaves.begin(), tape.leaves.end(), [&](const Leaf& leaf) {
               return leaf.isRedistanced() || (!leaf.complex && leaf.frame == none &&
                                               leaf.primitive == first.primitive && leaf.center == first.center);
           });
}

std::size_t leafCountOf(const Tape& tape)
{
    std::size_t count = 0;
    for (const Leaf& leaf : tape.leaves)
        count += leaf.isDeformer() ? deformerOf(leaf)->leafCount : 1;
    return count;
}

std::size_t hashed(std::size_t hash, std::size_t value)
{
    return (hash + 2 * value) * 0x9e3779b97f4a7c15u | 1;
}

/** Of all that the tape's records do not hold. */
std::size_t structureHashOf(const Tape& tape)
{
    std::size_t hash = 0;
    for (const Instruction& instruction : tape.instructions)
        hash = hashed(hash, instruction.flags + (instruction.leaf == none ? 64 : 0));
    for (const Frame& frame : tape.frames)
        hash = hashed(hash, frame.parent);
    for (const Leaf& leaf : tape.leaves)
    {
        const ComplexPrimitive* complex = leaf.complex ? leaf.complex->primitive.get() : nullptr;
        hash = hashed(hash, reinterpret_cast<std::size_t>(leaf.type) + (leaf.isNegated ? 1 : 0));
        hash = hashed(hash, leaf.frame +
                                (complex && complex->key != 0 ? complex->key : reinterpret_cast<std::size_t>(complex)));
    }
    return hash;
}

std::size_t hashOf(const std::vector<Texel>& texels)
{
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(texels.data()), texels.size() * sizeof(Texel)});
}

/** It is rounded, so that most edits keep it, and with it the cells that they do not touch. */
PruningGrid::ChildSpace spaceAround(const osg::BoundingBoxd& box, bool usesOnlyBox)
{
    const double half = std::exp2(std::ceil(std::log2(std::max(0.65 * longestSide(box), 1e-6))));
    const auto rounded = [step = half / 16](const osg::Vec3d& point) {
        return osg::Vec3d(std::round(point.x() / step), std::round(point.y() / step), std::round(point.z() / step)) *
               step;
    };
    return {{rounded(box.center()), osg::Vec3d(half, half, half)},
            usesOnlyBox ? grown({rounded(box._min), rounded(box._max)}, half / 16) : everywhere()};
}

PruningGrid::Needs gridNeedsOf(Role role, const Deformer::Placement& placement)
{
    using Outside = PruningGrid::Outside;
    const auto& [scale, bandWidth, boxes, isMorphed] = placement;
    const bool needsAllValues = isMorphed || role >= Role::Morph || isEndless(boxes.region);
    const bool isEndlessChild = isEndless(boxes.children);
    const Outside outside = isMorphed || role >= Role::Thicken || (needsAllValues && isEndlessChild) ? Outside::All
                            : isEndlessChild                                                         ? Outside::Endless
                                                                                                     : Outside::None;
    const osg::BoundingBoxd box =
        boxes.region.valid() && !isEndless(boxes.region) ? boxes.region : grown({{}, {}}, 1.0 / scale);
    return {needsAllValues ? FLT_MAX : static_cast<float>(bandWidth * scale), outside,
            spaceAround({box._min * scale, box._max * scale}, needsAllValues && outside == Outside::None)};
}

}

// A warp also asks for values around the child's box.
Deformer::PrunedChild::PrunedChild(Tape source, const Cell& cube)
    : tape(std::move(source)), octree(tape, tape.instructions, Pruner::Colors::InSolid, FLT_MAX,
                                      {cube.center, cube.halfSize * PruningOctree::halfSize})
{
}

LaneSamples Deformer::sampleChild(std::size_t child, const LanePoints& points) const
{
    return gridNeeds ? _pruned[child]->octree.sample(points)
                     : evaluate(children[child], children[child].instructions, points);
}

LaneIntervals Deformer::boundChild(std::size_t child, const LanePoints& centers, const Lanes& radius) const
{
    return gridNeeds ? _pruned[child]->octree.bound(centers, radius)
                     : evaluateIntervals(children[child], children[child].instructions, centers, radius);
}

SurfaceSample Deformer::surfaceOfChild(std::size_t child, const osg::Vec3f& point) const
{
    const Tape& tape = children[child];
    if (!gridNeeds)
        return surfaceAt(tape, tape.instructions, point);
    return surfaceAt(tape, _pruned[child]->octree.find(point, point, _pruned[child]->octree.root()).node->instructions,
                     point);
}

void Deformer::adopt(std::vector<Tape> tapes, const Placement& placement)
{
    children = std::move(tapes);
    for (const Tape& child : children)
        leafCount += leafCountOf(child);
    if (leafCount > maxUnprunedLeaves)
        gridNeeds = gridNeedsOf(type->role, placement);

    mostWork = work;
    for (const Tape& child : children)
    {
        childAddresses.push_back(static_cast<std::uint32_t>(numbers.size()));
        const std::vector<Texel> records = unrolledNumbers(child);
        std::size_t childKey = structureHashOf(child);
        if (gridNeeds)
        {
            const Cell cube = gridNeeds->child.value().cube;
            numbers.push_back(texelOf(osg::Vec3d(cube.center), cube.halfSize.x()));
            childKey = hashed(childKey, hashOf(records));
            _pruned.push_back(cached<PrunedChild>(std::pair(childKey, numbers.back()),
                                                  [&] { return std::make_shared<const PrunedChild>(child, cube); }));
        }
        else
            numbers.insert(numbers.end(), records.begin(), records.end());
        float* range = &childRanges[2 * (childAddresses.size() - 1)];
        range[0] = Int(gridNeeds ? childAddresses.back() : numbers.size() - child.instructions.size());
        range[1] = Int(gridNeeds ? childAddresses.back() : numbers.size());
        key = hashed(key, childKey);
        thickness = std::min(thickness, child.thinnestLeaf);
        minGradient = std::min(minGradient, child.minGradient);
        isEstimated |= child.hasEstimates;

        float mostWorkOfAll = 0.0f;
        for (const Leaf& leaf : child.leaves)
        {
            const ComplexPrimitive* complex = leaf.complex ? leaf.complex->primitive.get() : nullptr;
            hasColors |= complex && complex->hasColors;
            mostWorkOfAll += leaf.isDeformer() ? deformerOf(leaf)->mostWork : complex ? complex->work : 1.0f;
        }
        // A pruned list is seldom longer than the longest that is not pruned.
        const float kept = std::min(1.0f, float(maxUnprunedLeaves) / static_cast<float>(child.leaves.size()));
        work += kept * child.work;
        mostWork += kept * mostWorkOfAll;
    }
}

std::shared_ptr<const Deformer> Deformer::of(const Shape& shape, std::vector<Tape> children, const Placement& placement)
{
    const ShapeType& type = typeOf(shape);
    // A child that proves to be empty stands as a point.
    const osg::BoundingBoxd childBox =
        placement.boxes.children.valid() ? placement.boxes.children : osg::BoundingBoxd({}, {});
    const Warp::Plan plan = type.warp ? type.warp->plan(shape, childBox, placement.scale) : Warp::Plan();
    std::shared_ptr<Deformer> deformer;
    if (type.warp)
        deformer = std::make_shared<Warped>(*type.warp, plan, placement, children[0].minGradient);
    else if (type.role == Role::Displace)
        deformer = std::make_shared<Displaced>(static_cast<const Displace&>(shape), placement.scale);
    else if (type.role == Role::Thicken)
        deformer = std::make_shared<Thickened>(static_cast<const Thicken&>(shape), placement.scale);
    else if (type.role == Role::Sweep)
        deformer = std::make_shared<Swept>(static_cast<const Sweep&>(shape), children[0], childBox, placement.scale);
    else
        deformer = std::make_shared<Morphed>(static_cast<const Morph&>(shape));

    deformer->type = &type;
    const osg::BoundingBoxd& ownBox = placement.boxes.own.valid() ? placement.boxes.own : childBox;
    deformer->box = {ownBox._min * placement.scale, ownBox._max * placement.scale};
    deformer->boxIsovalue = infinity;
    if (const Tape& child = children[0]; type.role < Role::Morph && plan.mostCopies <= 2.0 && isOnePrimitive(child))
        deformer->featureSize = std::min(type.warp ? FLT_MAX : deformer->featureSize, 0.5f * child.thinnestLeaf);
    else
        deformer->featureSize = 0.0f;
    deformer->adopt(std::move(children), placement);
    deformer->minGradient *= static_cast<float>(plan.minGradient);
    deformer->work *= static_cast<float>(plan.usualCopies);
    deformer->mostWork *= static_cast<float>(plan.mostCopies);

    if (plan.usualCopies > 2 && (deformer->work > maxUsualWork || deformer->mostWork > maxWork))
        throw Error("too many copies overlap in a " + std::string(type.keyword) +
                    ". Space them wider, or give a Count of 1 along an axis on which the child is endless");
    return deformer;
}

}
