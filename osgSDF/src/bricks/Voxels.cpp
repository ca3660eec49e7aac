#include <osgSDF/src/bricks/Voxels.h>

#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/Lanes.h>
#include <osgSDF/src/util/Text.h>

namespace osgSDF {
namespace {

template <class Function>
osg::Vec3i eachAxis(Function function)
{
    return {function(0), function(1), function(2)};
}

/** Calls visit(start, length) for each row of a region along X. */
template <class Visit>
void forEachRow(const IndexBox& region, Visit visit)
{
    IndexBox{region.first, {region.first.x() + 1, region.end.y(), region.end.z()}}.forEach(
        [&](const osg::Vec3i& start) { visit(start, region.size().x()); });
}

}

IndexBox IndexBox::within(const IndexBox& other) const
{
    return {eachAxis([&](int i) { return std::max(first[i], other.first[i]); }),
            eachAxis([&](int i) { return std::min(end[i], other.end[i]); })};
}

IndexBox IndexBox::unitedWith(const IndexBox& other) const
{
    if (isEmpty() || other.isEmpty())
        return isEmpty() ? other : *this;
    return {eachAxis([&](int i) { return std::min(first[i], other.first[i]); }),
            eachAxis([&](int i) { return std::max(end[i], other.end[i]); })};
}

IndexBox IndexBox::coarsened(int shift) const
{
    return isEmpty() ? IndexBox()
                     : IndexBox{eachAxis([&](int i) { return first[i] >> shift; }),
                                eachAxis([&](int i) { return ((end[i] - 1) >> shift) + 1; })};
}

Voxels::Voxels(const osg::Vec3d& counts, float value)
{
    const auto fits = [](double side) { return side >= 1 && side <= maxSide && side == std::floor(side); };
    if (!std::all_of(counts.ptr(), counts.ptr() + 3, fits) || counts.x() * counts.y() * counts.z() > maxCount)
        throw Error("A Grid has from 1 to " + std::to_string(maxSide) + " voxels on each side, and at most 1024 x " +
                    "1024 x 1024 in all. This one has " + numberText(counts.x()) + " x " + numberText(counts.y()) +
                    " x " + numberText(counts.z()) + ".");
    checkVoxels({{}, {1, 1, 1}}, &value);
    _counts = eachAxis([&](int i) { return static_cast<int>(counts[i]); });
    _blockBox = allBlocks();
    _blocks.assign(_blockBox.count(), {nullptr, value, value});
    _negativeBlocks = value < 0.0f ? _blocks.size() : 0;
}

Voxels::Block Voxels::Block::of(const Values& values)
{
    // Unlike std::minmax_element, this is vectorised.
    Lanes least = allLanes(values[0]), most = least;
    for (std::size_t first = 0; first < values.size(); first += laneCount)
    {
        least = eachLane([&](int i) { return std::min(least[i], values[first + i]); });
        most = eachLane([&](int i) { return std::max(most[i], values[first + i]); });
    }
    const float low = *std::min_element(least.begin(), least.end()), high = highest(most);
    return {low == high ? nullptr : std::make_shared<const Values>(values), low, high};
}

Voxels::Values Voxels::Block::allValues() const
{
    if (values)
        return *values;
    Values same;
    same.fill(least);
    return same;
}

void Voxels::Block::read(const osg::Vec3i& index, const IndexBox& region, float* regionValues) const
{
    const IndexBox own = voxelsOf(index);
    forEachRow(own.within(region), [&](const osg::Vec3i& start, int length) {
        float* row = regionValues + region.offsetOf(start);
        values ? std::copy_n(&(*values)[own.offsetOf(start)], length, row) : std::fill_n(row, length, least);
    });
}

void Voxels::replace(const osg::Vec3i& index, Block block)
{
    Block& old = _blocks[_blockBox.offsetOf(index)];
    _denseBlocks += std::size_t(block.values != nullptr) - std::size_t(old.values != nullptr);
    _negativeBlocks += std::size_t(block.least < 0.0f) - std::size_t(old.least < 0.0f);
    _coloredBlocks += std::size_t(block.colors != nullptr) - std::size_t(old.colors != nullptr);
    old = std::move(block);
}

void Voxels::setBlock(const osg::Vec3i& index, Values values)
{
    const IndexBox own = voxelsOf(index);
    if (own.within(all()).count() < values.size())
        own.forEach([&](const osg::Vec3i& at) {
            const osg::Vec3i last = eachAxis([&](int i) { return std::min(at[i], _counts[i] - 1); });
            values[own.offsetOf(at)] = values[own.offsetOf(last)];
        });
    replace(index, Block::of(values));
}

void Voxels::setBlock(const osg::Vec3i& index, float value)
{
    replace(index, {nullptr, value, value});
}

float Voxels::at(const osg::Vec3i& index) const
{
    const osg::Vec3i which = eachAxis([&](int i) { return index[i] >> blockShift; });
    const Block& found = block(which);
    return found.values ? (*found.values)[voxelsOf(which).offsetOf(index)] : found.least;
}

std::uint32_t Voxels::colorAt(const osg::Vec3i& index) const
{
    const osg::Vec3i which = eachAxis([&](int i) { return index[i] >> blockShift; });
    const Block& found = block(which);
    return found.colors ? (*found.colors)[voxelsOf(which).offsetOf(index)] : 0;
}

void Voxels::read(const IndexBox& region, float* values) const
{
    region.coarsened(blockShift).forEach([&](const osg::Vec3i& index) { block(index).read(index, region, values); });
}

void Voxels::write(const IndexBox& region, const float* values)
{
    region.coarsened(blockShift).forEach([&](const osg::Vec3i& index) {
        Values merged = valuesOf(index);
        const IndexBox own = voxelsOf(index);
        forEachRow(own.within(region), [&](const osg::Vec3i& start, int length) {
            std::copy_n(values + region.offsetOf(start), length, &merged[own.offsetOf(start)]);
        });
        setBlock(index, merged);
    });
}

void checkVoxels(const IndexBox& region, const float* values)
{
    if (std::all_of(values, values + region.count(), [](float value) { return std::abs(value) <= 1e15f; }))
        return;
    region.forEach([&](const osg::Vec3i& at) {
        if (const float value = values[region.offsetOf(at)]; !(std::abs(value) <= 1e15f))
            throw Error("Voxel " + std::to_string(at.x()) + " " + std::to_string(at.y()) + " " +
                        std::to_string(at.z()) + (std::isnan(value) ? " is not a number." : " is over 1e15."));
    });
}

}
