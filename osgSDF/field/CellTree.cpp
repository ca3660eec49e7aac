#include <osgSDF/field/CellTree.h>

#include <osgSDF/field/CellBlock.h>
#include <osgSDF/field/CellPlane.h>
#include <osgSDF/field/Parallel.h>
#include <osgSDF/field/Ties.h>

#include <atomic>
#include <cstring>

namespace osgSDF {
namespace {

/** By level. Fewer rays meet a smaller cell, so it may keep more steps; but only so many, for a view from close by. */
constexpr std::array<float, CellTree::maxLevel> listFactors{0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.65f, 1,
                                                            1.6f, 2.6f, 4,    4,    4,    4,     4};

struct Octant
{
    Cell cell;
    CellTree::CellBits kind;
    Steps steps;
    /** How many divisions in a row have hardly shortened the steps. */
    int stalls = 0;
    CellPlane plane = {};
};
using Octants = std::array<Octant, laneCount>;

/** What the workers of one build have in common. */
struct Build
{
    const Tape& tape;
    const CellTree::Settings settings;
    Pool<Word>& pool;
    const std::atomic<bool>* isCancelled;
    /** For each leaf, its part of a step's words. */
    std::vector<Word> leafWords = {};
    std::atomic<bool> isTooLarge = false;
    std::atomic<bool> hasTooManySteps = false;

    bool isOver() const { return isTooLarge || hasTooManySteps || (isCancelled && *isCancelled); }

    Word encode(const Step& step) const
    {
        std::uint32_t blend = 0;
        std::memcpy(&blend, &step.blend, sizeof blend);
        const Word leaf = step.leaf == none ? Word{CellTree::pops, 0} : leafWords[step.leaf];
        return {(step.flags & ~Step::isChamfer) | leaf.first, (step.flags & Step::isChamfer) | blend | leaf.second};
    }
};

class Worker
{
public:
    explicit Worker(Build& build) : _build(build), _pruner(build.tape, build.settings.colors) {}

    /** Always makes a block, and hands its cells to `helpers`, if there are any. */
    Word divideRoot(const Word& old, std::vector<Worker>& helpers)
    {
        const Octant root{{{}, {1, 1, 1}}, CellTree::crossed, _build.tape.steps};
        split(root, _scratch[0].outer);
        return makeBlock(0, 0, old, helpers.empty() ? nullptr : &helpers);
    }

    std::uint32_t longestList() const { return _longestList; }

private:
    struct Scratch
    {
        Octants outer;
        std::array<Octants, laneCount> inner;
        CellBlockWriter writer;
    };

    std::uint64_t hashOf(const Steps& steps) const
    {
        std::uint64_t hash = 0;
        for (const Step& step : steps)
        {
            const Word word = _build.encode(step);
            hash = (hash ^ (std::uint64_t(word.second) << 32 | word.first)) * 0x9e3779b97f4a7c15u + 1;
            hash ^= hash >> 29;
        }
        return hash;
    }

    bool needsSteps(CellTree::CellBits kind) const
    {
        return kind == CellTree::crossed ||
               (kind == CellTree::solid && _build.settings.colors == Pruner::Colors::Throughout);
    }

    void split(const Octant& parent, Octants& octants)
    {
        const LaneIntervals value = _pruner.split(parent.steps, parent.cell);
        for (int i = 0; i < laneCount; ++i)
        {
            Octant& octant = octants[i];
            octant.cell = parent.cell.octant(i);
            octant.kind = value.low[i] > _pruner.margin()     ? CellTree::empty
                          : value.high[i] < -_pruner.margin() ? CellTree::solid
                                                              : CellTree::crossed;
            if (needsSteps(octant.kind))
                _pruner.stepsOf(i, octant.steps);
            else
                octant.steps.assign(octant.kind == CellTree::solid ? 1 : 0, parent.steps.front());
            // This costs as much as two splits, so it waits until a long list has stopped shrinking by itself.
            if (octant.steps.size() > 16 && 3 * octant.steps.size() > 2 * parent.steps.size() &&
                parent.cell.halfSize.x() < 1.0f)
                dropTies(_build.tape, octant.cell, _pruner.margin(), octant.steps);
            octant.stalls = 5 * octant.steps.size() > 4 * parent.steps.size() ? parent.stalls + 1 : 0;
        }
    }

    bool shouldDivide(const Octant& parent, int level) const
    {
        if (level >= CellTree::maxLevel || _build.isOver() ||
            static_cast<float>(parent.steps.size()) <=
                std::min(_build.settings.goodList * listFactors[level],
                         static_cast<float>(_build.settings.limits.stepsPerCell)))
            return false;
        // In a cell that is not much smaller than its parts, the saving may come only some levels further down.
        const float size = 4.0f * parent.cell.halfSize.x();
        const auto isSmall = [&](const Step& step) {
            if (step.leaf == none || step.blend >= size)
                return false;
            const Arguments& lengths = _build.tape.leaves[step.leaf].arguments;
            return *std::max_element(lengths.begin(), lengths.end()) < size;
        };
        const std::size_t length = parent.steps.size();
        return parent.stalls < (length > 64 ? 4 : 2) || length > _build.settings.limits.stepsPerCell ||
               std::any_of(parent.steps.begin(), parent.steps.end(), isSmall);
    }

    /** Splits the cell. Returns false, and gives the cell their kind, if all of its octants are empty or all solid. */
    bool divides(Octant& parent, Octants& octants)
    {
        split(parent, octants);
        const Octant& first = octants.front();
        if (needsSteps(first.kind) ||
            std::any_of(octants.begin(), octants.end(), [&](const Octant& o) { return o.kind != first.kind; }))
            return true;
        parent.kind = first.kind;
        parent.steps = first.steps;
        return false;
    }

    /** For a cell that is left whole. */
    void finish(Octant& octant) const
    {
        const std::optional<CellPlane> plane = octant.kind == CellTree::crossed
                                                   ? planeOf(_build.tape, octant.steps, octant.cell, _pruner.margin())
                                                   : CellPlane();
        octant.plane = plane.value_or(CellPlane());
        octant.kind = plane ? octant.kind : CellTree::empty;
    }

    /** A block for the cell, new or reused; or a word of another kind if the cell is better left whole. */
    Word blockFor(Octant& parent, int level, const Word& old)
    {
        if (!shouldDivide(parent, level))
            return {};
        const std::uint64_t hash = hashOf(parent.steps);
        if (hasHash(_build.pool, old, ownHash, hash))
            return old;
        if (!divides(parent, _scratch[level / 2].outer))
            return {};
        const Word block = makeBlock(hash, level, old, nullptr);
        if (kindOf(block) != CellTree::divided)
            parent.kind = CellTree::empty;
        return block;
    }

    /** A cell of a block that is being made. It has no octant if its word says all. */
    struct Pending
    {
        Word word;
        Octant* octant;
    };
    using PendingCells = std::array<Pending, CellTree::cellsPerBlock>;

    /** The cell has been split into this level's `outer`. Returns an empty cell if no block is needed. */
    Word makeBlock(std::uint64_t hash, int level, const Word& old, std::vector<Worker>* helpers)
    {
        Scratch& scratch = _scratch[level / 2];
        const auto oldCell = [&](std::uint32_t i) {
            return kindOf(old) == CellTree::divided ? _build.pool[addressOf(old) + i] : Word{};
        };
        const auto forEach = [&](std::size_t count, auto work) {
            if (helpers)
                forEachInParallel(
                    count, [&](std::size_t i, std::size_t helper) { work((*helpers)[helper], static_cast<int>(i)); });
            else
                for (std::size_t i = 0; i < count; ++i)
                    work(*this, static_cast<int>(i));
        };

        BlockHashes hashes{};
        hashes[ownHash] = hash;
        PendingCells cells;
        forEach(laneCount, [&](Worker& worker, int outer) {
            Octant& half = scratch.outer[outer];
            hashes[outer] = hashOf(half.steps) + half.kind;
            const bool isKept = hasHash(_build.pool, old, outer, hashes[outer]);
            const bool isDivided =
                !isKept && shouldDivide(half, level + 1) && worker.divides(half, scratch.inner[outer]);
            if (!isKept && !isDivided)
                finish(half);
            for (int inner = 0; inner < laneCount; ++inner)
            {
                const std::uint32_t i = cellIndex(outer, inner);
                cells[i] = isKept      ? Pending{oldCell(i), nullptr}
                           : isDivided ? Pending{{}, &scratch.inner[outer][inner]}
                                       : Pending{{CellTree::isWide, 0}, &half};
            }
        });
        forEach(cells.size(), [&](Worker& worker, int i) {
            Pending& cell = cells[i];
            if (!cell.octant || cell.word.first == CellTree::isWide)
                return;
            cell.word = worker.blockFor(*cell.octant, level + 2, oldCell(i));
            if (kindOf(cell.word) == CellTree::divided)
                cell.octant = nullptr;
            else
                finish(*cell.octant);
        });
        const auto isEmpty = [](const Pending& cell) {
            return (cell.octant ? cell.octant->kind : kindOf(cell.word)) == CellTree::empty;
        };
        return level > 0 && std::all_of(cells.begin(), cells.end(), isEmpty) ? Word{}
                                                                             : store(cells, hashes, scratch.writer);
    }

    Word store(const PendingCells& cells, const BlockHashes& hashes, CellBlockWriter& writer)
    {
        writer.begin(hashes);
        for (const auto& [word, octant] : cells)
        {
            if (!octant || octant->kind == CellTree::empty)
            {
                writer.addCopy(_build.pool, word);
                continue;
            }
            const Steps& steps = octant->steps;
            const auto length = static_cast<std::uint32_t>(steps.size());
            if (length > _build.settings.limits.stepsPerCell)
            {
                _build.hasTooManySteps = true;
                return {};
            }
            _longestList = std::max(_longestList, length);
            writer.addList({word.first | octant->kind, octant->plane.packed() | length},
                           [&](std::uint32_t i) { return _build.encode(steps[i]); });
        }
        const std::optional<Word> block = writer.store(_build.pool, _build.settings.limits.words);
        if (!block)
            _build.isTooLarge = true;
        return block.value_or(Word{});
    }

    Build& _build;
    Pruner _pruner;
    std::uint32_t _longestList = 0;
    std::array<Scratch, CellTree::maxLevel / 2> _scratch;
};

void describeLeaves(Build& build, const LeafStore& store)
{
    build.leafWords.reserve(build.tape.leaves.size());
    for (std::size_t i = 0; i < build.tape.leaves.size(); ++i)
    {
        const Leaf& leaf = build.tape.leaves[i];
        const std::uint32_t bits = (leaf.isNegated ? CellTree::isNegated : 0u) |
                                   (leaf.isUpright ? CellTree::isUpright : 0u) |
                                   (leaf.frame != none ? CellTree::isFramed : 0u);
        build.leafWords.push_back({store.leafSlots[i] << CellTree::slotShift | bits, kindOf(leaf)});
    }
}

void compact(CellTree& tree)
{
    const auto pool = std::make_shared<Pool<Word>>();
    tree.root = addressOf(copyBlock(*tree.pool, blockAt(tree.root), *pool));
    tree.pool = pool;
    tree.size = tree.compactSize = pool->size();
}

void addOuterSteps(CellTree& tree, const Build& build, const Steps& steps)
{
    std::vector<Word> words(steps.size());
    std::transform(steps.begin(), steps.end(), words.begin(), [&](const Step& step) { return build.encode(step); });
    tree.outerSteps[0] = tree.pool->reserve(words.size());
    tree.pool->write(tree.outerSteps[0], words);
    tree.outerSteps[1] = tree.size = tree.pool->size();
    tree.longestList = std::max(tree.longestList, static_cast<std::uint32_t>(words.size()));
}

CellTree refused(const std::string& reason)
{
    CellTree tree;
    tree.refusal = reason;
    return tree;
}

}

CellTree buildCellTree(const Tape& tape, LeafStore leaves, CellTree::Settings settings, const CellTree* previous,
                       const std::atomic<bool>* isCancelled)
{
    if (!leaves.pool)
        return refused("its primitives and Mirrors need more memory than one node may have");
    const bool hasEndlessLeaf =
        std::any_of(tape.leaves.begin(), tape.leaves.end(), [](const Leaf& leaf) { return leaf.isEndless; });
    const Steps outer = hasEndlessLeaf ? tape.endlessSteps() : Steps();
    if (outer.size() > settings.limits.stepsPerCell)
        return refused("more than " + std::to_string(settings.limits.stepsPerCell) + " of its parts are endless");

    for (;; previous = nullptr)
    {
        const auto pool = previous ? previous->pool : std::make_shared<Pool<Word>>();
        Build build{tape, settings, *pool, isCancelled};
        describeLeaves(build, leaves);
        // After a small edit, starting threads would take longer than the work that they could share.
        const bool isSmallEdit = previous && leaves.size - previous->leaves.size <= 16 * texelsPerLeaf;
        std::vector<Worker> helpers(isSmallEdit ? 0 : workerCount(), Worker(build));
        Worker worker(build);
        const Word root = worker.divideRoot(previous ? blockAt(previous->root) : Word{}, helpers);

        if (!build.isTooLarge && build.hasTooManySteps)
            return refused(
                "more than " + std::to_string(settings.limits.stepsPerCell) +
                " of its parts meet in one place, which is too slow to draw. Use a smaller Blend or fewer parts");
        if (!build.isTooLarge)
        {
            std::uint32_t longestList = std::max(worker.longestList(), previous ? previous->longestList : 0);
            for (const Worker& helper : helpers)
                longestList = std::max(longestList, helper.longestList());
            CellTree tree{std::move(leaves),
                          pool,
                          pool->size(),
                          addressOf(root),
                          previous ? previous->compactSize : pool->size(),
                          longestList,
                          settings,
                          {}};
            if (tree.size > tree.compactSize + tree.compactSize / 2 + (1u << 18))
                compact(tree);
            addOuterSteps(tree, build, outer);
            return tree;
        }
        if (previous)
            continue;
        if (settings.goodList >= static_cast<float>(settings.limits.stepsPerCell))
            return refused("its grid needs more memory than one node may have");
        settings.goodList *= 3.0f;
    }
}

}
