#pragma once

#include <osgSDF/tree/Formulas.h>

#include <array>
#include <cstddef>
#include <utility>

// A primitive's formula, run on eight points at once.

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define OSGSDF_VECTORISED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define OSGSDF_VECTORISED
#endif

// A compiler that unrolls a short loop first does not vectorise it afterwards.
#ifdef __GNUC__
#define OSGSDF_KEEP_LOOP _Pragma("GCC unroll 1")
#else
#define OSGSDF_KEEP_LOOP
#endif

namespace osgSDF {

constexpr int laneCount = 8;
using Lanes = std::array<float, laneCount>;

struct LanePoints
{
    Lanes x, y, z;
};

struct LaneSamples
{
    LanePoints gradient;
    Lanes value;
};

struct LaneIntervals
{
    Lanes low;
    Lanes high;
};

template <class Function>
Lanes eachLane(Function function)
{
    Lanes result;
    OSGSDF_KEEP_LOOP
    for (int lane = 0; lane < laneCount; ++lane)
        result[lane] = function(lane);
    return result;
}

inline Lanes allLanes(float value)
{
    return eachLane([&](int) { return value; });
}

/** What a formula takes after its point. */
using Arguments = std::array<float, 4>;

struct Kernel
{
    LaneSamples (*sample)(const LanePoints&, const Arguments&);
    unsigned argumentCount;
};

template <auto formula, std::size_t... argument>
OSGSDF_VECTORISED LaneSamples sampleLanes(const LanePoints& points, const Arguments& arguments)
{
    LaneSamples samples;
    [[maybe_unused]] const Arguments local = arguments;
    OSGSDF_KEEP_LOOP
    for (int lane = 0; lane < laneCount; ++lane)
    {
        const glsl::vec4 sample =
            (glsl::Formulas().*formula)({points.x[lane], points.y[lane], points.z[lane]}, local[argument]...);
        samples.gradient.x[lane] = sample.x;
        samples.gradient.y[lane] = sample.y;
        samples.gradient.z[lane] = sample.z;
        samples.value[lane] = sample.w;
    }
    return samples;
}

template <class... Lengths>
constexpr auto argumentsOf(glsl::vec4 (glsl::Formulas::*)(glsl::vec3, Lengths...))
{
    return std::index_sequence_for<Lengths...>();
}

template <auto formula, std::size_t... argument>
constexpr Kernel makeKernel(std::index_sequence<argument...>)
{
    return {&sampleLanes<formula, argument...>, sizeof...(argument)};
}

template <auto formula>
constexpr Kernel kernelOf = makeKernel<formula>(argumentsOf(formula));

}
