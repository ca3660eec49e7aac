#include <osgSDF/src/bricks/Voxels.h>

#include <osgSDF/src/util/Error.h>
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

Voxels::Values Voxels::valuesOf(const osg::Vec3i& index) const
{
    if (block(index).values)
        return *block(index).values;
    Values values;
    values.fill(block(index).least);
    return values;
}

void Voxels::replace(const osg::Vec3i& index, Block block)
{
    Block& old = _blocks[_blockBox.offsetOf(index)];
    _denseBlocks += std::size_t(block.values != nullptr) - std::size_t(old.values != nullptr);
    _negativeBlocks += std::size_t(block.least < 0.0f) - std::size_t(old.least < 0.0f);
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
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    replace(index, {*least == *most ? nullptr : std::make_shared<const Values>(values), *least, *most});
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

void Voxels::read(const IndexBox& region, float* values) const
{
    region.coarsened(blockShift).forEach([&](const osg::Vec3i& index) {
        const Block& source = block(index);
        const IndexBox own = voxelsOf(index);
        forEachRow(own.within(region), [&](const osg::Vec3i& start, int length) {
            float* row = values + region.offsetOf(start);
            source.values ? std::copy_n(&(*source.values)[own.offsetOf(start)], length, row)
                          : std::fill_n(row, length, source.least);
        });
    });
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
