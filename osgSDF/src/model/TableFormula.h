#pragma once

#include <osgSDF/src/model/Formula.h>

// As Formula.h, for the formulas that read their parameters from a table: see shaders/shared/tables.glsl.

namespace osgSDF::glsl {

// NOLINTBEGIN(readability-identifier-naming): the names are GLSL's.
using uint = std::uint32_t;
using osgSDF_Image = const Raster*;

struct ivec2
{
    /** Out of range, GLSL gives some number, where C++ may do anything. */
    explicit ivec2(vec2 v) : x(whole(v.x)), y(whole(v.y)) {}
    ivec2(uint column, uint row) : x(static_cast<int>(column)), y(static_cast<int>(row)) {}
    static int whole(float value) { return std::abs(value) < 2e9f ? static_cast<int>(value) : 0; }
    int x, y;
};
// NOLINTEND(readability-identifier-naming)

inline float uintBitsToFloat(uint bits)
{
    float value = 0.0f;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

inline uint floatBitsToUint(float value)
{
    uint bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

inline vec3 mix(vec3 a, vec3 b, float weight)
{
    return a + (b - a) * weight;
}

inline float smoothstep(float from, float to, float x)
{
    const float t = clamp((x - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3.0f - 2.0f * t);
}

/** For an image of one or two channels. With one, y is the same as x. */
inline vec4 osgSDF_texel(osgSDF_Image image, ivec2 at) // NOLINT(readability-identifier-naming): the name is GLSL's.
{
    const float* texel = &image->values[(static_cast<std::size_t>(at.y) * image->width + at.x) * image->channels];
    return {texel[0], texel[image->channels - 1], 0.0f, 1.0f};
}

/** The shared modules that read a table, and the base of each shape's own formulas that do. */
struct TableFormulas : Formulas
{
    explicit TableFormulas(const std::vector<Texel>& table) : numbers(table) {}

    vec4 osgSDF_number(int index) const
    {
        const Texel& texel = numbers[static_cast<std::size_t>(index)];
        return {texel[0], texel[1], texel[2], texel[3]};
    }
    const std::vector<Texel>& numbers;

#define OSGSDF_UNUSED [[maybe_unused]]
#include <shaders/shared/tables.glsl>

#include <shaders/shared/noise.glsl>

#include <shaders/shared/box_tree.glsl>
#include <shaders/shared/bumps.glsl>
#include <shaders/shared/polygon.glsl>
#include <shaders/shared/warps.glsl>
};

}

namespace osgSDF {

/** A function's name in GLSL, and the same code compiled for the CPU. */
template <class Result, class... Parameters>
struct TableFunction
{
    std::string_view name;
    Result (*call)(const std::vector<Texel>& numbers, Parameters...) = nullptr;
};

// clang-format off
#define OSGSDF_FUNCTION(Formulas, function) {#function, [](const std::vector<Texel>& table, auto... arguments) { \
    return invokeWithFirst<&Formulas::function>(Formulas{glsl::TableFormulas(table)}, arguments...); }}
// clang-format on

/** A complex primitive whose field is one formula of its table and of at most one image. */
class TablePrimitive : public ComplexPrimitive
{
public:
    using Table = glsl::TableFormulas::osgSDF_Table;

    /** shaders/shared/tables.glsl describes them. Only the first is needed, and each may leave out the image. */
    struct Functions
    {
        TableFunction<glsl::vec4, glsl::vec3, Table, glsl::osgSDF_Image> field;
        TableFunction<glsl::vec2, glsl::vec3, glsl::vec3, float, Table, glsl::osgSDF_Image> line = {};
        TableFunction<glsl::vec3, glsl::vec3, glsl::vec4, Table, glsl::osgSDF_Image> color = {};

        ShaderCode code(bool readsImage = false) const;
    };

    explicit TablePrimitive(const Functions& formulas, const std::shared_ptr<const Raster>& image = {});

    LaneSamples sample(const LanePoints& points) const override;
    std::optional<osg::Vec4f> colorAt(const osg::Vec3f& point) const override;

    const Functions functions;

private:
    glsl::osgSDF_Image _image;
};

}
