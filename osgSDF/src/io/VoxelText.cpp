#include <osgSDF/src/io/VoxelText.h>

#include <osgSDF/src/io/Pixels.h>
#include <osgSDF/src/io/Values.h>

namespace osgSDF {
namespace {

constexpr std::size_t valuesPerBlock = std::tuple_size_v<Voxels::Values>;

std::vector<float> readValues(Tokenizer& tokens, std::size_t count)
{
    if (std::optional<std::vector<float>> values = readPixels(tokens, count))
        return std::move(*values);
    const std::vector<double> numbers = readNumberList(tokens, "Samples", count);
    if (numbers.size() != count)
        throw Error("Samples needs " + std::to_string(count) + " values after its counts, and has " +
                    (numbers.size() < count ? std::to_string(numbers.size()) : "more") + ".");
    std::vector<float> values(count);
    std::transform(numbers.begin(), numbers.end(), values.begin(),
                   [](double number) { return static_cast<float>(std::clamp(number, -1e30, 1e30)); });
    return values;
}

void readRuns(Tokenizer& tokens, Voxels& voxels)
{
    const IndexBox blocks = voxels.allBlocks();
    const std::vector<double> runs = readNumberList(tokens, "Runs", 2 * blocks.count());
    double total = 0.0, stored = 0.0;
    for (std::size_t i = 0; i + 1 < runs.size(); i += 2)
    {
        const bool isCount = runs[i] != 0.0 && runs[i] == std::floor(runs[i]) && std::abs(runs[i + 1]) <= largestNumber;
        total += isCount ? std::abs(runs[i]) : infinity;
        stored += std::max(-runs[i], 0.0);
    }
    if (runs.size() % 2 != 0 || total != static_cast<double>(blocks.count()))
        throw Error("Runs takes pairs of a count and a value, whose counts add up to the " +
                    std::to_string(blocks.count()) + " blocks.");
    const std::vector<float> values =
        stored > 0.0 ? readValues(tokens, static_cast<std::size_t>(stored) * valuesPerBlock) : std::vector<float>();
    const double* run = runs.data();
    const float* next = values.data();
    double done = 0.0;
    blocks.forEach([&](const osg::Vec3i& index) {
        if (run[0] > 0.0)
            voxels.setBlock(index, static_cast<float>(run[1]));
        else
        {
            Voxels::Values block;
            checkVoxels(Voxels::voxelsOf(index), next);
            std::copy_n(std::exchange(next, next + valuesPerBlock), valuesPerBlock, block.begin());
            voxels.setBlock(index, block);
        }
        if (++done == std::abs(run[0]))
            std::tie(run, done) = std::pair(run + 2, 0.0);
    });
}

}

Voxels readVoxels(Tokenizer& tokens)
{
    const std::vector<double> counts = readNumberList(tokens, "Samples", 2);
    if (counts.size() != 3)
        throw Error("Samples takes the counts along X, Y and Z, and then a value for each voxel.");
    Voxels voxels({counts[0], counts[1], counts[2]}, 0.0f);
    const auto take = [&](const char* word) { return tokens.peek().is(word) && (tokens.take(), true); };
    voxels.isDensity = take("Density");
    if (take("Runs"))
        readRuns(tokens, voxels);
    else
    {
        const std::vector<float> values = readValues(tokens, voxels.all().count());
        checkVoxels(voxels.all(), values.data());
        voxels.write(voxels.all(), values.data());
    }
    return voxels;
}

void writeVoxels(const Voxels& voxels, std::vector<std::string>& lines)
{
    for (int axis = 0; axis < 3; ++axis)
        lines.back() += " " + std::to_string(voxels.all().end[axis]);
    lines.back() += voxels.isDensity ? " Density" : "";
    std::vector<float> values;
    // A few stay legible.
    if (voxels.all().count() <= 64)
    {
        voxels.all().forEach([&](const osg::Vec3i& at) { values.push_back(voxels.at(at)); });
        return appendNumbers(lines, values, 1);
    }
    std::vector<float> runs;
    voxels.allBlocks().forEach([&](const osg::Vec3i& index) {
        const Voxels::Block& block = voxels.block(index);
        const float count = block.values ? -1.0f : 1.0f, value = block.values ? 0.0f : block.least;
        if (runs.empty() || runs.back() != value || runs[runs.size() - 2] * count < 0.0f)
            runs.insert(runs.end(), {0.0f, value});
        runs[runs.size() - 2] += count;
        if (block.values)
            values.insert(values.end(), block.values->begin(), block.values->end());
    });
    lines.back() += " Runs";
    appendNumbers(lines, runs, 2);
    if (!values.empty())
        writePixels(values, lines);
}

}
