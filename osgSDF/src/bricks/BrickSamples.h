// The samples of one brick: how they are packed into texels, and interpolated as shaders/shared/bricks.glsl does.

#pragma once

#include <osgSDF/src/util/Lanes.h>

#include <osg/Vec3i>

#include <cstdint>
#include <cstring>

namespace osgSDF {

constexpr int sampleCount = 125;
using SampleSet = std::array<bool, 128>;

/** The place of an element in a cubic array, in which X varies fastest. */
inline osg::Vec3i cornerOf(int index, int side)
{
    return {index % side, index / side % side, index / side / side};
}

inline osg::Vec3f toVec3f(const osg::Vec3i& v)
{
    return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

inline int sampleAt(const osg::Vec3i& at)
{
    return at.x() + 5 * at.y() + 25 * at.z();
}

/** The 3 x 3 x 3 samples of an octant, counted from its first. */
constexpr std::array<int, 27> samplesOfOctant{0,  1,  2,  5,  6,  7,  10, 11, 12, 25, 26, 27, 30, 31,
                                              32, 35, 36, 37, 50, 51, 52, 55, 56, 57, 60, 61, 62};

inline const std::array<osg::Vec3f, sampleCount> placeOfSample = [] {
    std::array<osg::Vec3f, sampleCount> places;
    for (int i = 0; i < sampleCount; ++i)
        places[i] = toVec3f(cornerOf(i, 5));
    return places;
}();

/** A structure of arrays, padded to whole lanes, so that loops over it are vectorised. */
struct BrickSamples
{
    using Channel = std::array<float, 128>;

    void set(int i, float newValue, const osg::Vec3f& newGradient, const osg::Vec3f& newColor)
    {
        value[i] = newValue;
        for (int axis = 0; axis < 3; ++axis)
            std::tie(gradient[axis][i], color[axis][i]) = std::pair(newGradient[axis], newColor[axis]);
    }

    Channel value = {};
    std::array<Channel, 3> gradient = {};
    std::array<Channel, 3> color = {};
    /** These are the parent's interpolant, and not the source's values. */
    SampleSet isPinned = {};
};

// A gradient has nine bits for each component and one for `isPinned`, in a bit pattern that is a normal float. A colour
// has eight for each component, as a whole number.
constexpr std::int32_t normalFloatBit = 1 << 29;
constexpr std::int32_t pinnedBit = 1 << 27;

inline std::int32_t bitsOf(const float* number)
{
    std::int32_t bits = 0;
    std::memcpy(&bits, number, sizeof bits);
    return bits;
}

inline osg::Vec3f unpackGradient(std::int32_t bits)
{
    return toVec3f(osg::Vec3i(bits & 511, bits >> 9 & 511, bits >> 18 & 511) - osg::Vec3i(255, 255, 255)) *
           (1.0f / 255.0f);
}

/** Writes two floats for each sample to `texels`, and one to `colors` unless that is null. */
void pack(const BrickSamples& samples, float* texels, float* colors);

struct StoredSample
{
    float value;
    osg::Vec3f gradient;
    bool isPinned;
};

inline StoredSample unpack(const float* texel)
{
    const std::int32_t bits = bitsOf(texel + 1);
    return {texel[0], unpackGradient(bits), (bits & pinnedBit) != 0};
}

inline osg::Vec3f unpackColor(float packed)
{
    const auto bits = static_cast<std::int32_t>(packed);
    return toVec3f({bits & 255, bits >> 8 & 255, bits >> 16}) * (1.0f / 255.0f);
}

/** The Lipschitz constant of the samples' interpolant. */
float lipschitzOf(const BrickSamples& samples, float spacing);

struct ColoredSamples
{
    LaneSamples field;
    LanePoints color;
};

/** The field and the colour within one octant of a packed brick. */
class OctantInterpolant
{
public:
    /** `colors` may be null. */
    OctantInterpolant(const float* texels, const float* colors, int octant, float spacing, float sheetHalfThickness);

    /** `at` counts samples from the octant's corner. */
    float valueAt(const osg::Vec3f& at) const;
    ColoredSamples atCellCenters() const;
    /** Sets all the samples of the octant's child. */
    void upsample(BrickSamples& child) const;
    /** Of one of samplesOfOctant. */
    osg::Vec3f colorOf(int i) const { return {_samples.color[0][i], _samples.color[1][i], _samples.color[2][i]}; }

    /** With sheets, it holds the square of the distance to their middle. */
    struct Samples
    {
        using Channel = std::array<float, 32>;
        Channel value;
        std::array<Channel, 3> gradient;
        std::array<Channel, 3> color;
    };

private:
    Samples _samples;
    float _spacing;
    float _sheetHalfThickness;
};

}
