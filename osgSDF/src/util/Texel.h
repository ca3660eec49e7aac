#pragma once

#include <osg/Vec3d>

#include <array>
#include <cstring>
#include <memory>
#include <vector>

namespace osgSDF {

/** One vec4 of a buffer or of a uniform array. */
using Texel = std::array<float, 4>;

/** Infinity becomes a number that a shader can square. */
inline float toGpu(double value)
{
    return static_cast<float>(std::fmax(std::fmin(value, 1e18), -1e18));
}

inline osg::Vec3f toGpu(const osg::Vec3d& v)
{
    return {toGpu(v.x()), toGpu(v.y()), toGpu(v.z())};
}

inline Texel texelOf(double x, double y = 0.0, double z = 0.0, double w = 0.0)
{
    return {toGpu(x), toGpu(y), toGpu(z), toGpu(w)};
}

inline Texel texelOf(const osg::Vec3d& xyz, double w = 0.0)
{
    return texelOf(xyz.x(), xyz.y(), xyz.z(), w);
}

/** These two take the structs of shaders/shared/layouts.h. */
template <class Record>
constexpr unsigned texelsIn = sizeof(Record) / sizeof(Texel);

template <class Record>
void append(std::vector<Texel>& texels, const Record& record)
{
    static_assert(sizeof(Record) % sizeof(Texel) == 0);
    texels.resize(texels.size() + texelsIn<Record>);
    std::memcpy(&texels[texels.size() - texelsIn<Record>], &record, sizeof record);
}

struct BrickPages;

/** An image in floats, which the CPU and the GPU read alike. Rows count from the bottom. */
struct Raster
{
    int width = 0;
    int height = 0;
    /** 1, 2 or 4. */
    int channels = 1;
    std::vector<float> values;
    /** In place of `values`, for an image that changes a little at a time. */
    std::shared_ptr<const BrickPages> pages = {};
};

/** Filters some rows of an RGBA image bilinearly, as GL does a texture that repeats. */
inline osg::Vec3f repeatingColor(const Raster& image, double u, double v, int firstRow, int rows)
{
    const double x = (u - std::floor(u)) * image.width + image.width - 0.5, y = (v - std::floor(v)) * rows + rows - 0.5;
    osg::Vec3f color;
    for (int corner = 0; corner < 4 && std::isfinite(x + y); ++corner)
    {
        const int column = static_cast<int>(x) + corner % 2, row = static_cast<int>(y) + corner / 2;
        const float* texel =
            &image.values[4 * (std::size_t(firstRow + row % rows) * image.width + column % image.width)];
        color += osg::Vec3f(texel[0], texel[1], texel[2]) * ((1 - std::abs(x - column)) * (1 - std::abs(y - row)));
    }
    return color;
}

}
