#pragma once

#include <osgSDF/src/render/codegen/ShaderSources.h>
#include <osgSDF/src/render/gpu/Capabilities.h>
#include <osgSDF/src/render/gpu/TextureUnits.h>

// Texture and storage buffer bindings that bypass osg::State, and are restored after the draw.

namespace osgSDF {

/** Saves each of the host's bindings when it is first replaced, and restores them all in the destructor. */
class ScopedBindings
{
public:
    ScopedBindings(osg::State& state, const Capabilities& capabilities)
        : _state(state), _gl(*state.get<osg::GLExtensions>()), _capabilities(capabilities),
          _units(state, capabilities.textureUnits)
    {
    }
    ScopedBindings(const ScopedBindings&) = delete;
    ScopedBindings& operator=(const ScopedBindings&) = delete;
    ~ScopedBindings();

    /** Calls `bind` with the unit active. */
    template <class Bind>
    void onUnit(TextureUnit unit, GLenum target, Bind bind)
    {
        activate(_units[unit]);
        saveOnce(_units[unit], target);
        bind();
        activate(_state.getActiveTextureUnit());
    }
    void bindStorage(GLuint index, GLuint buffer);

    const osg::GLExtensions& extensions() const { return _gl; }
    const Capabilities& capabilities() const { return _capabilities; }
    const TextureUnits& units() const { return _units; }

private:
    struct SavedStorage
    {
        GLint64 buffer, start, size;
    };

    void saveOnce(int unit, GLenum target);
    void activate(unsigned unit) const { _gl.glActiveTexture(GL_TEXTURE0 + unit); }

    osg::State& _state;
    const osg::GLExtensions& _gl;
    const Capabilities& _capabilities;
    TextureUnits _units;
    std::map<std::pair<int, GLenum>, GLuint> _textures;
    std::map<int, GLuint> _samplers;
    std::map<GLuint, SavedStorage> _storages;
    /** glBindBufferBase also changes the binding point that has no index. */
    GLuint _genericStorage = 0;
};

}
