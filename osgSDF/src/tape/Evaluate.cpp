#include <osgSDF/src/tape/Evaluate.h>

#include <osgSDF/src/model/Limits.h>
#include <osgSDF/src/tape/Interpret.h>
#include <osgSDF/src/tape/Leaves.h>

namespace osgSDF {
namespace {

/** Takes points from unit space through every Mirror down to `frame`. */
LanePoints inFrame(const Tape& tape, std::uint32_t frame, const LanePoints& points)
{
    if (frame == none)
        return points;
    const LanePoints entered = intoFrame(tape.frames[frame], inFrame(tape, tape.frames[frame].parent, points));
    return reflect(tape.frames[frame], entered, entered);
}

struct SampleDomain
{
    const Tape& tape;
    const LanePoints& points;

    LaneSamples leaf(const Leaf& leaf) const
    {
        const LaneSamples own = leaf.frame == none ? sampleLeaf(leaf, points) : sampleThroughFrames(leaf, points);
        return leaf.isNegated ? LaneSamples{scaled(own.gradient, -1.0f), scaled(own.value, -1.0f)} : own;
    }

    static LaneSamples combine(const Instruction& instruction, const LaneSamples& left, const LaneSamples& right)
    {
        const LaneBlend blend = combineValues(instruction, left.value, right.value);
        return {mix(left.gradient, right.gradient, blend.rightWeight), blend.value};
    }

    /** As inFrame(), but remembers each reflection, to take the gradient back to unit space. */
    LaneSamples sampleThroughFrames(const Leaf& leaf, LanePoints inner) const
    {
        std::array<const Frame*, maxNestedMirrors> path;
        std::array<LanePoints, maxNestedMirrors> entered;
        std::size_t depth = 0;
        for (std::uint32_t frame = leaf.frame; frame != none; frame = tape.frames[frame].parent)
            path[depth++] = &tape.frames[frame];
        for (std::size_t i = depth; i-- > 0;)
        {
            entered[i] = intoFrame(*path[i], inner);
            inner = reflect(*path[i], entered[i], entered[i]);
        }
        LaneSamples samples = sampleLeaf(leaf, inner);
        for (std::size_t i = 0; i < depth; ++i)
            samples.gradient = pullBack(path[i]->rows, reflect(*path[i], entered[i], samples.gradient));
        return samples;
    }
};

struct IntervalDomain
{
    const Tape& tape;
    const LanePoints& centers;
    const Lanes& radius;

    LaneIntervals leaf(const Leaf& leaf) const
    {
        const LanePoints points = inFrame(tape, leaf.frame, centers);
        const LaneIntervals range =
            leaf.complex ? boundComplex(leaf, points, radius) : lipschitzRange(sampleLeaf(leaf, points).value, radius);
        return leaf.isNegated ? negated(range) : range;
    }

    static constexpr auto combine = combineIntervals;
};

struct SurfaceDomain
{
    const Tape& tape;
    osg::Vec3f point;

    SurfaceSample leaf(const Leaf& leaf) const
    {
        const LanePoints points = inFrame(tape, leaf.frame, allLanes(point));
        const float value = sampleLeaf(leaf, points).value[0];
        osg::Vec4f color = leaf.color;
        if (const ComplexLeaf* complex = leaf.complex;
            complex && !(complex->primitive->code.yieldsColor && color.a() > 0.0f))
            if (const auto own = complex->primitive->colorAt(laneOf(intoLeaf(leaf, points), 0) / complex->scale))
                color = complex->primitive->code.isColorLayer ? *own + color * (1.0f - own->a()) : *own;
        return {leaf.isNegated ? -value : value, leaf.index, color, color, leaf.material, leaf.material};
    }

    SurfaceSample combine(const Instruction& instruction, SurfaceSample a, SurfaceSample b) const
    {
        if (instruction.has(Instruction::isSwapped))
            std::swap(a, b);
        // A Correction follows the leaves of its node, unless they have been pruned.
        if (const Leaf& later = tape.leaves[b.leaf]; a.leaf < b.leaf && b.leaf - a.leaf <= later.correctedLeaves)
            b = {b.value, a.leaf, a.color, a.uncutColor, a.material, a.uncutMaterial};
        else if (instruction.has(Instruction::cuts))
        {
            b.material = b.material < 0 ? a.uncutMaterial : b.material;
            b.uncutMaterial = a.uncutMaterial;
            b.color += a.uncutColor * (1.0f - b.color.a());
            b.uncutColor = a.uncutColor;
        }
        const LaneBlend blend = combineValues(instruction, allLanes(a.value), allLanes(b.value));
        const float weight = blend.rightWeight[0];
        const SurfaceSample& heavier = weight > 0.5f ? b : a;
        return {blend.value[0],
                heavier.leaf,
                a.color + (b.color - a.color) * weight,
                a.uncutColor + (b.uncutColor - a.uncutColor) * weight,
                heavier.material,
                heavier.uncutMaterial};
    }
};

}

OSGSDF_VECTORISED LaneSamples evaluate(const Tape& tape, const Instructions& instructions, const LanePoints& points)
{
    return interpret(tape, instructions, SampleDomain{tape, points});
}

LaneIntervals evaluateIntervals(const Tape& tape, const Instructions& instructions, const LanePoints& centers,
                                const Lanes& radius)
{
    return interpret(tape, instructions, IntervalDomain{tape, centers, radius});
}

SurfaceSample surfaceAt(const Tape& tape, const Instructions& instructions, const osg::Vec3f& point)
{
    return interpret(tape, instructions, SurfaceDomain{tape, point});
}

}
