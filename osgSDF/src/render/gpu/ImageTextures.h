#pragma once

#include <osgSDF/src/bricks/BrickPages.h>
#include <osgSDF/src/render/data/MeshSamples.h>
#include <osgSDF/src/render/gpu/ScopedBindings.h>

namespace osgSDF {

/** The CPU data that a GL object mirrors. The object is freed when that expires. */
using GlOwner = std::weak_ptr<const void>;
using Rasters = std::vector<std::shared_ptr<const Raster>>;

/** A formula's image, which is read texel by texel. The others are the channels of user GLSL. */
inline bool isPackable(const Raster& image)
{
    return image.channels <= 2;
}

/** One context's textures of images. An osg::Texture would rescale them, and in a core context make no mipmaps. */
class ImageTextures
{
public:
    /** Keeps floats, and has no mipmaps. One that is too large for the GPU must be RGBA, and is made smaller. Versions
     * of some BrickPages share a texture, unless `others` has an earlier one. */
    void bindExact(ScopedBindings& bindings, TextureUnit unit, const std::shared_ptr<const Raster>& image,
                   const Rasters& others = {});
    /** Those that are packable, as field/complex/image.glsl reads them. False if they do not fit. */
    bool bindPacked(ScopedBindings& bindings, const Rasters& images);
    /** Materials' textures, with mipmaps. Packed, they are the layers of one texture, at the size of the largest. */
    void bindFiltered(ScopedBindings& bindings, const Rasters& images, bool arePacked);
    void bindSamples(ScopedBindings& bindings, const std::shared_ptr<const MeshSamples>& samples);
    void bindWorleyNoise(ScopedBindings& bindings);

    void freeIf(const std::function<bool(const GlOwner&)>& isUnused);

private:
    struct Texture
    {
        GLuint name = 0;
        /** For one of several images. */
        std::vector<GlOwner> sources = {};
        /** For BrickPages: how many rows there is room for, and those that it has. */
        int height = 0;
        std::vector<std::shared_ptr<const BrickPages::Row>> rows = {};
    };
    using Textures = std::map<GlOwner, Texture, std::owner_less<GlOwner>>;

    /** Calls `load` with it bound if it is new, or is stale. */
    static void bind(ScopedBindings& bindings, TextureUnit unit, GLenum target, Texture& texture, bool isStale,
                     const std::function<void()>& load);
    /** Whether they differ from those that it had. */
    static bool exchangeSources(Texture& texture, const Rasters& images);
    /** Sends the bricks that differ from those of the version before. */
    static void updatePages(Texture& texture, const BrickPages& pages, int mostRows);

    Textures _single, _packed;
};

/** Three octaves of tiling Worley noise, for clouds. Reading it is several times as quick as computing it. */
constexpr int worleyNoiseSide = 64;
const std::shared_ptr<const std::vector<unsigned char>>& worleyNoise();

}
