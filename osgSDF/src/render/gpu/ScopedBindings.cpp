#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/ScopedBindings.h>

namespace osgSDF {

ScopedBindings::~ScopedBindings()
{
    for (const auto& [place, texture] : _textures)
    {
        activate(place.first);
        glBindTexture(place.second, texture);
    }
    for (const auto& [unit, sampler] : _samplers)
        _gl.glBindSampler(unit, sampler);
    if (!_textures.empty())
        activate(_state.getActiveTextureUnit());

    for (const auto& [index, saved] : _storages)
    {
        const auto buffer = static_cast<GLuint>(saved.buffer);
        if (saved.size > 0)
            _gl.glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, saved.start, saved.size);
        else
            _gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
    }
    if (!_storages.empty())
        _gl.glBindBuffer(GL_SHADER_STORAGE_BUFFER, _genericStorage);
}

void ScopedBindings::saveOnce(int unit, GLenum target)
{
    if (_textures.count({unit, target}) != 0)
        return;
    const GLenum binding = target == GL_TEXTURE_2D               ? GL_TEXTURE_BINDING_2D
                           : target == GL_TEXTURE_3D             ? GL_TEXTURE_BINDING_3D
                           : target == GL_TEXTURE_2D_ARRAY       ? GL_TEXTURE_BINDING_2D_ARRAY
                           : target == GL_TEXTURE_CUBE_MAP       ? GL_TEXTURE_BINDING_CUBE_MAP
                           : target == GL_TEXTURE_2D_MULTISAMPLE ? GL_TEXTURE_BINDING_2D_MULTISAMPLE
                                                                 : GL_TEXTURE_BINDING_BUFFER;
    _textures[{unit, target}] = gl::boundObject(binding);
    _samplers.try_emplace(unit, gl::boundObject(GL_SAMPLER_BINDING));
    _gl.glBindSampler(unit, 0);
}

void ScopedBindings::bindStorage(GLuint index, GLuint buffer)
{
    if (_storages.empty())
        _genericStorage = gl::boundObject(GL_SHADER_STORAGE_BUFFER_BINDING);
    if (_storages.count(index) == 0)
    {
        SavedStorage& saved = _storages[index];
        _capabilities.getIndexedInteger64(GL_SHADER_STORAGE_BUFFER_BINDING, index, &saved.buffer);
        _capabilities.getIndexedInteger64(GL_SHADER_STORAGE_BUFFER_START, index, &saved.start);
        _capabilities.getIndexedInteger64(GL_SHADER_STORAGE_BUFFER_SIZE, index, &saved.size);
    }
    _gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
}

}
