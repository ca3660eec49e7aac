#include <osgSDF/field/Evaluate.h>

#include <osgSDF/field/Lanes.h>

namespace osgSDF {
namespace {

LaneSamples sampleThroughFrames(const Tape& tape, const Leaf& leaf, LanePoints points)
{
    const std::vector<const Frame*> path = tape.pathTo(leaf.frame);
    std::vector<LanePoints> entered;
    for (const Frame* frame : path)
    {
        entered.push_back(enter(*frame, points));
        points = reflect(*frame, entered.back(), entered.back());
    }
    LaneSamples samples = sampleLeaf(leaf, points);
    for (std::size_t level = path.size(); level-- > 0;)
        samples.gradient = pullBack(path[level]->rows, reflect(*path[level], entered[level], samples.gradient));
    return samples;
}

LaneSamples negated(const LaneSamples& samples)
{
    const auto minus = [](const Lanes& lanes) { return eachLane([&](int i) { return -lanes[i]; }); };
    return {{minus(samples.gradient.x), minus(samples.gradient.y), minus(samples.gradient.z)}, minus(samples.value)};
}

LaneSamples foldSamples(const Step& step, const LaneSamples& left, const LaneSamples& right)
{
    const LaneFold folded = fold(step, left.value, right.value);
    const auto mix = [&](const Lanes& a, const Lanes& b) {
        return eachLane([&](int i) { return a[i] + (b[i] - a[i]) * folded.rightShare[i]; });
    };
    return {{mix(left.gradient.x, right.gradient.x), mix(left.gradient.y, right.gradient.y),
             mix(left.gradient.z, right.gradient.z)},
            folded.value};
}

}

OSGSDF_VECTORISED LaneSamples evaluate(const Tape& tape, const Steps& steps, const LanePoints& points)
{
    std::array<LaneSamples, maxStackDepth + 1> stack;
    std::size_t depth = 0;
    for (const Step& step : steps)
    {
        if (step.leaf != none)
        {
            const Leaf& leaf = tape.leaves[step.leaf];
            const LaneSamples samples =
                leaf.frame == none ? sampleLeaf(leaf, points) : sampleThroughFrames(tape, leaf, points);
            stack[depth++] = leaf.isNegated ? negated(samples) : samples;
        }
        if (!step.has(Step::starts))
        {
            --depth;
            stack[depth - 1] = foldSamples(step, stack[depth - 1], stack[depth]);
        }
    }
    return stack[0];
}

LaneIntervals boundBalls(const Tape& tape, const LanePoints& centers, const Lanes& radius)
{
    std::array<LaneIntervals, maxStackDepth + 1> stack;
    std::size_t depth = 0;
    for (const Step& step : tape.steps)
    {
        if (step.leaf != none)
        {
            const Leaf& leaf = tape.leaves[step.leaf];
            LanePoints points = centers;
            for (const Frame* frame : tape.pathTo(leaf.frame))
                points = reflect(*frame, enter(*frame, points), enter(*frame, points));
            const auto aroundValue = [&] {
                const Lanes value = sampleLeaf(leaf, points).value;
                return LaneIntervals{eachLane([&](int i) { return value[i] - radius[i]; }),
                                     eachLane([&](int i) { return value[i] + radius[i]; })};
            };
            const LaneIntervals values = leaf.use ? boundBody(leaf, points, radius) : aroundValue();
            stack[depth++] = leaf.isNegated ? negated(values) : values;
        }
        if (!step.has(Step::starts))
        {
            const LaneIntervals& right = stack[--depth];
            LaneIntervals& left = stack[depth - 1];
            left = {fold(step, left.low, right.low).value, fold(step, left.high, right.high).value};
        }
    }
    return stack[0];
}

}
