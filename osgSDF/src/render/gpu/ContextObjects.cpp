#include <osgSDF/src/render/gpu/ContextObjects.h>

#include <osgSDF/src/render/gpu/PagedTexture.h>
#include <osgSDF/src/util/Text.h>
#include <osgSDF/src/util/WeakCache.h>

#include <osg/DisplaySettings>
#include <osg/Notify>

namespace osgSDF {

ContextObjects::ContextObjects(osg::State& state) : _capabilities(state), _gl(state.get<osg::GLExtensions>())
{
    std::string value;
    osg::DisplaySettings::instance()->getValue("OSGSDF_PREPARE_SHADERS", value);
    if (isSameWord(value, "Usual") || isSameWord(value, "Full"))
        _preparedGenerality = isSameWord(value, "Full") ? Generality::Full : Generality::Usual;
    else if (!value.empty())
        warnOnce("OSGSDF_PREPARE_SHADERS is ignored: it must be Usual or Full, and not \"" + value + "\".");
}

const osg::Texture& ContextObjects::image(const std::shared_ptr<const Raster>& raster, Sampling sampling)
{
    osg::ref_ptr<osg::Texture>& texture = _images[raster->pages ? Owner(raster->pages->identity) : Owner(raster)];
    if (raster->pages)
        PagedTexture::show(texture, *raster->pages);
    if (texture)
        return *texture;
    const auto [storage, format] = raster->channels == 1   ? std::pair(GL_R32F, GL_RED)
                                   : raster->channels == 2 ? std::pair(GL_RG32F, GL_RG)
                                                           : std::pair(GL_RGBA32F_ARB, GL_RGBA);
    const osg::ref_ptr<osg::Image> pixels = new osg::Image;
    pixels->setImage(raster->width, raster->height, 1, storage, format, GL_FLOAT,
                     reinterpret_cast<unsigned char*>(const_cast<float*>(raster->values.data())),
                     osg::Image::NO_DELETE);
    texture = new osg::Texture2D(pixels);
    texture->setResizeNonPowerOfTwoHint(false);
    if (sampling == Sampling::Exact)
        texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    else
        texture->setInternalFormat(GL_RGBA8);
    texture->setMaxAnisotropy(sampling == Sampling::Exact ? 1.0f : 8.0f);
    texture->setWrap(osg::Texture::WRAP_S, osg::Texture::REPEAT);
    texture->setWrap(osg::Texture::WRAP_T, osg::Texture::REPEAT);
    return *texture;
}

const osg::Texture& ContextObjects::image(const std::shared_ptr<const MeshSamples>& samples)
{
    osg::ref_ptr<osg::Texture>& texture = _images[samples];
    if (texture)
        return *texture;
    const osg::ref_ptr<osg::Image> values = new osg::Image;
    values->setImage(samples->counts[0], samples->counts[1], samples->counts[2], GL_R16F, GL_RED, GL_FLOAT,
                     reinterpret_cast<unsigned char*>(const_cast<float*>(samples->distances.data())),
                     osg::Image::NO_DELETE);
    texture = new osg::Texture3D(values);
    texture->setResizeNonPowerOfTwoHint(false);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::LINEAR);
    return *texture;
}

const osg::Texture& ContextObjects::worleyNoise()
{
    if (!_worleyNoise)
        _worleyNoise = makeWorleyNoise();
    return *_worleyNoise;
}

GLuint ContextObjects::vertexArray()
{
    if (_vertexArray == 0)
        _gl->glGenVertexArrays(1, &_vertexArray);
    return _vertexArray;
}

GLuint ContextObjects::occlusionQuery()
{
    if (_occlusionQuery == 0)
        _gl->glGenQueries(1, &_occlusionQuery);
    return _occlusionQuery;
}

GLuint ContextObjects::framebuffer()
{
    if (_framebuffer == 0)
        _gl->glGenFramebuffers(1, &_framebuffer);
    return _framebuffer;
}

ContextObjects::Volume& ContextObjects::volume(const Owner& field)
{
    auto found = std::find_if(_volumes.begin(), _volumes.end(),
                              [&](const Volume& volume) { return volume.field.lock() == field.lock(); });
    if (found == _volumes.end())
    {
        found =
            std::find_if(_volumes.begin(), _volumes.end(), [](const Volume& volume) { return volume.field.expired(); });
        found = found == _volumes.end() ? _volumes.insert(found, {field}) : found;
        *found = {field, found->texture};
    }
    return *found;
}

void ContextObjects::warnOnce(const std::string& message)
{
    if (_warnings.insert(message).second)
        OSG_WARN << "osgSDF: " << message << std::endl;
}

void ContextObjects::collectGarbage(const Owners& released)
{
    _sceneDepth.invalidate();
    const auto isUnused = [&](const Owner& owner) { return owner.expired() || released.count(owner) != 0; };
    eraseIf(_images, [&](const auto& entry) { return isUnused(entry.first); });
    eraseIf(_textures, [&](auto& entry) { return isUnused(entry.first) && (entry.second.destroy(*_gl), true); });
    for (auto& entry : _renderTextures)
        entry.second.freeIfIdle();
    _volumes.remove_if([](Volume& volume) { return volume.texture.freeIfIdle(), volume.texture.isFree(); });
    _atlases.remove_if([](Atlas& atlas) { return atlas.texture.freeIfIdle(), atlas.texture.isFree(); });
    _earlierDepth.freeIfIdle();
    // A program with no field's code goes when any node is released. The general ones take too long to make again.
    _programs.collectGarbage([&](const ProgramKey& key) {
        return !key.isGeneral && (key.code ? released.count(key.code) != 0 : !released.empty());
    });
}

void ContextObjects::freeUnshared()
{
    if (_vertexArray != 0)
        _gl->glDeleteVertexArrays(1, &_vertexArray);
    if (_occlusionQuery != 0)
        _gl->glDeleteQueries(1, &_occlusionQuery);
    if (_framebuffer != 0)
        _gl->glDeleteFramebuffers(1, &_framebuffer);
    _vertexArray = _occlusionQuery = _framebuffer = 0;
    freeRenderTextures();
}

void ContextObjects::freeShared()
{
    for (auto& entry : _textures)
        entry.second.destroy(*_gl);
    _textures.clear();
    _images.clear();
    _programs.clear();
    _worleyNoise = nullptr;
    freeRenderTextures();
}

void ContextObjects::freeRenderTextures()
{
    _sceneDepth.invalidate();
    _sceneDepth.free();
    _earlierDepth.free();
    for (Atlas& atlas : std::exchange(_atlases, {}))
        atlas.texture.free();
    for (auto& entry : _renderTextures)
        entry.second.free();
    for (Volume& volume : std::exchange(_volumes, {}))
        volume.texture.free();
}

std::size_t ContextObjects::bufferBytes() const
{
    std::size_t bytes = _sceneDepth.bytes() + _earlierDepth.bytes();
    for (const Atlas& atlas : _atlases)
        bytes += atlas.texture.bytes();
    for (const Volume& volume : _volumes)
        bytes += volume.texture.bytes();
    for (const auto& entry : _renderTextures)
        bytes += entry.second.bytes();
    for (const auto& entry : _textures)
        bytes += entry.second.bytes();
    return bytes;
}

}
