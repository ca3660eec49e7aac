#include <osgSDF/src/sculpt/Voxelize.h>

#include <osgSDF/src/accel/TapeSampler.h>
#include <osgSDF/src/bricks/BrickSamples.h>
#include <osgSDF/src/util/Parallel.h>

#include <map>

namespace osgSDF {
namespace {

constexpr int side = Voxels::blockSide;
const osg::Vec3d ones(1, 1, 1);

class Voxelizer
{
public:
    Voxelizer(const Tape& tape, double voxelSize)
        : _sampler(tape), _size(voxelSize), _hasSeveralColors(tape.hasSeveralColors)
    {
    }

    Voxels::Block blockAt(const osg::Vec3i& place)
    {
        const IndexBox all = Voxels::voxelsOf(place);
        Voxels::Values values;
        sample(values, all, all.first, side);
        Voxels::Block block = Voxels::Block::of(values);
        if (block.least == sculptBand)
            return block;

        // Colours are sampled for each voxel only near the surface.
        Voxels::Colors colors;
        colors.fill(packRgba(_sampler.colorAt((toVec3d(all.first) + ones * side / 2) * _size)));
        const std::uint32_t middle = colors[0];
        if (_hasSeveralColors && block.values)
            all.forEach([&](const osg::Vec3i& at) {
                if (const std::size_t i = all.offsetOf(at); std::abs(values[i]) < 4.0f)
                    colors[i] = packRgba(_sampler.colorAt((toVec3d(at) + ones / 2) * _size));
            });
        if (std::any_of(colors.begin(), colors.end(), [&](std::uint32_t color) { return color != middle; }))
            block.colors = std::make_shared<const Voxels::Colors>(colors);
        else if (middle != 0)
        {
            const std::lock_guard lock(_mutex);
            std::shared_ptr<const Voxels::Colors>& plain = _plainColors[middle];
            block.colors = plain = plain ? plain : std::make_shared<const Voxels::Colors>(colors);
        }
        return block;
    }

private:
    /** A cube of a block's voxels. Its octants are skipped if they lie beyond the band. */
    void sample(Voxels::Values& values, const IndexBox& block, const osg::Vec3i& first, int count) const
    {
        const int half = count / 2;
        const osg::Vec3d center = (toVec3d(first) + ones * half) * _size, halfSize = ones * (0.5 * half * _size);
        LaneIntervals range{};
        if (half == 1)
            range.low = range.high = _sampler.valuesAt(center, halfSize);
        else if (count == side)
            range = _sampler.boundsAt(center, halfSize, 0.5 * std::sqrt(3.0) * (half - 1) * _size);
        for (int i = 0; i < laneCount; ++i)
        {
            const osg::Vec3i corner = first + cornerOf(i, 2) * half;
            const auto low = static_cast<float>(range.low[i] / _size), high = static_cast<float>(range.high[i] / _size);
            if (half > 1 && low < sculptBand && high > -sculptBand)
                sample(values, block, corner, half);
            else
                IndexBox{corner, corner + osg::Vec3i(half, half, half)}.forEach([&](const osg::Vec3i& at) {
                    values[block.offsetOf(at)] = std::clamp(low, -sculptBand, sculptBand);
                });
        }
    }

    TapeSampler _sampler;
    double _size;
    bool _hasSeveralColors;
    std::mutex _mutex;
    std::map<std::uint32_t, std::shared_ptr<const Voxels::Colors>> _plainColors;
};

}

SculptStep voxelized(const Field& field, double voxelSize)
{
    SculptStep step;
    step.solidBox = {field.box._min / voxelSize, field.box._max / voxelSize};
    std::vector<osg::Vec3i> places;
    blocksIn(grown(step.solidBox, sculptBand)).forEach([&](const osg::Vec3i& place) { places.push_back(place); });
    Voxelizer voxelizer(field.tape, voxelSize);
    std::vector<Voxels::Block> blocks(places.size());
    parallelFor(places.size(),
                [&](std::size_t i, std::size_t /*worker*/) { blocks[i] = voxelizer.blockAt(places[i]); });
    BlockMap solid;
    for (std::size_t i = 0; i < places.size(); ++i)
        if (blocks[i].least < sculptBand)
            solid[places[i]] = std::move(blocks[i]);
    step.solid = std::make_shared<const BlockMap>(std::move(solid));
    return step;
}

}
