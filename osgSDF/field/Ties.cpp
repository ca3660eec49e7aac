#include <osgSDF/field/Ties.h>

#include <osgSDF/field/Lanes.h>

#include <algorithm>

namespace osgSDF {
namespace {

bool takesNearerLeaf(const Tape& tape, const Step& step)
{
    if (step.leaf == none || step.has(Step::starts) || step.has(Step::isSwapped) || step.blend != 0.0f)
        return false;
    const Leaf& leaf = tape.leaves[step.leaf];
    return leaf.isNegated == step.has(Step::intersects) && leaf.frame == none && leaf.isConvex();
}

}

OSGSDF_VECTORISED void dropTies(const Tape& tape, const Cell& cell, float margin, Steps& steps)
{
    const Cell padded{cell.center, cell.halfSize + osg::Vec3f(margin, margin, margin)};
    auto kept = steps.begin();
    for (auto run = steps.begin(); run != steps.end();)
    {
        const auto end = std::find_if(run, steps.end(), [&](const Step& step) {
            return step.flags != run->flags || !takesNearerLeaf(tape, step);
        });
        if (end == run)
        {
            *kept++ = *run++;
            continue;
        }

        std::uint32_t best = none;
        Lanes bestCorners = {};
        for (auto step = run; step != end; ++step)
        {
            const Lanes corners = valuesAtCorners(tape.leaves[step->leaf], padded.center, padded.halfSize.x());
            if (best != none && mean(corners) >= mean(bestCorners))
                continue;
            best = step->leaf;
            bestCorners = corners;
        }
        // The best is convex and the other's tangent is a plane, so the corners decide for the whole cell.
        for (; run != end; ++run)
        {
            const Leaf& leaf = tape.leaves[run->leaf];
            const Lanes tangent = tangentAtCorners(leaf, padded.center, padded.halfSize.x());
            const float lead = highest(eachLane([&](int i) { return bestCorners[i] - tangent[i]; }));
            if (run->leaf == best || lead > 0.5f * tape.noise || leaf.color != tape.leaves[best].color ||
                leaf.finish != tape.leaves[best].finish)
                *kept++ = *run;
        }
    }
    steps.erase(kept, steps.end());
}

}
