#pragma once

#include <osgSDF/field/CellTree.h>

namespace osgSDF {

/** Divides unit space into the grids of one CellTree. Its workers have all of this in common. */
struct GridBuild
{
    GridBuild(const Tape& whole, const LeafStore& store, const CellTree::Settings& chosen, Pool<Word>& words,
              const std::atomic<bool>* cancelled);

    /** Returns the address of the top block's cells. Takes over those blocks below `old` that still hold. */
    std::uint32_t addGrid(const Steps& steps, float reach, const Word& old, bool usesAllCores);

    Word encode(const Step& step) const;
    bool isOver() const { return isTooLarge || hasTooManySteps || (isCancelled && *isCancelled); }

    const Tape& tape;
    const CellTree::Settings settings;
    Pool<Word>& pool;
    const std::atomic<bool>* isCancelled;
    /** For each leaf, its part of a step's words. */
    std::vector<Word> leafWords;
    std::uint32_t longestList = 0;
    std::atomic<bool> isTooLarge = false;
    std::atomic<bool> hasTooManySteps = false;
};

}
