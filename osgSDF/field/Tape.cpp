#include <osgSDF/field/Tape.h>

#include <algorithm>

namespace osgSDF {

std::vector<const Frame*> Tape::pathTo(std::uint32_t frame) const
{
    std::vector<const Frame*> path;
    for (; frame != none; frame = frames[frame].parent)
        path.insert(path.begin(), &frames[frame]);
    return path;
}

bool Tape::fitsFloats() const
{
    const auto fits = [](float value) { return std::abs(value) < 1e18f; };
    const auto leafFits = [&](const Leaf& leaf) {
        return fits(leaf.center.length()) && std::all_of(leaf.arguments.begin(), leaf.arguments.end(), fits) &&
               fits((leaf.rows[0] + leaf.rows[1] + leaf.rows[2]).length());
    };
    return std::all_of(leaves.begin(), leaves.end(), leafFits) &&
           std::all_of(
               frames.begin(), frames.end(),
               [&](const Frame& frame) { return fits((frame.rows[0] + frame.rows[1] + frame.rows[2]).length()); }) &&
           std::all_of(steps.begin(), steps.end(), [&](const Step& step) { return fits(step.blend); });
}

Steps Tape::stepsOf(std::size_t solid) const
{
    return {steps.data() + startOf(solid), steps.data() + startOf(solid + 1)};
}

Steps Tape::endlessSteps(std::size_t solid) const
{
    struct Operand
    {
        /** Where its steps begin. One that has none is infinite, with this sign. */
        std::size_t start;
        int sign;
    };
    Steps kept;
    std::vector<Operand> stack;
    for (const Step& step : stepsOf(solid))
    {
        if (step.leaf != none)
        {
            const Leaf& leaf = leaves[step.leaf];
            stack.push_back({kept.size(), leaf.isEndless ? 0 : leaf.isNegated ? -1 : 1});
            if (leaf.isEndless)
                kept.push_back({step.leaf, Step::starts, 0.0f});
        }
        if (step.has(Step::starts))
            continue;
        const Operand right = stack.back();
        stack.pop_back();
        Operand& left = stack.back();
        const int winning = step.has(Step::intersects) ? 1 : -1;
        if (left.sign == winning || right.sign == winning)
        {
            kept.resize(left.start);
            left.sign = winning;
        }
        else if (left.sign == 0 && right.sign == 0)
        {
            appendFold(kept, step.flags, step.blend);
        }
        else
        {
            left.sign = left.sign == right.sign ? left.sign : 0;
        }
    }
    return kept;
}

}
