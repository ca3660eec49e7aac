#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/passes/Environment.h>

#include <osgSDF/src/model/SettingsAccess.h>
#include <osgSDF/src/render/passes/Effects.h>

namespace osgSDF {
namespace {

enum Source
{
    studioSource = 0,
    skySource = 1,
    panoramaSource = 2,
    cubeSource = 4
};

/** Of the octahedral map that is prefiltered, and as in shaders/shading/atlas.glsl. */
constexpr int mapSide = 1024, atlasWidth = 1024, atlasHeight = 768;

/** By its values, since a saved image may change its type but not those. */
bool hasEightBits(const Raster& raster)
{
    return std::all_of(raster.values.begin(), raster.values.end(),
                       [](float value) { return value <= 1.0f && std::round(value * 255.0f) / 255.0f == value; });
}

bool holdsSrgbCodes(const osg::TextureCubeMap& cube)
{
    const GLint format = cube.getInternalFormat();
    return cube.getInternalFormatType() != osg::Texture::FLOAT && format != GL_SRGB8 && format != GL_SRGB8_ALPHA8 &&
           format != GL_SRGB && format != GL_SRGB_ALPHA && format != GL_R11F_G11F_B10F &&
           !(cube.getImage(0) && cube.getImage(0)->getDataType() == GL_FLOAT);
}

/** One with no images is taken to be drawn anew in each frame. */
unsigned revisionOf(const osg::TextureCubeMap& cube, const osg::State& state)
{
    if (!cube.getImage(0) && !cube.getUnRefImageDataAfterApply())
        return state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber() : 0;
    std::size_t hash = 0;
    for (unsigned face = 0; face < cube.getNumImages(); ++face)
        if (const osg::Image* image = cube.getImage(face))
            hash = 31 * hash + std::hash<const void*>()(image) + image->getModifiedCount();
    return static_cast<unsigned>(hash);
}

void fill(DrawContext& context, const Pass& pass, RenderTexture& target, int width, int height, int source)
{
    if (!context.usePass(pass, Program::texture, {}, {}))
        return;
    PassUniforms uniforms{};
    uniforms.stride = 1;
    uniforms.stage = Int(source);
    uniforms.lastPixel = osg::Vec2d(width - 1, height - 1);
    target.reserve(context.bindings, GL_RGBA16F, 1, width, height);
    RenderTexture().bind(context.bindings, coarseUnit);
    const Rectangle whole{0, 0, width, height};
    const ScopedOffscreen offscreen(context.bindings, context.objects.framebuffer(), {&target}, nullptr, whole, whole);
    context.drawPass(pass, uniforms);
}

}

void bindPanorama(DrawContext& context, const RenderSettings& settings)
{
    if (const std::shared_ptr<const Raster> panorama = SettingsAccess::panorama(settings))
        context.objects.images().bindExact(context.bindings, panoramaUnit, panorama);
    else
        RenderTexture().bind(context.bindings, panoramaUnit);
}

int bindEnvironment(DrawContext& context, const RenderSettings& settings)
{
    using Atlas = ContextObjects::Atlas;
    const std::shared_ptr<const Raster> panorama = SettingsAccess::panorama(settings);
    const osg::TextureCubeMap* cube =
        context.host.environment && !mirrorsAtlas(settings) ? context.host.environment->texture.get() : nullptr;
    const int source = panorama                                        ? panoramaSource
                       : cube                                          ? cubeSource
                       : settings.getEnvironment() == Environment::Sky ? skySource
                                                                       : studioSource;
    std::list<Atlas>& atlases = context.objects.atlases();
    auto atlas = std::find_if(atlases.begin(), atlases.end(), [&](const Atlas& known) {
        return known.source == source && known.panorama.lock() == panorama && known.cube.get() == cube;
    });
    if (atlas == atlases.end())
        atlas = atlases.insert(atlas, {source, panorama, cube});
    const unsigned revision = cube ? revisionOf(*cube, context.state) : 0;
    if (std::exchange(atlas->revision, revision) != revision || atlas->texture.isFree())
    {
        atlas->isSrgb = panorama ? hasEightBits(*panorama) : cube && holdsSrgbCodes(*cube);
        RenderTexture& map = context.runner.textureOf(Buffer::panorama);
        bindPanorama(context, settings);
        fill(context, passes::panorama, map, mapSide, mapSide, source + (atlas->isSrgb ? 1 : 0));
        map.generateMipmaps(context.bindings, panoramaUnit);
        fill(context, passes::atlas, atlas->texture, atlasWidth, atlasHeight, 0);
    }
    atlas->texture.bind(context.bindings, atlasUnit);
    return source + (atlas->isSrgb ? 1 : 0);
}

}
