#include <osgSDF/src/bricks/BrickSamples.h>

#include <osgSDF/src/util/GlslTypes.h>

namespace osgSDF {
namespace {

using OctantSamples = OctantInterpolant::Samples;

OSGSDF_VECTORISED void unpackOctant(const float* texels, const float* colors, int first, float half,
                                    OctantSamples& samples)
{
    std::array<std::int32_t, 32> gradients{};
    OctantSamples::Channel packedColors{};
    samples.value = {};
    for (int i = 0; i < 27; ++i)
    {
        const int sample = first + samplesOfOctant[i];
        samples.value[i] = texels[2 * sample];
        gradients[i] = bitsOf(texels + 2 * sample + 1);
        packedColors[i] = colors ? colors[sample] : 0.0f;
    }
    for (int i = 0; i < 32; ++i)
    {
        const float factor = half > 0.0f ? std::abs(samples.value[i] + half) : 1.0f;
        const osg::Vec3f gradient = unpackGradient(gradients[i]) * (half > 0.0f ? 2.0f * factor : 1.0f);
        samples.value[i] = (samples.value[i] + half) * factor;
        for (int axis = 0; axis < 3; ++axis)
        {
            samples.gradient[axis][i] = gradient[axis];
            samples.color[axis][i] = unpackColor(packedColors[i])[axis];
        }
    }
}

/** Turns the interpolated square of the distance to the middle of a sheet back into the distance to its surface. */
void takeRoot(float half, float& value, float& x, float& y, float& z)
{
    const float root = std::sqrt(std::abs(value));
    const float scale = 1.0f / glsl::max(glsl::max(2.0f * root, std::sqrt(x * x + y * y + z * z)), 1e-20f);
    value = std::copysign(root, value) - half;
    x *= scale;
    y *= scale;
    z *= scale;
}

/** The value, the gradient and the colour of one sample, so that they are blended at once. */
using Sample = Lanes;

Sample sampleOf(const OctantSamples& s, int i)
{
    return {s.value[i],    s.gradient[0][i], s.gradient[1][i], s.gradient[2][i],
            s.color[0][i], s.color[1][i],    s.color[2][i],    0.0f};
}

/** Each end is extrapolated along half of its gradient, and the results are blended. That is done for each axis in
 * turn. */
Sample blend(const Sample& a, const Sample& b, int axis, float t, float spacing)
{
    constexpr Sample valueOnly{1};
    const float bulge = 0.5f * spacing * t * (1.0f - t) * (a[1 + axis] - b[1 + axis]);
    return eachLane([&](int i) { return a[i] * (1.0f - t) + b[i] * t + valueOnly[i] * bulge; });
}

OSGSDF_VECTORISED void upsampleOctant(const OctantSamples& coarse, float spacing, float half, BrickSamples& child)
{
    std::array<Sample, 128> fine; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int i = 0; i < 27; ++i)
        fine[2 * samplesOfOctant[i]] = sampleOf(coarse, i);
    const auto halve = [&](int first, int axis, int stride) {
        for (const int i : {first + stride, first + 3 * stride})
            fine[i] = blend(fine[i - stride], fine[i + stride], axis, 0.5f, spacing);
    };
    for (int z = 0; z < 5; z += 2)
    {
        for (int y = 0; y < 5; y += 2)
            halve(sampleAt({0, y, z}), 0, 1);
        for (int x = 0; x < 5; ++x)
            halve(sampleAt({x, 0, z}), 1, 5);
    }
    for (int i = 0; i < 25; ++i)
        halve(i, 2, 25);
    std::fill(fine.begin() + sampleCount, fine.end(), Sample());
    for (int i = 0; i < 128; ++i)
        child.set(i, fine[i][0], {fine[i][1], fine[i][2], fine[i][3]}, {fine[i][4], fine[i][5], fine[i][6]});
    if (half > 0.0f)
        for (int i = 0; i < 128; ++i)
            takeRoot(half, child.value[i], child.gradient[0][i], child.gradient[1][i], child.gradient[2][i]);
}

/** `first` is the cell's lowest corner among the octant's samples, and `t` runs from 0 to 1 across it. */
Sample interpolate(const OctantSamples& samples, int first, const osg::Vec3f& t, float spacing)
{
    const auto alongX = [&](int i) { return blend(sampleOf(samples, i), sampleOf(samples, i + 1), 0, t.x(), spacing); };
    const auto alongY = [&](int i) { return blend(alongX(i), alongX(i + 3), 1, t.y(), spacing); };
    return blend(alongY(first), alongY(first + 9), 2, t.z(), spacing);
}

/** As interpolate(), with a lane for each cell. At its centre, all corners weigh the same. */
OSGSDF_VECTORISED ColoredSamples interpolateCenters(const OctantSamples& samples, float spacing, float half)
{
    // The loops run over all samples as if each began a cell, since that needs no shuffling until the end.
    const auto sumOverCorners = [](const OctantSamples::Channel& c, float x, float y, float z) {
        std::array<float, 16> sums; // NOLINT(cppcoreguidelines-pro-type-member-init)
        OSGSDF_KEEP_LOOP
        for (int i = 0; i < 16; ++i)
            sums[i] = c[i] + x * c[i + 1] + y * (c[i + 3] + x * c[i + 4]) +
                      z * (c[i + 9] + x * c[i + 10] + y * (c[i + 12] + x * c[i + 13]));
        return Lanes{sums[0], sums[1], sums[3], sums[4], sums[9], sums[10], sums[12], sums[13]};
    };
    const auto meanOf = [&](const OctantSamples::Channel& c) { return scaled(sumOverCorners(c, 1, 1, 1), 0.125f); };
    const auto& [value, gradient, color] = samples;
    ColoredSamples result{{{meanOf(gradient[0]), meanOf(gradient[1]), meanOf(gradient[2])}, meanOf(value)},
                          {meanOf(color[0]), meanOf(color[1]), meanOf(color[2])}};
    const LanePoints bulge{sumOverCorners(gradient[0], -1, 1, 1), sumOverCorners(gradient[1], 1, -1, 1),
                           sumOverCorners(gradient[2], 1, 1, -1)};
    LaneSamples& field = result.field;
    field.value =
        eachLane([&](int i) { return field.value[i] + spacing / 32 * (bulge.x[i] + bulge.y[i] + bulge.z[i]); });
    if (half > 0.0f)
    {
        OSGSDF_KEEP_LOOP
        for (int i = 0; i < laneCount; ++i)
            takeRoot(half, field.value[i], field.gradient.x[i], field.gradient.y[i], field.gradient.z[i]);
    }
    return result;
}

/** For each axis, 1 for the samples that have a next one along it. */
const std::array<BrickSamples::Channel, 3> hasNext = [] {
    std::array<BrickSamples::Channel, 3> masks{};
    for (int i = 0; i < 3 * sampleCount; ++i)
        masks[i % 3][i / 3] = cornerOf(i / 3, 5)[i % 3] < 4 ? 1.0f : 0.0f;
    return masks;
}();

}

OSGSDF_VECTORISED void pack(const BrickSamples& samples, float* texels, float* colors)
{
    std::array<std::int32_t, 128> bits; // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int i = 0; i < 128; ++i)
        bits[i] = normalFloatBit | samples.isPinned[i] * pinnedBit;
    const auto addField = [&](BrickSamples::Channel channel, float lowest, int shift) {
        // As one loop, these would not be vectorised.
        for (float& component : channel)
            component = glsl::min(glsl::max(lowest, component), 1.0f);
        for (int i = 0; i < 128; ++i)
            bits[i] |= static_cast<std::int32_t>(255.0f * channel[i] + (0.5f - 255.0f * lowest)) << shift;
    };
    for (int axis = 0; axis < 3; ++axis)
        addField(samples.gradient[axis], -1.0f, 9 * axis);
    BrickSamples::Channel packed;
    std::memcpy(packed.data(), bits.data(), sizeof packed);
    for (int i = 0; i < sampleCount; ++i)
        std::tie(texels[2 * i], texels[2 * i + 1]) = std::pair(samples.value[i], packed[i]);
    if (!colors)
        return;
    bits = {};
    for (int axis = 0; axis < 3; ++axis)
        addField(samples.color[axis], 0.0f, 8 * axis);
    for (int i = 0; i < sampleCount; ++i)
        colors[i] = static_cast<float>(bits[i]);
}

// The interpolant is steepest near a sample, where it has the derivative of a parabola along each edge.
OSGSDF_VECTORISED float lipschitzOf(const BrickSamples& samples, float spacing)
{
    BrickSamples::Channel squares{};
    for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 5)
    {
        const BrickSamples::Channel& gradient = samples.gradient[axis];
        BrickSamples::Channel ahead{}, behind{};
        for (int i = 0; i < sampleCount - stride; ++i)
        {
            const float chord = (samples.value[i + stride] - samples.value[i]) / spacing;
            const float bend = 0.5f * (gradient[i + stride] - gradient[i]);
            ahead[i] = hasNext[axis][i] * std::abs(chord - bend);
            behind[i + stride] = hasNext[axis][i] * std::abs(chord + bend);
        }
        for (int i = 0; i < 128; ++i)
            squares[i] += osg::square(glsl::max(ahead[i], behind[i]));
    }
    Lanes steepest{};
    for (int first = 0; first < 128; first += laneCount)
        steepest = eachLane([&](int i) { return glsl::max(steepest[i], squares[first + i]); });
    return std::sqrt(highest(steepest));
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
OctantInterpolant::OctantInterpolant(const float* texels, const float* colors, int octant, float spacing,
                                     float sheetHalfThickness)
    : _spacing(spacing), _sheetHalfThickness(sheetHalfThickness)
{
    unpackOctant(texels, colors, sampleAt(cornerOf(octant, 2) * 2), sheetHalfThickness, _samples);
}

float OctantInterpolant::valueAt(const osg::Vec3f& at) const
{
    const osg::Vec3i cell(at.x() < 1.0f ? 0 : 1, at.y() < 1.0f ? 0 : 1, at.z() < 1.0f ? 0 : 1);
    Sample sample = interpolate(_samples, cell.x() + 3 * cell.y() + 9 * cell.z(), at - toVec3f(cell), _spacing);
    if (_sheetHalfThickness > 0.0f)
        takeRoot(_sheetHalfThickness, sample[0], sample[1], sample[2], sample[3]);
    return sample[0];
}

ColoredSamples OctantInterpolant::atCellCenters() const
{
    return interpolateCenters(_samples, _spacing, _sheetHalfThickness);
}

void OctantInterpolant::upsample(BrickSamples& child) const
{
    upsampleOctant(_samples, _spacing, _sheetHalfThickness, child);
}

}
