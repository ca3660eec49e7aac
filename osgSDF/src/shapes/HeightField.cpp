#include <osgSDF/HeightField>

#include <osgSDF/src/model/TableFormula.h>

namespace osgSDF {
namespace {

float& pixel(Raster& raster, int x, int y)
{
    return raster.values[static_cast<std::size_t>(y) * raster.width + x];
}

/** Each pixel is the greatest of those from (step x + from, step y + from) to (step x + to, step y + to). */
Raster greatestOf(Raster& source, int step, int from, int to)
{
    Raster result{(source.width - 1) / step + 1, (source.height - 1) / step + 1, 1, {}};
    for (int y = 0; y < result.height; ++y)
        for (int x = 0; x < result.width; ++x)
        {
            float greatest = 0.0f;
            for (int v = std::max(step * y + from, 0); v <= std::min(step * y + to, source.height - 1); ++v)
                for (int u = std::max(step * x + from, 0); u <= std::min(step * x + to, source.width - 1); ++u)
                    greatest = std::max(greatest, pixel(source, u, v));
            result.values.push_back(greatest);
        }
    return result;
}

/** The longest gradient in the cell above and to the right of each sample. */
Raster gradientsOf(Raster& heights, const osg::Vec2d& density)
{
    Raster gradients{heights.width, heights.height, 1, std::vector(heights.values.size(), 0.0f)};
    for (int y = 0; y + 1 < heights.height; ++y)
        for (int x = 0; x + 1 < heights.width; ++x)
        {
            const auto rise = [&](int u, int v, int perX) {
                return std::abs(pixel(heights, x + u + perX, y + v + 1 - perX) - pixel(heights, x + u, y + v));
            };
            pixel(gradients, x, y) = static_cast<float>(osg::Vec2d(density.x() * std::max(rise(0, 0, 1), rise(0, 1, 1)),
                                                                   density.y() * std::max(rise(0, 0, 0), rise(1, 0, 0)))
                                                            .length());
        }
    return gradients;
}

/** A side of one pixel gets two, so that there is a cell between them. */
Raster scaledHeights(const Raster* image, double scale)
{
    const Raster flat{1, 1, 1, {0.0f}};
    const Raster& source = image ? *image : flat;
    Raster heights{std::max(source.width, 2), std::max(source.height, 2), 1, {}};
    heights.values.reserve(static_cast<std::size_t>(heights.width) * heights.height);
    for (int y = 0; y < heights.height; ++y)
        for (int x = 0; x < heights.width; ++x)
            heights.values.push_back(static_cast<float>(
                scale * source.values[static_cast<std::size_t>(y % source.height) * source.width + x % source.width]));
    return heights;
}

/** With a byte for each of red, green and blue. */
Raster packedColors(const Raster* colors)
{
    Raster packed{colors ? colors->width : 0, colors ? colors->height : 0, 1, {}};
    for (std::size_t i = 0; colors && i < colors->values.size(); i += 4)
    {
        const auto byte = [&](int channel) {
            return std::round(255.0f * std::clamp(colors->values[i + channel], 0.0f, 1.0f));
        };
        packed.values.push_back(byte(0) + 256.0f * byte(1) + 65536.0f * byte(2));
    }
    return packed;
}

/** The heights, with the levels side by side above them, and then any colours. Tells `numbers` where those start. */
Raster atlasOf(Raster& heights, std::vector<Raster>& levels, const Raster* colors, std::vector<Texel>& numbers)
{
    Raster packed = packedColors(colors);
    int levelsWidth = 0;
    for (const Raster& level : levels)
        levelsWidth += level.width;
    const int firstColorRow = heights.height + levels.front().height;
    Raster atlas{std::max({heights.width, levelsWidth, packed.width}), firstColorRow + packed.height, 1, {}};
    atlas.values.resize(static_cast<std::size_t>(atlas.width) * atlas.height);
    const auto blit = [&](Raster& part, int x, int y) {
        for (int row = 0; row < part.height; ++row)
            std::copy_n(&pixel(part, 0, row), part.width, &pixel(atlas, x, y + row));
    };
    blit(heights, 0, 0);
    blit(packed, 0, firstColorRow);
    numbers.push_back(texelOf(packed.width, packed.height, firstColorRow));
    int x = 0;
    for (Raster& level : levels)
    {
        blit(level, x, heights.height);
        numbers.push_back(texelOf(x, heights.height));
        x += level.width;
    }
    return atlas;
}

}

struct HeightFieldFormulas : TableFormulas
{
    // BEGIN GLSL
    // A block, cut off at heights that are bilinear between samples. The field is z less the height, which
    // overestimates the distance on a hillside. Above the samples, the image holds a pyramid of local Lipschitz
    // bounds: the longest gradient within 4, 8, 16... samples.
    // Table: the block's half sides, and the height of its middle; samples for each unit of length, and the last
    // sample's indices; the colours' width, height and first row; for each level of the pyramid, the texel where it
    // starts.
    vec2 osgSDF_samplePosition(vec3 p, int at)
    {
        vec4 grid = osgSDF_number(at + 1);
        return vec2(p.x * grid.x + 0.5f * grid.z, p.y * grid.y + 0.5f * grid.w);
    }

    vec4 osgSDF_aboveSamples(vec3 p, int at, osgSDF_Image image)
    {
        vec4 grid = osgSDF_number(at + 1);
        vec2 position = osgSDF_samplePosition(p, at);
        vec2 within = vec2(clamp(position.x, 0.0f, grid.z), clamp(position.y, 0.0f, grid.w));
        vec2 cell = vec2(min(floor(within.x), grid.z - 1.0f), min(floor(within.y), grid.w - 1.0f));
        vec2 f = within - cell;
        float first = osgSDF_texel(image, ivec2(cell)).x;
        float perX = osgSDF_texel(image, ivec2(cell + vec2(1.0f, 0.0f))).x - first;
        float perY = osgSDF_texel(image, ivec2(cell + vec2(0.0f, 1.0f))).x - first;
        float twist = osgSDF_texel(image, ivec2(cell + vec2(1.0f, 1.0f))).x - first - perX - perY;
        return vec4(within.x == position.x ? -(perX + twist * f.y) * grid.x : 0.0f,
                    within.y == position.y ? -(perY + twist * f.x) * grid.y : 0.0f, 1.0f,
                    p.z - (first + perX * f.x + (perY + twist * f.x) * f.y));
    }

    vec4 osgSDF_heightBlock(vec3 p, int at)
    {
        vec4 block = osgSDF_number(at);
        return osgSDF_box(vec3(p.x, p.y, p.z - block.w), block.x, block.y, block.z, 0.0f);
    }

    vec4 osgSDF_heightField(vec3 p, osgSDF_Table table, osgSDF_Image image)
    {
        vec4 above = osgSDF_aboveSamples(p, table.at, image);
        vec4 block = osgSDF_heightBlock(p, table.at);
        return above.w >= block.w ? above : block;
    }

    vec2 osgSDF_heightFieldLine(vec3 p, vec3 travel, float sense, osgSDF_Table table, osgSDF_Image image)
    {
        vec4 grid = osgSDF_number(table.at + 1);
        float samples = min(max(abs(travel.x) * grid.x, abs(travel.y) * grid.y), max(grid.z, grid.w));
        float level = max(floor(log2(max(samples, 1.0f))) - 1.0f, 0.0f);
        vec2 position = osgSDF_samplePosition(p, table.at);
        vec2 texel = vec2(clamp(position.x, 0.0f, grid.z), clamp(position.y, 0.0f, grid.w)) * exp2(-2.0f - level);
        float lipschitz = osgSDF_texel(image, ivec2(texel + osgSDF_xy(osgSDF_number(table.at + 3 + int(level))))).x;

        float above = osgSDF_aboveSamples(p, table.at, image).w;
        float aboveEnd = above + travel.z - sense * lipschitz * length(vec2(travel.x, travel.y));
        vec4 block = osgSDF_heightBlock(p, table.at);
        return sense < 0.0f ? vec2(-max(above, block.w), -max(aboveEnd, osgSDF_heightBlock(p + travel, table.at).w))
               : above > block.w ? vec2(above, aboveEnd)
                                 : vec2(block.w, block.w + dot(osgSDF_xyz(block), travel));
    }

    vec3 osgSDF_heightFieldColor(vec3 p, OSGSDF_UNUSED vec4 field, osgSDF_Table table, osgSDF_Image image)
    {
        vec4 block = osgSDF_number(table.at);
        vec4 colors = osgSDF_number(table.at + 2);
        vec2 position = vec2(clamp((0.5f + 0.5f * p.x / block.x) * colors.x - 0.5f, 0.0f, colors.x - 1.0f),
                             clamp((0.5f + 0.5f * p.y / block.y) * colors.y - 0.5f, 0.0f, colors.y - 1.0f));
        vec3 color = vec3(0.0f);
        for (int corner = 0; corner < 4; ++corner)
        {
            vec2 texel = vec2(floor(position.x) + float(corner & 1), floor(position.y) + float(corner >> 1));
            vec2 within = vec2(min(texel.x, colors.x - 1.0f), min(texel.y, colors.y - 1.0f) + colors.z);
            uint bits = uint(osgSDF_texel(image, ivec2(within)).x);
            color = color + vec3(float(bits & 255u), float(bits >> 8u & 255u), float(bits >> 16u)) *
                                ((1.0f - abs(position.x - texel.x)) * (1.0f - abs(position.y - texel.y)) / 255.0f);
        }
        return color;
    }
    // END GLSL

    static TablePrimitive::Functions functions(bool hasColors)
    {
        TablePrimitive::Functions all{OSGSDF_FUNCTION(HeightFieldFormulas, osgSDF_heightField),
                                      OSGSDF_FUNCTION(HeightFieldFormulas, osgSDF_heightFieldLine)};
        if (hasColors)
            all.color = OSGSDF_FUNCTION(HeightFieldFormulas, osgSDF_heightFieldColor);
        return all;
    }

    static std::shared_ptr<const ComplexPrimitive> make(const HeightField& field, const Raster* image,
                                                        const Raster* colors)
    {
        const osg::Vec3d size = field.getSize();
        Raster heights = scaledHeights(image, size.z());
        const osg::Vec2d density((heights.width - 1) / size.x(), (heights.height - 1) / size.y());

        const auto [lowest, highest] = std::minmax_element(heights.values.begin(), heights.values.end());
        const double bottom = std::min(*lowest, 0.0f) - field.getBase();
        const osg::BoundingBoxd box(-size.x() / 2, -size.y() / 2, bottom, size.x() / 2, size.y() / 2, *highest);
        std::vector<Texel> numbers{texelOf(box._max - box.center(), box.center().z()),
                                   texelOf(density.x(), density.y(), heights.width - 1, heights.height - 1)};

        Raster gradients = gradientsOf(heights, density);
        Raster blocks = greatestOf(gradients, 4, 0, 3);
        std::vector<Raster> levels;
        for (int samples = 2; samples < 4 * std::max(heights.width, heights.height); samples *= 2)
        {
            levels.push_back(greatestOf(blocks, 1, -1, 1));
            blocks = greatestOf(blocks, 2, 0, 1);
        }

        Raster atlas = atlasOf(heights, levels, colors, numbers);
        const auto complex = std::make_shared<TablePrimitive>(functions(colors != nullptr),
                                                              std::make_shared<const Raster>(std::move(atlas)));
        complex->code.yieldsColor = true;
        complex->numbers = std::move(numbers);
        complex->box = box;
        complex->thickness = static_cast<float>(std::min({size.x(), size.y(), *lowest - bottom}));
        complex->lipschitz = std::hypot(1.0f, blocks.values.front());
        complex->work = 4.0f;
        return complex;
    }
};

void HeightField::describe(ShapeType& type) const
{
    type.addImage("Image", _image, "grey", 8192);
    type.addLength("Size", _size, Property::Range::Positive);
    type.addLength("Base", _base);
    type.addImage("Colors", _colors, "red green blue alpha", 4096);
    type.formula = HeightFieldFormulas::functions(true).code(true);
    type.formula->yieldsColor = true;
    type.makeComplex = [](const ComplexRequest& request) {
        const auto& field = static_cast<const HeightField&>(request.shape);
        return HeightFieldFormulas::make(field, field._image ? field._image->raster.get() : nullptr,
                                         field._colors ? field._colors->raster.get() : nullptr);
    };
}

}
