#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/ContextObjects.h>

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

GLuint ContextObjects::vertexArray()
{
    if (_vertexArray != 0)
        return _vertexArray;
    // A compatibility context may draw nothing unless array 0 is enabled.
    const GLuint hostArray = gl::boundObject(GL_VERTEX_ARRAY_BINDING),
                 hostBuffer = gl::boundObject(GL_ARRAY_BUFFER_BINDING);
    const std::array<GLfloat, 8> unused{};
    _gl->glGenVertexArrays(1, &_vertexArray);
    if (_vertexBuffer == 0)
        _gl->glGenBuffers(1, &_vertexBuffer);
    _gl->glBindVertexArray(_vertexArray);
    _gl->glBindBuffer(GL_ARRAY_BUFFER, _vertexBuffer);
    _gl->glBufferData(GL_ARRAY_BUFFER, sizeof unused, unused.data(), GL_STATIC_DRAW);
    _gl->glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, nullptr);
    _gl->glEnableVertexAttribArray(0);
    _gl->glBindVertexArray(hostArray);
    _gl->glBindBuffer(GL_ARRAY_BUFFER, hostBuffer);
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
    if (_framebuffer != 0)
        return _framebuffer;
    // Before OpenGL 4.1, one whose read buffer has no attachment is incomplete.
    const GLuint hostRead = gl::boundObject(GL_READ_FRAMEBUFFER_BINDING);
    _gl->glGenFramebuffers(1, &_framebuffer);
    _gl->glBindFramebuffer(GL_READ_FRAMEBUFFER, _framebuffer);
    glReadBuffer(GL_NONE);
    _gl->glBindFramebuffer(GL_READ_FRAMEBUFFER, hostRead);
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
    _images.freeIf(isUnused);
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
    if (_vertexBuffer != 0)
        _gl->glDeleteBuffers(1, &_vertexBuffer);
    _vertexBuffer = 0;
    _images.freeIf([](const Owner& /*owner*/) { return true; });
    _programs.clear();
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
