// The CPU's side of shaders/warped.glsl, displaced.glsl and morphed.glsl.

#include <osgSDF/field/Compound.h>

#include <osgSDF/field/Evaluate.h>
#include <osgSDF/field/Lanes.h>
#include <osgSDF/field/Records.h>
#include <osgSDF/tree/ShapeAccess.h>
#include <osgSDF/tree/Warp.h>

namespace osgSDF {
namespace {

using glsl::pointIn;
using glsl::setLane;
using glsl::vec3;
using Formulas = glsl::TableFormulas;

/** Past these, one value would take too long. */
constexpr double mostUsualWork = 20000;
constexpr double mostWorkEver = 2e6;

Lanes mix(const Lanes& a, const Lanes& b, float share)
{
    return eachLane([&](int i) { return a[i] + (b[i] - a[i]) * share; });
}

osg::Vec4f colorIn(const Tape& child, const osg::Vec3f& point)
{
    return spotAt(child, child.steps, point).color;
}

class Morphed : public Compound
{
public:
    explicit Morphed(const double* own) { numbers = {texelOf(own[0])}; }

    LaneSamples sample(const LanePoints& points) const override
    {
        const LaneSamples a = evaluate(children[0], children[0].steps, points);
        const LaneSamples b = evaluate(children[1], children[1].steps, points);
        const float share = numbers[0][0];
        return {{mix(a.gradient.x, b.gradient.x, share), mix(a.gradient.y, b.gradient.y, share),
                 mix(a.gradient.z, b.gradient.z, share)},
                mix(a.value, b.value, share)};
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        const LaneIntervals a = boundBalls(children[0], centers, radius);
        const LaneIntervals b = boundBalls(children[1], centers, radius);
        return {mix(a.low, b.low, numbers[0][0]), mix(a.high, b.high, numbers[0][0])};
    }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override
    {
        return colorIn(children[0], point) * (1.0f - numbers[0][0]) + colorIn(children[1], point) * numbers[0][0];
    }
};

class Displaced : public Compound
{
public:
    Displaced(const double* own, double scale)
    {
        // The octaves' amplitudes add up to the whole.
        const double first = own[0] * scale / (2.0 - std::exp2(1.0 - own[2]));
        _amplitude = static_cast<float>(own[0] * scale);
        _steepness = static_cast<float>(3.0 * first * own[2] / (own[1] * scale));
        numbers = {texelOf(first, 1.0 / (own[1] * scale), own[2], own[3]), texelOf(_steepness)};
        work = static_cast<float>(4.0 * own[2]);
    }

    LaneSamples sample(const LanePoints& points) const override
    {
        LaneSamples samples = evaluate(children[0], children[0].steps, points);
        for (int i = 0; i < laneCount; ++i)
        {
            const glsl::vec4 height = heightAt(pointIn(points, i));
            setLane(samples.gradient, i, pointIn(samples.gradient, i) - vec3(height.x, height.y, height.z));
            samples.value[i] -= height.w;
        }
        return samples;
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        LaneIntervals value = boundBalls(children[0], centers, radius);
        for (int i = 0; i < laneCount; ++i)
        {
            const float height = heightAt(pointIn(centers, i)).w;
            value.low[i] -= std::min(height + _steepness * radius[i], _amplitude);
            value.high[i] -= std::max(height - _steepness * radius[i], -_amplitude);
        }
        return value;
    }

    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override { return colorIn(children[0], point); }

private:
    glsl::vec4 heightAt(vec3 point) const { return Formulas(numbers).osgSDF_bumps(point, vec3(0.0f), 1.0f, 0).height; }

    float _amplitude;
    float _steepness;
};

/**
 * Copies that are farther than the margin are left out. To keep the field continuous, it is capped at the least that
 * they can have. The GPU needs no margin unless all values matter, since it only looks for the surface.
 */
class Warped : public Compound
{
public:
    Warped(const Warp& warp, const Warp::Plan& plan, const Setting& setting, float childSlope)
        : _warp(warp), _margin(texelOf(plan.margin)[0]), _level(static_cast<float>(setting.level * setting.scale)),
          _capSlope(childSlope), _grows(!setting.isMorphed)
    {
        numbers = {setting.isMorphed ? texelOf(_margin, _level + _capSlope * _margin, _margin / 2)
                                     : texelOf(0.0, infinity, _margin / 2)};
        numbers.insert(numbers.end(), plan.numbers.begin(), plan.numbers.end());
    }

    LaneSamples sample(const LanePoints& points) const override
    {
        LaneSamples least;
        for (int i = 0; i < laneCount; ++i)
        {
            const glsl::vec4 cap = capAt(pointIn(points, i));
            setLane(least.gradient, i, {cap.x, cap.y, cap.z});
            least.value[i] = cap.w;
        }
        Formulas formulas(numbers);
        forEachCopy(points, [&](const LanePoints& inner, const Copy& copy) {
            const LaneSamples child = evaluate(children[0], children[0].steps, inner);
            for (int i = 0; i < laneCount; ++i)
            {
                if (!copy.isLive[i] || !(child.value[i] < least.value[i]))
                    continue;
                least.value[i] = child.value[i];
                setLane(least.gradient, i, formulas.osgSDF_pullBack(copy.warped[i], pointIn(child.gradient, i)));
            }
        });
        return least;
    }

    LaneIntervals bound(const LanePoints& centers, const Lanes& radius) const override
    {
        Formulas formulas(numbers);
        LaneIntervals least;
        Lanes stretched;
        for (int i = 0; i < laneCount; ++i)
        {
            const float cap = capAt(pointIn(centers, i)).w;
            least.low[i] = cap - radius[i];
            least.high[i] = cap + radius[i];
            stretched[i] = radius[i] * (formulas.*_warp.bounds.pointer)(pointIn(centers, i), radius[i], 1).x;
        }
        forEachCopy(centers, [&](const LanePoints& inner, const Copy& copy) {
            const LaneIntervals child = boundBalls(children[0], inner, stretched);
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
        std::optional<Spot> nearest;
        forEachCopy(allLanes(point), [&](const LanePoints& inner, const Copy&) {
            const Spot spot = spotAt(children[0], children[0].steps, laneOf(inner, 0));
            nearest = nearest && nearest->value < spot.value ? nearest : spot;
        });
        return nearest ? std::optional(nearest->color) : std::nullopt;
    }

private:
    /** One copy for each lane that has any left. */
    struct Copy
    {
        std::array<Formulas::osgSDF_Warped, laneCount> warped;
        std::array<bool, laneCount> isLive;
    };

    template <class Visit>
    void forEachCopy(const LanePoints& points, Visit visit) const
    {
        Formulas formulas(numbers);
        std::array<Formulas::osgSDF_Copies, laneCount> copies;
        std::array<vec3, laneCount> index{};
        for (int i = 0; i < laneCount; ++i)
            copies[i] = (formulas.*_warp.copies.pointer)(pointIn(points, i), vec3(0.0f), _margin, 1);
        for (Copy copy;;)
        {
            LanePoints inner;
            for (int i = 0; i < laneCount; ++i)
            {
                copy.isLive[i] = index[i].z < copies[i].count.z;
                const vec3 which = copy.isLive[i] ? copies[i].first + index[i] : vec3(0.0f);
                copy.warped[i] = (formulas.*_warp.map.pointer)(pointIn(points, i), which, 1);
                setLane(inner, i, copy.warped[i].point);
                index[i] = formulas.osgSDF_nextCopy(index[i], copies[i].count);
            }
            if (std::find(copy.isLive.begin(), copy.isLive.end(), true) == copy.isLive.end())
                return;
            visit(inner, copy);
        }
    }

    glsl::vec4 capAt(vec3 p) const
    {
        const auto past = [&](float x, int axis) {
            return static_cast<float>(x - std::clamp<double>(x, box._min[axis], box._max[axis]));
        };
        const glsl::vec4 outside = glsl::Formulas().osgSDF_sphere({past(p.x, 0), past(p.y, 1), past(p.z, 2)}, 0.0f);
        if (_grows && outside.w > _margin)
            return {vec3(outside.x, outside.y, outside.z) * _capSlope, _level + _capSlope * outside.w};
        return {vec3(0.0f), _level + _capSlope * _margin};
    }

    const Warp& _warp;
    float _margin;
    float _level;
    float _capSlope;
    bool _grows;
};

void adopt(Compound& compound, std::vector<Tape> children, const Warp::Plan& plan)
{
    const auto addToKey = [&](std::size_t value) {
        compound.key = (compound.key + 2 * value) * 0x9e3779b97f4a7c15u | 1;
    };
    compound.mostWork = compound.work;
    for (const Tape& child : children)
    {
        compound.childAddresses.push_back(static_cast<std::uint32_t>(compound.numbers.size()));
        const std::vector<Texel> records = straightNumbers(child);
        compound.numbers.insert(compound.numbers.end(), records.begin(), records.end());
        compound.thickness = std::min(compound.thickness, child.thinnestLeaf);
        compound.leastSlope = std::min(compound.leastSlope, child.leastSlope);
        compound.isEstimated |= child.hasEstimates;
        compound.work += child.work;
        for (const Step& step : child.steps)
            addToKey(step.flags + (step.leaf == none ? 64 : 0));
        for (const Leaf& leaf : child.leaves)
        {
            const Body* body = leaf.use ? leaf.use->body.get() : nullptr;
            addToKey(reinterpret_cast<std::size_t>(leaf.declaration) + (leaf.isNegated ? 1 : 0));
            addToKey(leaf.frame + (body && body->key != 0 ? body->key : reinterpret_cast<std::size_t>(body)));
            const Compound* inner = compoundOf(leaf);
            compound.leafCount += inner ? inner->leafCount : 1;
            compound.mostWork += inner ? inner->mostWork : leaf.use ? leaf.use->body->work : 1.0f;
        }
    }
    compound.children = std::move(children);
    compound.leastSlope *= static_cast<float>(plan.leastSlope);
    compound.work *= static_cast<float>(plan.usualCopies);
    compound.mostWork *= static_cast<float>(plan.mostCopies);
}

}

std::shared_ptr<const Compound> Compound::of(const Shape& shape, std::vector<Tape> children, const Setting& setting)
{
    const Declaration& declaration = ShapeAccess::declaration(shape);
    const double* own = ShapeAccess::ownValues(shape);
    // A child that proves to be empty stands as a point.
    const osg::BoundingBoxd childBox = setting.childBox.valid() ? setting.childBox : osg::BoundingBoxd({}, {});
    const Warp::Plan plan = declaration.warp ? declaration.warp->plan(own, childBox, setting.scale) : Warp::Plan();
    std::shared_ptr<Compound> compound;
    if (declaration.warp)
        compound = std::make_shared<Warped>(*declaration.warp, plan, setting, children[0].leastSlope);
    else if (declaration.role == Role::Displace)
        compound = std::make_shared<Displaced>(own, setting.scale);
    else
        compound = std::make_shared<Morphed>(own);

    compound->declaration = &declaration;
    const osg::BoundingBoxd& ownBox = setting.ownBox.valid() ? setting.ownBox : childBox;
    compound->box = {ownBox._min * setting.scale, ownBox._max * setting.scale};
    compound->boxLevel = infinity;
    adopt(*compound, std::move(children), plan);

    const std::string name(declaration.keyword);
    if (compound->leafCount > mostLeaves)
        throw ShapeProblem("a " + name + " holds at most " + std::to_string(mostLeaves) + " primitives");
    if (plan.usualCopies > 2 && (compound->work > mostUsualWork || compound->mostWork > mostWorkEver))
        throw ShapeProblem("too many copies overlap in a " + name +
                           ". Space them wider, or give a Count of 1 along an axis on which the child is endless");
    return compound;
}

}
