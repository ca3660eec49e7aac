#include <osgSDF/field/CellTree.h>

#include <osgSDF/field/CellPlane.h>
#include <osgSDF/field/Parallel.h>

#include <atomic>
#include <cstring>

namespace osgSDF {
namespace {

using Words = std::vector<Word>;
constexpr std::uint32_t firstList = CellTree::headWords + CellTree::cellsPerBlock;

/** By level. Fewer rays meet a smaller cell, so it may keep more steps; but only so many, for a view from close by. */
constexpr std::array<float, CellTree::maxLevel> listFactors{0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.65f, 1,
                                                            1.6f, 2.6f, 4,    4,    4,    4,     4};

std::uint32_t kindOf(const Word& cell)
{
    return cell.first & CellTree::kindMask;
}

std::uint32_t addressOf(const Word& cell)
{
    return cell.first >> CellTree::addressShift;
}

Word blockAt(std::uint32_t address)
{
    return {address << CellTree::addressShift | CellTree::divided, 0};
}

/** The cell of a block that is octant `inner` of its octant `outer`. X runs fastest. */
std::uint32_t cellIndex(int outer, int inner)
{
    const auto along = [&](int axis) { return ((outer >> axis & 1) * 2 + (inner >> axis & 1)) << (2 * axis); };
    return static_cast<std::uint32_t>(along(0) | along(1) | along(2));
}

/** Moves the addresses of a block's lists. */
void relocate(Words& block, std::uint32_t from, std::uint32_t to)
{
    for (std::uint32_t i = CellTree::headWords; i < firstList; ++i)
        if (kindOf(block[i]) == CellTree::solid || kindOf(block[i]) == CellTree::crossed)
            block[i].first += (to - from) << CellTree::addressShift;
}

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
    /** For each leaf, its part of a step's words, and its size. */
    Words leafWords = {};
    std::vector<float> leafSizes = {};
    std::atomic<bool> isTooLarge = false;
    std::atomic<bool> hasTooManySteps = false;

    bool isOver() const { return isTooLarge || hasTooManySteps || (isCancelled && *isCancelled); }
};

class Worker
{
public:
    explicit Worker(Build& build) : _build(build), _pruner(build.tape, build.settings.colors) {}

    /** Always makes a block, and hands its cells to `helpers`. */
    Word divideRoot(const Word& old, std::vector<Worker>& helpers)
    {
        const Octant root{{{}, {1, 1, 1}}, CellTree::crossed, _build.tape.steps};
        split(root, _scratch[0].outer);
        return makeBlock(hashOf(root.steps), 0, old, &helpers);
    }

    std::uint32_t longestList() const { return _longestList; }

private:
    struct Scratch
    {
        Octants outer;
        std::array<Octants, laneCount> inner;
        Words block;
    };

    Word encode(const Step& step) const
    {
        Word word{step.flags, 0};
        std::memcpy(&word.second, &step.blend, sizeof step.blend);
        const Word leaf = step.leaf == none ? Word{CellTree::pops, 0} : _build.leafWords[step.leaf];
        return {word.first | leaf.first, word.second | leaf.second};
    }

    std::uint64_t hashOf(const Steps& steps) const
    {
        std::uint64_t hash = 0;
        for (const Step& step : steps)
        {
            const Word word = encode(step);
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
        return parent.stalls < 2 || std::any_of(parent.steps.begin(), parent.steps.end(), [&](const Step& step) {
                   return step.leaf != none && _build.leafSizes[step.leaf] < 4.0f * parent.cell.halfSize.x() &&
                          step.blend < 4.0f * parent.cell.halfSize.x();
               });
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
        const std::optional<CellPlane> plane = octant.kind == CellTree::crossed ? planeOf(_build.tape, octant.steps, octant.cell, _pruner.margin()) : CellPlane();
        octant.plane = plane.value_or(CellPlane());
        octant.kind = plane ? octant.kind : CellTree::empty;
    }

    /** A block for the cell, new or reused; or a word of another kind if the cell is better left whole. */
    Word blockFor(Octant& parent, int level, const Word& old)
    {
        if (!shouldDivide(parent, level))
            return {};
        const std::uint64_t hash = hashOf(parent.steps);
        if (kindOf(old) == CellTree::divided)
        {
            const Word& head = _build.pool[addressOf(old) - CellTree::headWords];
            if ((std::uint64_t(head.second) << 32 | head.first) == hash)
                return old;
        }
        if (!divides(parent, _scratch[level / 2].outer))
            return {};
        const Word block = makeBlock(hash, level, old, nullptr);
        if (block.first != CellTree::isWide)
            return block;
        parent.kind = CellTree::empty;
        return {};
    }

    /** The cell has been split into this level's `outer`. Returns a wide empty cell if no block is needed. */
    Word makeBlock(std::uint64_t hash, int level, const Word& old, std::vector<Worker>* helpers)
    {
        Scratch& scratch = _scratch[level / 2];
        std::array<Octant*, CellTree::cellsPerBlock> octantAt;
        std::array<Word, CellTree::cellsPerBlock> cells;
        const auto forEach = [&](std::size_t count, auto work) {
            if (helpers)
                forEachInParallel(
                    count, [&](std::size_t i, std::size_t helper) { work((*helpers)[helper], static_cast<int>(i)); });
            else
                for (std::size_t i = 0; i < count; ++i)
                    work(*this, static_cast<int>(i));
        };
        forEach(laneCount, [&](Worker& worker, int outer) {
            Octant& half = scratch.outer[outer];
            const bool isDivided = shouldDivide(half, level + 1) && worker.divides(half, scratch.inner[outer]);
            if (!isDivided)
                finish(half);
            for (int inner = 0; inner < laneCount; ++inner)
            {
                octantAt[cellIndex(outer, inner)] = isDivided ? &scratch.inner[outer][inner] : &half;
                cells[cellIndex(outer, inner)] = {isDivided ? 0u : CellTree::isWide, 0};
            }
        });
        forEach(cells.size(), [&](Worker& worker, int i) {
            if (cells[i].first == CellTree::isWide)
                return;
            cells[i] = worker.blockFor(*octantAt[i], level + 2, kindOf(old) == CellTree::divided ? _build.pool[addressOf(old) + i] : Word{});
            if (kindOf(cells[i]) != CellTree::divided)
                finish(*octantAt[i]);
        });

        // Cells that proved empty only when they were split can leave nothing in a half, or in the whole block.
        bool isEmpty = !helpers;
        for (int outer = 0; outer < laneCount; ++outer)
        {
            bool isHalfEmpty = true;
            for (int inner = 0; inner < laneCount; ++inner)
                isHalfEmpty &= octantAt[cellIndex(outer, inner)]->kind == CellTree::empty;
            for (int inner = 0; inner < laneCount && isHalfEmpty; ++inner)
                cells[cellIndex(outer, inner)] = {CellTree::isWide, 0};
            isEmpty &= isHalfEmpty;
        }
        if (isEmpty)
            return {CellTree::isWide, 0};

        Words& block = scratch.block;
        block.resize(firstList);
        for (std::uint32_t i = 0; i < cells.size(); ++i)
        {
            const Word cell =
                kindOf(cells[i]) == CellTree::divided ? cells[i] : listFor(*octantAt[i], cells[i].first, i, block);
            block[CellTree::headWords + i] = cell;
        }
        block[0] = {static_cast<std::uint32_t>(hash), static_cast<std::uint32_t>(hash >> 32)};
        block[1] = {static_cast<std::uint32_t>(block.size()), 0};

        const std::uint32_t start = _build.pool.reserve(block.size());
        if (start + block.size() > _build.settings.limits.words)
        {
            _build.isTooLarge = true;
            return {};
        }
        relocate(block, 0, start);
        _build.pool.write(start, block);
        return blockAt(start + CellTree::headWords);
    }

    /** Appends the octant's steps to the block, unless the cell before it along some axis has the same. */
    Word listFor(const Octant& octant, std::uint32_t bits, std::uint32_t index, Words& block)
    {
        if (octant.kind == CellTree::empty)
            return {bits, 0};
        const auto count = static_cast<std::uint32_t>(octant.steps.size());
        if (count > _build.settings.limits.stepsPerCell)
        {
            _build.hasTooManySteps = true;
            return {};
        }
        _longestList = std::max(_longestList, count);
        auto start = static_cast<std::uint32_t>(block.size());
        for (const Step& step : octant.steps)
            block.push_back(encode(step));
        for (const std::uint32_t stride : {1u, 4u, 16u})
        {
            const Word neighbour = index >= stride ? block[CellTree::headWords + index - stride] : Word{};
            if ((neighbour.second & CellTree::lengthMask) == count &&
                std::memcmp(&block[addressOf(neighbour)], &block[start], count * sizeof(Word)) == 0)
            {
                block.resize(start);
                start = addressOf(neighbour);
                break;
            }
        }
        return {start << CellTree::addressShift | bits | octant.kind, octant.plane.packed() | count};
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
        build.leafSizes.push_back(*std::max_element(leaf.arguments.begin(), leaf.arguments.end()));
    }
}

/** Copies a block and all below it, and so leaves behind what edits have replaced. */
std::uint32_t copyBlock(const Pool<Word>& from, std::uint32_t address, Pool<Word>& to)
{
    const std::uint32_t oldStart = address - CellTree::headWords;
    Words block;
    from.forRuns(
        oldStart, oldStart + from[oldStart + 1].first,
        [&](std::uint32_t, const Word* run, std::uint32_t count) { block.insert(block.end(), run, run + count); });
    for (std::uint32_t i = CellTree::headWords; i < firstList; ++i)
        if (kindOf(block[i]) == CellTree::divided)
            block[i] = blockAt(copyBlock(from, addressOf(block[i]), to));
    const std::uint32_t start = to.reserve(block.size());
    relocate(block, oldStart, start);
    to.write(start, block);
    return start + CellTree::headWords;
}

void compact(CellTree& tree)
{
    const auto pool = std::make_shared<Pool<Word>>();
    tree.root = copyBlock(*tree.pool, tree.root, *pool);
    tree.pool = pool;
    tree.size = tree.compactSize = pool->size();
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

    for (;; previous = nullptr)
    {
        const auto pool = previous ? previous->pool : std::make_shared<Pool<Word>>();
        Build build{tape, settings, *pool, isCancelled};
        describeLeaves(build, leaves);
        std::vector<Worker> workers(workerCount(), Worker(build));
        const Word root = workers.front().divideRoot(previous ? blockAt(previous->root) : Word{}, workers);

        if (!build.isTooLarge && build.hasTooManySteps)
            return refused(
                "more than " + std::to_string(settings.limits.stepsPerCell) +
                " of its parts meet in one place, which is too slow to draw. Use a smaller Blend or fewer parts");
        if (!build.isTooLarge)
        {
            std::uint32_t longestList = previous ? previous->longestList : 0;
            for (const Worker& worker : workers)
                longestList = std::max(longestList, worker.longestList());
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
