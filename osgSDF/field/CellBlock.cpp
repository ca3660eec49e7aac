#include <osgSDF/field/CellBlock.h>

#include <bitset>
#include <cstring>
#include <utility>

namespace osgSDF {
namespace {

static_assert(CellTree::headWords == std::tuple_size_v<BlockHashes>);

bool hasList(const Word& cell)
{
    return kindOf(cell) == CellTree::solid || kindOf(cell) == CellTree::crossed;
}

std::uint64_t hashAt(const Pool<Word>& pool, const Word& block, int index)
{
    const Word& word = pool[addressOf(block) - CellTree::headWords + index];
    return std::uint64_t(word.second) << 32 | word.first;
}

/** Grows a box of empty cells around each empty cell that is in none yet, so that a ray crosses it in one step. */
void markEmptyBoxes(Word* cells)
{
    // A set of cells is a bit for each. These are the cells at the low end of each axis.
    constexpr std::array<std::uint64_t, 3> lowEnds{0x1111111111111111, 0x000f000f000f000f, 0xffff};
    std::uint64_t empty = 0;
    for (std::uint32_t i = 0; i < CellTree::cellsPerBlock; ++i)
        empty |= std::uint64_t(kindOf(cells[i]) == CellTree::empty) << i;

    std::array<int, CellTree::cellsPerBlock> volumes{};
    for (std::uint32_t seed = 0; seed < CellTree::cellsPerBlock; ++seed)
    {
        if ((empty >> seed & 1) == 0 || volumes[seed] > 0)
            continue;
        std::uint64_t box = std::uint64_t(1) << seed;
        std::uint32_t first = seed;
        std::uint32_t last = seed;
        for (std::uint64_t before = 0; std::exchange(before, box) != box;)
        {
            for (int axis = 0; axis < 3; ++axis)
            {
                const std::uint32_t stride = 1u << 2 * axis;
                if ((box & lowEnds[axis] << 3 * stride) == 0 && (box << stride & ~empty) == 0)
                {
                    box |= box << stride;
                    last += stride;
                }
                if ((box & lowEnds[axis]) == 0 && (box >> stride & ~empty) == 0)
                {
                    box |= box >> stride;
                    first -= stride;
                }
            }
        }
        const auto volume = static_cast<int>(std::bitset<CellTree::cellsPerBlock>(box).count());
        for (std::uint32_t i = first; i <= last; ++i)
        {
            if ((box >> i & 1) == 0 || volumes[i] >= volume)
                continue;
            volumes[i] = volume;
            cells[i] = {CellTree::empty, first << CellTree::firstEmptyShift | (last ^ 63) << CellTree::lastEmptyShift};
        }
    }
}

}

bool hasHash(const Pool<Word>& pool, const Word& cell, int index, std::uint64_t hash)
{
    return kindOf(cell) == CellTree::divided && hashAt(pool, cell, index) == hash;
}

void CellBlockWriter::begin(const BlockHashes& hashes)
{
    _words.resize(CellTree::headWords + CellTree::cellsPerBlock);
    _cellCount = 0;
    for (std::size_t i = 0; i < hashes.size(); ++i)
        _words[i] = {static_cast<std::uint32_t>(hashes[i]), static_cast<std::uint32_t>(hashes[i] >> 32)};
}

void CellBlockWriter::addCopy(const Pool<Word>& pool, const Word& cell)
{
    if (hasList(cell))
        addList(cell, [&](std::uint32_t i) { return pool[addressOf(cell) + i]; });
    else
        addCell(cell);
}

void CellBlockWriter::endList(const Word& cell)
{
    const std::uint32_t length = cell.second & CellTree::lengthMask;
    auto start = static_cast<std::uint32_t>(_words.size()) - length;
    // The cell before this one along some axis often has the same list.
    for (const std::uint32_t stride : {1u, 4u, 16u})
    {
        const Word neighbour = _cellCount >= stride ? _words[CellTree::headWords + _cellCount - stride] : Word{};
        if ((neighbour.second & CellTree::lengthMask) == length &&
            std::memcmp(&_words[addressOf(neighbour)], &_words[start], length * sizeof(Word)) == 0)
        {
            _words.resize(start);
            start = addressOf(neighbour);
            break;
        }
    }
    addCell({start << CellTree::addressShift | (cell.first & (CellTree::kindMask | CellTree::isWide)), cell.second});
}

std::optional<Word> CellBlockWriter::store(Pool<Word>& pool, std::uint32_t limit)
{
    const std::uint32_t start = pool.reserve(_words.size());
    if (start + _words.size() > limit)
        return {};
    for (std::uint32_t i = 0; i < CellTree::cellsPerBlock; ++i)
        if (Word& cell = _words[CellTree::headWords + i]; hasList(cell))
            cell.first += start << CellTree::addressShift;
    markEmptyBoxes(&_words[CellTree::headWords]);
    pool.write(start, _words);
    return blockAt(start + CellTree::headWords);
}

Word copyBlock(const Pool<Word>& from, const Word& block, Pool<Word>& to)
{
    BlockHashes hashes;
    for (int i = 0; i <= ownHash; ++i)
        hashes[i] = hashAt(from, block, i);
    CellBlockWriter writer;
    writer.begin(hashes);
    for (std::uint32_t i = 0; i < CellTree::cellsPerBlock; ++i)
    {
        const Word& cell = from[addressOf(block) + i];
        writer.addCopy(from, kindOf(cell) == CellTree::divided ? copyBlock(from, cell, to) : cell);
    }
    // The copy is no longer than the original.
    return writer.store(to, Pool<Word>::capacity).value_or(Word{});
}

}
