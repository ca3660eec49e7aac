#include <osgSDF/src/sculpt/Brushes.h>

#include <osgSDF/src/model/TableFormula.h>

namespace osgSDF {
namespace {

using Values = Voxels::Values;
constexpr int side = Voxels::blockSide, voxelCount = side * side * side;
/** A colour that changed more quickly than over this many voxels would show their steps. */
constexpr float leastFade = 2.0f;
constexpr int widestBlur = 6;

/** The block's colours, mixed with others by these weights. Unchanged ones are shared. */
OSGSDF_VECTORISED std::shared_ptr<const Voxels::Colors> mixed(const Voxels::Block& block, const Voxels::Colors* colors,
                                                              std::uint32_t color, const Values& weights)
{
    if (!block.colors && !colors && color == 0)
        return nullptr;
    static const Voxels::Colors none{};
    const Voxels::Colors& before = block.colors ? *block.colors : none;
    Voxels::Colors after; // NOLINT(cppcoreguidelines-pro-type-member-init)
    colors ? void(after = *colors) : after.fill(color);
    for (int i = 0; i < voxelCount; ++i)
    {
        // Every other channel at once.
        constexpr std::uint32_t mask = 0x00ff00ffu, half = 0x00800080u;
        const auto weight = static_cast<std::uint32_t>(static_cast<int>(weights[i] * 256.0f));
        const auto mix = [&](int shift) {
            return ((before[i] >> shift & mask) * (256 - weight) + (after[i] >> shift & mask) * weight + half) >> 8 &
                   mask;
        };
        after[i] = mix(0) | mix(8) << 8;
    }
    return after == before ? block.colors : after == none ? nullptr : std::make_shared<const Voxels::Colors>(after);
}

Voxels::Block withValues(const Voxels::Block& block, const Values& before, const Values& after)
{
    Voxels::Block result = after == before ? block : Voxels::Block::of(after);
    result.colors = block.colors;
    return result;
}

/** Convolves along one axis, which has `count` values for each `stride`, and comes out `side` long. */
void convolve(const float* from, float* to, int stride, int count, int rows, const std::vector<float>& kernel)
{
    std::fill_n(to, rows * side * stride, 0.0f);
    for (int row = 0; row < rows; ++row)
        for (int tap = 0; tap < static_cast<int>(kernel.size()); ++tap)
        {
            const float weight = kernel[tap], *source = from + (row * count + tap) * stride;
            float* target = to + row * side * stride;
            for (int i = 0; i < side * stride; ++i)
                target[i] += weight * source[i];
        }
}

}

OSGSDF_VECTORISED Voxels::Block combined(const Voxels::Block& block, const Values& tool, const Voxels::Colors* colors,
                                         const SculptStep& step)
{
    const float sign = step.brush == Brush::Carve ? -1.0f : 1.0f, blend = step.blend, fade = std::max(blend, leastFade);
    const Values before = block.allValues();
    Values after, weights; // NOLINT(cppcoreguidelines-pro-type-member-init)
    glsl::Formulas formulas;
    for (int i = 0; i < voxelCount; ++i)
    {
        // The blend dies out towards the edge of the band, beyond which the tool has no distances.
        const float room = glsl::max(sculptBand - tool[i], 1e-6f), own = sign * before[i];
        const float value = formulas.osgSDF_quadraticUnion(own, tool[i], glsl::min(blend + 1e-6f, room)).x;
        after[i] = sign * glsl::max(value, -sculptBand);
        weights[i] = formulas.osgSDF_quadraticUnion(own, tool[i], glsl::min(fade, room)).y * glsl::min(room, 1.0f);
    }
    Voxels::Block result = withValues(block, before, after);
    // As a cutter with no colour does, a carving shows what was there.
    if (step.brush == Brush::Add || step.color != 0)
        result.colors = mixed(block, colors, step.color, weights);
    return result;
}

OSGSDF_VECTORISED Voxels::Block painted(const Voxels::Block& block, const Values& tool, const SculptStep& step)
{
    const float fade = std::max(step.blend, leastFade), strength = step.strength;
    Values weights; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int i = 0; i < voxelCount; ++i)
        weights[i] = strength * glsl::smoothstep(0.0f, 1.0f, (0.5f * leastFade - tool[i]) / fade);
    return {block.values, block.least, block.most, mixed(block, nullptr, step.color, weights)};
}

OSGSDF_VECTORISED Voxels::Block smoothed(const BlockMap& blocks, const osg::Vec3i& place, const Values& tool,
                                         const SculptStep& step)
{
    const float radius = step.points.front().w();
    const int reach = std::clamp(static_cast<int>(radius), 1, widestBlur), width = side + 2 * reach;
    std::vector<float> kernel(2 * reach + 1);
    for (int i = -reach; i <= reach; ++i)
        kernel[i + reach] = std::exp(-2.0f * static_cast<float>(i * i) / static_cast<float>(reach * reach));
    const float sum = std::accumulate(kernel.begin(), kernel.end(), 0.0f);
    for (float& weight : kernel)
        weight /= sum;

    const IndexBox region = Voxels::voxelsOf(place).grown(reach);
    std::vector<float> values(region.count()), scratch(region.count());
    region.coarsened(Voxels::blockShift).forEach([&](const osg::Vec3i& other) {
        blockIn(blocks, other).read(other, region, values.data());
    });
    convolve(values.data(), scratch.data(), width * width, width, 1, kernel);
    convolve(scratch.data(), values.data(), width, width, side, kernel);
    convolve(values.data(), scratch.data(), 1, width, side * side, kernel);

    const Voxels::Block& block = blockIn(blocks, place);
    const Values before = block.allValues();
    const float fade = glsl::min(glsl::max(0.7f * radius, 1.0f), sculptBand), strength = step.strength;
    Values after; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int i = 0; i < voxelCount; ++i)
    {
        // Rounding errors would give every uniform block values of its own.
        const float change = strength * glsl::smoothstep(0.0f, 1.0f, -tool[i] / fade) * (scratch[i] - before[i]);
        after[i] = before[i] + (std::abs(change) > 1e-4f ? change : 0.0f);
    }
    return withValues(block, before, after);
}

}
