#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/ImageTextures.h>

#include <osgSDF/src/render/gpu/Upload.h>
#include <osgSDF/src/util/WeakCache.h>

namespace osgSDF {
namespace {

constexpr int pageWidth = bricksPerRow * texelsPerBrick;

void setSampling(GLenum target, GLint minFilter, GLint wrap)
{
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, minFilter);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        glTexParameteri(target, axis, wrap);
}

/** The pixels of an RGBA image at another size. They are in `scratch`, unless that is its own size. */
const float* pixelsAt(const Raster& image, int width, int height, std::vector<float>& scratch)
{
    if (width == image.width && height == image.height)
        return image.values.data();
    const int across = (image.width + width - 1) / width, along = (image.height + height - 1) / height;
    scratch.assign(std::size_t(4) * width * height, 1.0f);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x)
        {
            osg::Vec3f sum;
            for (int j = 0; j < along; ++j)
                for (int i = 0; i < across; ++i)
                    sum += repeatingColor(image, (x + (i + 0.5) / across) / width, (y + (j + 0.5) / along) / height, 0,
                                          image.height);
            sum /= static_cast<float>(across * along);
            std::copy_n(sum.ptr(), 3, &scratch[4 * (std::size_t(y) * width + x)]);
        }
    return scratch.data();
}

void load(const Raster& image, GLenum format, int longestSide)
{
    const int width = std::min(image.width, longestSide), height = std::min(image.height, longestSide);
    std::vector<float> scratch;
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), width, height, 0,
                 image.channels == 1   ? GL_RED
                 : image.channels == 2 ? GL_RG
                                       : GL_RGBA,
                 GL_FLOAT, pixelsAt(image, width, height, scratch));
}

void makeMipmaps(const ScopedBindings& bindings, GLenum target)
{
    const osg::GLExtensions& gl = bindings.extensions();
    setSampling(target, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
    // The anisotropic filters of Mesa's software drivers ignore the gradients that they are given.
    if (gl.isTextureFilterAnisotropicSupported && !bindings.capabilities().isSoftware && target != GL_TEXTURE_3D)
        glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8.0f);
    gl.glGenerateMipmap(target);
}

/** One row of a packable image, with two floats for each texel. */
void readRow(const Raster& image, int row, std::vector<float>& texels)
{
    texels.assign(std::size_t(2) * image.width, 0.0f);
    for (int x = 0; x < image.width && !image.pages; ++x)
        std::copy_n(&image.values[(std::size_t(row) * image.width + x) * image.channels], image.channels,
                    &texels[2 * x]);
    for (int column = 0; column < bricksPerRow && image.pages; ++column)
        if (const auto& brick = (*image.pages->rows[row])[column])
            std::copy(brick->begin(), brick->end(), &texels[column * brick->size()]);
}

}

void ImageTextures::bind(ScopedBindings& bindings, TextureUnit unit, GLenum target, Texture& texture, bool isStale,
                         const std::function<void()>& load)
{
    const bool isNew = texture.name == 0;
    if (isNew)
        glGenTextures(1, &texture.name);
    bindings.onUnit(unit, target, [&] {
        glBindTexture(target, texture.name);
        if (!isNew && !isStale)
            return;
        const ScopedUnpacking unpacking(bindings.extensions());
        load();
    });
}

bool ImageTextures::exchangeSources(Texture& texture, const Rasters& images)
{
    const bool areSame = std::equal(images.begin(), images.end(), texture.sources.begin(), texture.sources.end(),
                                    [](const auto& image, const GlOwner& source) { return source.lock() == image; });
    if (!areSame)
        texture.sources.assign(images.begin(), images.end());
    return !areSame;
}

void ImageTextures::updatePages(Texture& texture, const BrickPages& pages, int mostRows)
{
    if (const auto rows = static_cast<int>(pages.rows.size()); rows > texture.height)
    {
        // One that has to grow belongs to a shape that is being edited, so it gets room to spare.
        texture.height = std::min(texture.height > 0 ? 2 * rows : rows + rows / 8, mostRows);
        texture.rows.clear();
        setSampling(GL_TEXTURE_2D, GL_LINEAR, GL_REPEAT);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, pageWidth, texture.height, 0, GL_RG, GL_FLOAT, nullptr);
    }
    texture.rows.resize(pages.rows.size());
    std::vector<float> run;
    for (std::size_t row = 0; row < pages.rows.size(); ++row)
    {
        const std::shared_ptr<const BrickPages::Row> old = std::exchange(texture.rows[row], pages.rows[row]);
        for (int column = 0; column <= bricksPerRow && old != pages.rows[row]; ++column)
        {
            const BrickPages::Brick* brick = column < bricksPerRow ? (*pages.rows[row])[column].get() : nullptr;
            if (brick && !(old && (*old)[column].get() == brick))
                run.insert(run.end(), brick->begin(), brick->end());
            else if (const auto width = static_cast<int>(run.size() / 2); width > 0)
            {
                glTexSubImage2D(GL_TEXTURE_2D, 0, column * texelsPerBrick - width, static_cast<int>(row), width, 1,
                                GL_RG, GL_FLOAT, run.data());
                run.clear();
            }
        }
    }
}

void ImageTextures::bindExact(ScopedBindings& bindings, TextureUnit unit, const std::shared_ptr<const Raster>& image,
                              const Rasters& others)
{
    const int side = bindings.capabilities().textureSide;
    const bool isShared =
        image->pages &&
        std::none_of(others.begin(), std::find(others.begin(), others.end(), image), [&](const auto& other) {
            return other->pages && other->pages->identity == image->pages->identity;
        });
    Texture& texture = _single[isShared ? GlOwner(image->pages->identity) : GlOwner(image)];
    bind(bindings, unit, GL_TEXTURE_2D, texture, image->pages && texture.rows != image->pages->rows, [&] {
        if (image->pages)
            return updatePages(texture, *image->pages, std::min<int>(side, maxBricks / bricksPerRow));
        setSampling(GL_TEXTURE_2D, GL_LINEAR, GL_REPEAT);
        load(*image, image->channels == 1 ? GL_R32F : image->channels == 2 ? GL_RG32F : GL_RGBA32F, side);
    });
}

bool ImageTextures::bindPacked(ScopedBindings& bindings, const Rasters& images)
{
    constexpr std::size_t side = LayeredTexture::side;
    std::vector<osg::Vec2f> places;
    std::size_t rows = 1;
    for (const std::shared_ptr<const Raster>& image : images)
    {
        places.emplace_back(static_cast<float>(rows), static_cast<float>(image->width));
        rows += isPackable(*image) ? std::size_t(image->width) * image->height / side + 1 : 0;
    }
    if (rows * side > LayeredTexture::capacity)
        return false;
    Texture& texture =
        _packed[*std::find_if(images.begin(), images.end(), [](const auto& image) { return isPackable(*image); })];
    bind(bindings, packedImagesUnit, GL_TEXTURE_2D_ARRAY, texture, exchangeSources(texture, images), [&] {
        const LayeredTexture layers{bindings.extensions(), GL_RG32F};
        layers.allocate(rows * side);
        layers.write(0, places.data(), places.size());
        std::vector<float> texels;
        for (std::size_t i = 0; i < images.size(); ++i)
            for (int row = 0; row < images[i]->height && isPackable(*images[i]); ++row)
            {
                readRow(*images[i], row, texels);
                layers.write(static_cast<std::size_t>(places[i].x()) * side + row * (texels.size() / 2), texels.data(),
                             texels.size() / 2);
            }
    });
    return true;
}

void ImageTextures::bindFiltered(ScopedBindings& bindings, const Rasters& images, bool arePacked)
{
    const osg::GLExtensions& gl = bindings.extensions();
    const int side = bindings.capabilities().textureSide;
    for (std::size_t i = 0; i < images.size() && !arePacked; ++i)
        bind(bindings, static_cast<TextureUnit>(firstTextureUnit + i), GL_TEXTURE_2D, _single[images[i]], false, [&] {
            load(*images[i], GL_RGBA8, side);
            makeMipmaps(bindings, GL_TEXTURE_2D);
        });
    if (!arePacked)
        return;
    Texture& texture = _packed[images.front()];
    bind(bindings, packedTexturesUnit, GL_TEXTURE_2D_ARRAY, texture, exchangeSources(texture, images), [&] {
        int width = 1, height = 1;
        for (const std::shared_ptr<const Raster>& image : images)
            std::tie(width, height) =
                std::pair(std::clamp(image->width, width, side), std::clamp(image->height, height, side));
        const auto count = static_cast<GLsizei>(images.size());
        gl.glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, width, height, count, 0, GL_RGBA, GL_FLOAT, nullptr);
        std::vector<float> scratch;
        for (GLsizei i = 0; i < count; ++i)
            gl.glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, i, width, height, 1, GL_RGBA, GL_FLOAT,
                               pixelsAt(*images[i], width, height, scratch));
        makeMipmaps(bindings, GL_TEXTURE_2D_ARRAY);
    });
}

void ImageTextures::bindSamples(ScopedBindings& bindings, const std::shared_ptr<const MeshSamples>& samples)
{
    bind(bindings, meshSamplesUnit, GL_TEXTURE_3D, _single[samples], false, [&] {
        setSampling(GL_TEXTURE_3D, GL_LINEAR, GL_CLAMP_TO_EDGE);
        bindings.extensions().glTexImage3D(GL_TEXTURE_3D, 0, GL_R16F, samples->counts[0], samples->counts[1],
                                           samples->counts[2], 0, GL_RED, GL_FLOAT, samples->distances.data());
    });
}

void ImageTextures::bindWorleyNoise(ScopedBindings& bindings)
{
    bind(bindings, worleyNoiseUnit, GL_TEXTURE_3D, _single[worleyNoise()], false, [&] {
        constexpr int side = worleyNoiseSide;
        bindings.extensions().glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, side, side, side, 0, GL_RED, GL_UNSIGNED_BYTE,
                                           worleyNoise()->data());
        makeMipmaps(bindings, GL_TEXTURE_3D);
    });
}

void ImageTextures::freeIf(const std::function<bool(const GlOwner&)>& isUnused)
{
    for (Textures* textures : {&_single, &_packed})
        eraseIf(*textures,
                [&](auto& entry) { return isUnused(entry.first) && (glDeleteTextures(1, &entry.second.name), true); });
}

}
