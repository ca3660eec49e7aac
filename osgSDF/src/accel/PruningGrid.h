#pragma once

#include <osgSDF/src/accel/LeafBounds.h>
#include <osgSDF/src/accel/LeafBuffer.h>
#include <osgSDF/src/accel/Pruner.h>

#include <atomic>

namespace osgSDF {

class GridCompaction;

/** One element of a grid's buffer: a cell, an instruction, or a hash in a block's header. */
struct Word
{
    std::uint32_t first;
    std::uint32_t second;
};

/**
 * What the GPU reads for a large tree: a sparse grid over unit space, whose cells list the instructions that Pruner
 * keeps in them (Barbier et al., "Lipschitz Pruning", 2025). Unlike the CPU's octrees, it is built in full ahead of
 * time, packed into one buffer, and divided 4 x 4 x 4, so that a ray finds its cell in few reads.
 *
 * A block is a header (hashes of the instructions that it was made from), 64 cells, and their lists. Blocks never
 * change: an edit appends new ones along the paths that it touches, so a frame in flight can draw from the old root.
 */
struct PruningGrid
{
    /** The low bits of a cell's first word. Above them is the address of its block or list. */
    enum CellBits : std::uint32_t
    {
        empty = 0,
        solid = 1,
        crossed = 2, ///< The surface may pass through.
        divided = 3,
        kindMask = 3,
        isWide = 4, ///< One of eight cells that stand for a single one of twice the size.
        addressShift = 3,
        /** In the second word: the length of the list. A crossed cell has its CellPlane above that. */
        lengthMask = 1023,
        /**
         * In the second word of an empty cell: the first and last cell of an empty box around it, six bits each. The
         * last is inverted so that zeros mean the whole block: llvmpipe reads zeros in the lanes outside a triangle,
         * and those must not take tiny steps.
         */
        firstEmptyShift = 10,
        lastEmptyShift = 16
    };
    enum WordBits : std::uint32_t
    {
        /** An instruction's first word has Instruction::Flag and InstructionBits, and above them the leaf's slot. */
        slotShift = 10,
        /** In the second word, whose other bits are the blend: the kind of primitive. */
        primitiveMask = 255
    };
    static constexpr std::uint32_t headWords = 9;
    static constexpr std::uint32_t cellsPerBlock = 64;
    /** Halvings from unit space to the smallest cell. */
    static constexpr int maxLevel = 14;

    struct Limits
    {
        /** A larger grid is built again, with a greater `targetLength`. */
        std::uint32_t words = 60u << 20;
        /** A longer list could make the driver time out, so the shape is refused. */
        std::uint32_t instructionsPerCell = 1000;
    };
    struct Settings
    {
        Pruner::Colors colors = Pruner::Colors::AtSurface;
        /** A mid-sized cell with a longer list is divided. Higher is quicker to build and slower to draw. */
        float targetLength = 5.0f;
        Limits limits = {};
    };

    /** Which of an object's leaves matter outside its grid. */
    enum class Outside
    {
        None,
        Endless,
        All
    };
    /** Where a deformer's child has its grid, in its own space. */
    struct ChildSpace
    {
        Cell cube;
        /** Cells that lie outside this are left empty. */
        osg::BoundingBoxf used;

        bool operator==(const ChildSpace& other) const { return cube == other.cube && used == other.used; }
    };
    /** What one object of the tape needs of the grid. */
    struct Needs
    {
        float bandWidth;
        Outside outside;
        /** A deformer's child has only one grid, which keeps its values in the band and in the solid. */
        std::optional<ChildSpace> child = {};
    };
    /** The lists of a child hold outside their cells, by this times the half size of its cube. */
    static constexpr float childPadding = 1.0f / 2048;
    /** An earlier grid whose leaves are in the same pool, and the edits to its tape if those are known. */
    struct Previous
    {
        const PruningGrid* grid;
        const TapeEdits* edits;
    };

    /** The addresses of the top blocks of one object's grids. */
    struct Roots
    {
        std::uint32_t surface;
        /** A second grid, exact within the band, for effects that read the field there. 0 if none does. */
        std::uint32_t band;
        Needs needs;
    };

    LeafBuffer leaves;
    std::shared_ptr<AppendBuffer<Word>> pool;
    Settings settings;
    std::vector<Roots> roots = {};
    /** How much of the pool is this grid's, and the pool's size when it last held no garbage. */
    std::uint32_t size = 0;
    std::uint32_t compactSize = 0;
    /** Null unless one is under way. */
    std::shared_ptr<GridCompaction> compaction = {};
    /** The address of two words for each object: its roots, and the range of its instructions outside unit space. */
    std::uint32_t directory = 0;
    std::uint32_t longestList = 0;
};

/**
 * `needs` has one for each of the tape's objects. Reuses the blocks of `previous` that are still valid. Ends early,
 * with a useless grid, once `isCancelled` is set. Throws Error.
 */
PruningGrid buildPruningGrid(const Tape& tape, const std::vector<PruningGrid::Needs>& needs, LeafBuffer leaves,
                             PruningGrid::Settings settings, PruningGrid::Previous previous = {},
                             const std::atomic<bool>* isCancelled = nullptr);

}
