#include <osgSDF/src/accel/PruningGrid.h>

#include <osgSDF/src/accel/CellPlane.h>
#include <osgSDF/src/accel/EditedRegion.h>
#include <osgSDF/src/accel/GridCompaction.h>

namespace osgSDF {
namespace {

/** Scales the target length, by level. Fewer rays meet a small cell, so its list may be longer, up to a cap. */
constexpr std::array<float, PruningGrid::maxLevel> lengthFactors{0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.65f, 1,
                                                                 1.6f, 2.6f, 4,    4,    4,    4,     4};

/** A band grid fills a volume instead of following a surface, so it saves memory with longer lists. */
constexpr float bandLengthFactor = 3.0f;
constexpr float endlessBandLengthFactor = 6.0f;

/** What all threads of one build have in common. */
struct Build
{
    const Tape& tape;
    PruningGrid& grid;
    const std::atomic<bool>* isCancelled;
    /** wordOf() each leaf. A build that visits few leaves does without. */
    std::vector<Word> leafWords = {};
    std::atomic<bool> isTooLarge = false;
    std::atomic<bool> hasTooLongList = false;

    bool isOver() const { return isTooLarge || hasTooLongList || (isCancelled && *isCancelled); }

    /** The leaf's bits of an instruction's words. */
    Word wordOf(const Leaf& leaf) const
    {
        return {grid.leaves.leafSlots[leaf.index] << PruningGrid::slotShift | instructionBitsOf(leaf), kindOf(leaf)};
    }

    void encodeLeaves()
    {
        leafWords.reserve(tape.leaves.size());
        while (leafWords.size() < tape.leaves.size())
            leafWords.push_back(wordOf(tape.leaves[leafWords.size()]));
    }

    Word encode(const Instruction& instruction) const
    {
        std::uint32_t blend = 0;
        std::memcpy(&blend, &instruction.blend, sizeof blend);
        const Word leaf = instruction.leaf == none ? Word{InstructionBits::pops, 0}
                          : leafWords.empty()      ? wordOf(tape.leaves[instruction.leaf])
                                                   : leafWords[instruction.leaf];
        const std::uint32_t chamfer = instruction.flags & Instruction::isChamfer;
        return {(instruction.flags ^ chamfer) | leaf.first, chamfer | blend | leaf.second};
    }

    std::uint64_t hashOf(const Instructions& instructions) const
    {
        std::uint64_t hash = 0;
        for (const Instruction& instruction : instructions)
        {
            const Word word = encode(instruction);
            hash = (hash ^ (std::uint64_t(word.second) << 32 | word.first)) * 0x9e3779b97f4a7c15u + 1;
            hash ^= hash >> 29;
        }
        return hash;
    }
};

struct Octant
{
    Cell cell;
    PruningGrid::CellBits kind;
    Instructions instructions;
    /** How many divisions in a row have hardly shortened the list. */
    int stalls = 0;
    CellPlane plane = {};
};
using Octants = std::array<Octant, laneCount>;

/** One thread's part in building one grid. A block is two splits deep: outer octants, and the inner ones of each. */
class BlockBuilder
{
public:
    BlockBuilder(Build& build, float bandWidth, const std::optional<PruningGrid::ChildSpace>& child)
        : _build(build), _pool(*build.grid.pool), _limits(build.grid.settings.limits),
          _space(child.value_or(PruningGrid::ChildSpace{{{}, {1, 1, 1}}, everywhere()})),
          _isBand(bandWidth > 0.0f || child), _colors(child     ? Pruner::Colors::InSolid
                                                      : _isBand ? Pruner::Colors::AtSurface
                                                                : build.grid.settings.colors),
          _targetLength(build.grid.settings.targetLength * (bandWidth == FLT_MAX ? endlessBandLengthFactor
                                                            : _isBand            ? bandLengthFactor
                                                                                 : 1.0f)),
          _pruner(build.tape, _colors, bandWidth, child ? PruningGrid::childPadding * _space.cube.halfSize.x() : 0.0f)
    {
    }

    /**
     * Returns the address of an object's top block. Reuses the blocks below `old` that `edits` do not touch, and those
     * whose instructions are unchanged.
     */
    std::uint32_t buildRoot(std::size_t object, const Word& old, const TapeEdits* edits, bool isSmallEdit)
    {
        std::optional<EditedRegion> edited;
        // Inside the solid, a leaf can give the colour however far away it is.
        if (edits && kindOf(old) == PruningGrid::divided && _colors == Pruner::Colors::AtSurface)
            _edited = &edited.emplace(_build.tape, *edits, _pruner, _pool, old);
        else
            _build.encodeLeaves();
        Octant whole{_space.cube, PruningGrid::crossed,
                     edited ? edited->instructions() : _build.tape.instructionsOf(object)};
        whole.kind = whole.instructions.empty() ? PruningGrid::empty : whole.kind;

        // Waking other threads can take longer than a little work does.
        const bool isParallel = isSmallEdit ? edited && whole.instructions.size() > 64 : whole.instructions.size() > 8;
        std::vector<BlockBuilder> helpers(isParallel ? workerCount() : 0, *this);
        split(whole, _scratch[0].outer);
        const Word root = makeBlock(noHash, 0, old, isParallel ? helpers.data() : nullptr);
        _edited = nullptr;
        for (const BlockBuilder& helper : helpers)
            _longestList = std::max(_longestList, helper._longestList);
        _build.grid.longestList = std::max(_build.grid.longestList, _longestList);
        return addressOf(root);
    }

private:
    struct Scratch
    {
        Octants outer;
        std::array<Octants, laneCount> inner;
        GridBlockWriter writer;
    };
    /** A cell of the block that is being made. It has no octant if its word is complete. */
    struct Pending
    {
        Word word;
        Octant* octant;
    };
    using PendingCells = std::array<Pending, PruningGrid::cellsPerBlock>;

    bool needsList(PruningGrid::CellBits kind) const
    {
        return kind == PruningGrid::crossed || (kind == PruningGrid::solid && _colors != Pruner::Colors::AtSurface);
    }

    void split(const Octant& parent, Octants& octants)
    {
        // Only a partial cell is split although it is empty or solid.
        if (parent.kind != PruningGrid::crossed && !needsList(parent.kind))
        {
            for (int i = 0; i < laneCount; ++i)
                octants[i] = {parent.cell.octant(i), parent.kind, parent.instructions};
            return;
        }
        const LaneIntervals range = _pruner.split(parent.instructions, parent.cell);
        const std::size_t before = parent.instructions.size();
        for (int i = 0; i < laneCount; ++i)
        {
            Octant& octant = octants[i];
            Instructions& list = octant.instructions;
            octant.cell = parent.cell.octant(i);
            const bool isEmpty = range.low[i] > _pruner.bandWidth() || !_space.used.intersects(octant.cell.box());
            octant.kind = isEmpty                                ? PruningGrid::empty
                          : range.high[i] < -_pruner.bandWidth() ? PruningGrid::solid
                                                                 : PruningGrid::crossed;
            if (needsList(octant.kind))
                _pruner.instructionsOf(i, list);
            else
                list.assign(octant.kind == PruningGrid::solid ? 1 : 0, parent.instructions.front());
            // This costs as much as two splits, so it waits until a long list has stopped shrinking by itself.
            if (list.size() > 16 && 3 * list.size() > 2 * before && !(parent.cell == _space.cube))
                dropCoincidentFaces(_build.tape, octant.cell, _pruner.padding(), list);
            octant.stalls = 5 * list.size() > 4 * before ? parent.stalls + 1 : 0;
        }
    }

    bool shouldDivide(const Octant& parent, int level) const
    {
        const std::size_t length = parent.instructions.size();
        if (level >= PruningGrid::maxLevel || parent.cell.halfSize.x() <= _pruner.padding() - _pruner.margin() ||
            _build.isOver())
            return false;
        if (length > _limits.instructionsPerCell)
            return true;
        // A list may not shrink until the cell is much smaller than its primitives, so until then a stall says nothing.
        const float size = 4.0f * parent.cell.halfSize.x();
        const auto isSmall = [&](const Instruction& instruction) {
            if (instruction.leaf == none || instruction.blend >= size)
                return false;
            const Arguments& lengths = _build.tape.leaves[instruction.leaf].arguments;
            return *std::max_element(lengths.begin(), lengths.end()) < size;
        };
        // A true distance costs several primitives, and a smaller cell often has only one wall of a Shell.
        const auto isCostly = [&](const Instruction& instruction) {
            return instruction.leaf != none && _build.tape.leaves[instruction.leaf].isRedistanced();
        };
        const std::size_t costly = _build.tape.complexes.empty() ? 0
                                                                 : std::count_if(parent.instructions.begin(),
                                                                                 parent.instructions.end(), isCostly);
        return static_cast<float>(length + 3 * costly) > _targetLength * lengthFactors[level] &&
               (parent.stalls < (length > 64 ? 4 : 2) ||
                std::any_of(parent.instructions.begin(), parent.instructions.end(), isSmall));
    }

    bool isUntouched(const Cell& cell) const { return _edited && !_edited->touches(cell); }

    /** Splits a divided cell if it is partial. Its list then says nothing of the cells that are kept. */
    bool splitIfPartial(Octant& parent, Octants& octants)
    {
        if (!_edited || !_edited->isPartial(parent.cell))
            return false;
        parent.stalls = 0;
        split(parent, octants);
        return true;
    }

    /** Splits the cell. If its octants are all empty or all solid, gives it their kind instead, and returns false. */
    bool divide(Octant& parent, Octants& octants)
    {
        split(parent, octants);
        const Octant& first = octants.front();
        if (needsList(first.kind) ||
            std::any_of(octants.begin(), octants.end(), [&](const Octant& o) { return o.kind != first.kind; }))
            return true;
        parent.kind = first.kind;
        parent.instructions = first.instructions;
        return false;
    }

    /** For a cell that is divided no further. The fit may also prove it empty. */
    void fitPlane(Octant& octant) const
    {
        std::optional<CellPlane> plane = CellPlane();
        if (octant.kind == PruningGrid::crossed && !_isBand)
            plane = planeOf(_build.tape, octant.instructions, octant.cell, _pruner.margin());
        octant.plane = plane.value_or(CellPlane());
        octant.kind = plane ? octant.kind : PruningGrid::empty;
    }

    /** A new or reused block for the cell, or an empty word if the cell is better left whole. */
    Word blockFor(Octant& parent, int level, const Word& old, BlockBuilder* helpers)
    {
        std::uint64_t hash = noHash;
        if (kindOf(old) != PruningGrid::divided || !splitIfPartial(parent, _scratch[level / 2].outer))
        {
            if (!shouldDivide(parent, level))
                return {};
            hash = _build.hashOf(parent.instructions);
            if (hasHash(_pool, old, ownHash, hash))
                return old;
            if (!divide(parent, _scratch[level / 2].outer))
                return {};
        }
        const Word block = makeBlock(hash, level, old, helpers);
        if (kindOf(block) != PruningGrid::divided)
            parent.kind = PruningGrid::empty;
        return block;
    }

    /** Expects the cell's octants in this level's scratch. Returns an empty word if all 64 cells are empty. */
    Word makeBlock(std::uint64_t hash, int level, const Word& old, BlockBuilder* helpers)
    {
        Scratch& scratch = _scratch[level / 2];
        const auto oldCell = [&](std::uint32_t i) {
            return kindOf(old) == PruningGrid::divided ? _pool[addressOf(old) + i] : Word{};
        };
        // The few cells of the top block that an edit touches are too uneven to share out, so their own cells are.
        BlockBuilder* const innerHelpers = _edited && level == 0 ? std::exchange(helpers, nullptr) : nullptr;
        const auto forEach = [&](int count, auto work) {
            if (helpers)
                return parallelFor(count, [&](std::size_t i, std::size_t worker) { work(helpers[worker], int(i)); });
            for (int i = 0; i < count; ++i)
                work(*this, i);
        };

        BlockHashes hashes{};
        hashes[ownHash] = hash;
        PendingCells cells;
        forEach(laneCount, [&](BlockBuilder& builder, int outer) {
            Octant& octant = scratch.outer[outer];
            Octants& parts = scratch.inner[outer];
            const bool wasDivided = hasInnerCells(_pool, old, outer);
            const bool isKept = kindOf(old) == PruningGrid::divided && isUntouched(octant.cell);
            const bool isPartial = !isKept && wasDivided && builder.splitIfPartial(octant, parts);
            hashes[outer] = isKept || isPartial ? noHash : _build.hashOf(octant.instructions) + octant.kind;
            const bool isReused = isKept || (!isPartial && hasHash(_pool, old, outer, hashes[outer]));
            const bool isDivided =
                isPartial || (!isReused && shouldDivide(octant, level + 1) && builder.divide(octant, parts));
            if (!isReused && !isDivided)
                fitPlane(octant);
            for (int inner = 0; inner < laneCount; ++inner)
            {
                const std::uint32_t i = cellIndex(outer, inner);
                cells[i] = isReused || (isDivided && wasDivided && isUntouched(parts[inner].cell))
                               ? Pending{oldCell(i), nullptr}
                           : isDivided ? Pending{{}, &parts[inner]}
                                       : Pending{{PruningGrid::isWide, 0}, &octant};
            }
        });
        forEach(PruningGrid::cellsPerBlock, [&](BlockBuilder& builder, int i) {
            Pending& cell = cells[i];
            if (!cell.octant || cell.word.first == PruningGrid::isWide)
                return;
            cell.word = builder.blockFor(*cell.octant, level + 2, oldCell(i), innerHelpers);
            if (kindOf(cell.word) == PruningGrid::divided)
                cell.octant = nullptr;
            else
                fitPlane(*cell.octant);
        });
        const auto isEmpty = [](const Pending& cell) {
            return (cell.octant ? cell.octant->kind : kindOf(cell.word)) == PruningGrid::empty;
        };
        const bool isNeeded = level == 0 || !std::all_of(cells.begin(), cells.end(), isEmpty);
        return isNeeded ? store(cells, hashes, scratch.writer) : Word{};
    }

    Word store(const PendingCells& cells, const BlockHashes& hashes, GridBlockWriter& writer)
    {
        writer.begin(hashes);
        for (const auto& [word, octant] : cells)
        {
            if (!octant || octant->kind == PruningGrid::empty)
            {
                writer.addCopy(_pool, word);
                continue;
            }
            const Instructions& instructions = octant->instructions;
            const auto length = static_cast<std::uint32_t>(instructions.size());
            if (length > _limits.instructionsPerCell)
            {
                _build.hasTooLongList = true;
                return {};
            }
            _longestList = std::max(_longestList, length);
            writer.addList({word.first | octant->kind, octant->plane.packed() | length},
                           [&](std::uint32_t i) { return _build.encode(instructions[i]); });
        }
        const std::optional<Word> block = writer.store(_pool, _limits.words);
        if (!block)
            _build.isTooLarge = true;
        return block.value_or(Word{});
    }

    Build& _build;
    AppendBuffer<Word>& _pool;
    PruningGrid::Limits _limits;
    PruningGrid::ChildSpace _space;
    bool _isBand;
    Pruner::Colors _colors;
    float _targetLength;
    Pruner _pruner;
    /** Null if any cell may have changed. */
    const EditedRegion* _edited = nullptr;
    std::uint32_t _longestList = 0;
    std::array<Scratch, PruningGrid::maxLevel / 2> _scratch;
};

void addRoots(Build& build, const std::vector<PruningGrid::Needs>& needs, const PruningGrid* previous,
              const TapeEdits* edits)
{
    const bool isSmallEdit = previous && build.grid.leaves.size - previous->leaves.size <= 16 * texelsPerLeaf;
    for (std::size_t i = 0; i < needs.size(); ++i)
    {
        const auto root = [&](float bandWidth, std::uint32_t old) {
            return BlockBuilder(build, bandWidth, needs[i].child)
                .buildRoot(i, old ? blockAt(old) : Word{}, edits, isSmallEdit);
        };
        const bool isKnown = previous && i < previous->roots.size() && previous->roots[i].needs.child == needs[i].child;
        const PruningGrid::Roots old = isKnown ? previous->roots[i] : PruningGrid::Roots{};
        const float width = needs[i].bandWidth;
        const bool isSameBand = old.needs.bandWidth == width;
        if (needs[i].child)
            build.grid.roots.push_back({root(width, isSameBand ? old.surface : 0), 0, needs[i]});
        else
            build.grid.roots.push_back(
                {root(0.0f, old.surface), width > 0.0f ? root(width, isSameBand ? old.band : 0) : 0, needs[i]});
    }
}

void addDirectory(Build& build, const std::vector<Instructions>& outerLists)
{
    PruningGrid& grid = build.grid;
    std::vector<Word> directory;
    for (std::size_t i = 0; i < grid.roots.size(); ++i)
    {
        std::vector<Word> words;
        for (const Instruction& instruction : outerLists[i])
            words.push_back(build.encode(instruction));
        directory.push_back({grid.roots[i].surface, grid.roots[i].band});
        directory.push_back({grid.pool->append(words), grid.pool->size()});
        grid.longestList = std::max(grid.longestList, static_cast<std::uint32_t>(words.size()));
    }
    grid.directory = grid.pool->append(directory);
    grid.size = grid.pool->size();
}

}

PruningGrid buildPruningGrid(const Tape& tape, const std::vector<PruningGrid::Needs>& needs, LeafBuffer leaves,
                             PruningGrid::Settings settings, PruningGrid::Previous earlier,
                             const std::atomic<bool>* isCancelled)
{
    if (!leaves.pool)
        throw Error("its primitives and Mirrors need more memory than one node may have");
    const std::uint32_t maxLength = settings.limits.instructionsPerCell;
    const std::string tooMany = "more than " + std::to_string(maxLength) + " of its parts ";
    std::vector<Instructions> outerLists(tape.objectCount());
    for (std::size_t i = 0; i < outerLists.size(); ++i)
    {
        if (needs[i].outside == PruningGrid::Outside::None)
            continue;
        const bool needsAll = needs[i].outside == PruningGrid::Outside::All;
        outerLists[i] = needsAll ? tape.instructionsOf(i) : tape.endlessInstructions(tape.instructionsOf(i));
        if (outerLists[i].size() > maxLength)
            throw Error(tooMany + (needsAll ? "are in one warp below a Morph or an offset, or in an endless Morph"
                                            : "are endless"));
    }

    // A grid that is too large is tried again: first in a pool of its own, and then coarser each time.
    for (const PruningGrid* previous = earlier.grid;; previous = nullptr)
    {
        PruningGrid grid{std::move(leaves), previous ? previous->pool : std::make_shared<AppendBuffer<Word>>(),
                         settings};
        grid.longestList = previous ? previous->longestList : 0;
        Build build{tape, grid, isCancelled};
        addRoots(build, needs, previous, earlier.edits);
        if (!build.isTooLarge)
        {
            if (build.hasTooLongList)
                throw Error(tooMany +
                            "meet in one place, which is too slow to draw. Use a smaller Blend or fewer parts");
            grid.compactSize = previous ? previous->compactSize : grid.pool->size();
            grid.compaction = previous ? previous->compaction : nullptr;
            GridCompaction::advance(grid);
            addDirectory(build, outerLists);
            return grid;
        }
        if (!previous && settings.targetLength >= static_cast<float>(maxLength))
            throw Error("its grid needs more memory than one node may have");
        settings.targetLength *= previous ? 1.0f : 3.0f;
        leaves = std::move(grid.leaves);
    }
}

}
