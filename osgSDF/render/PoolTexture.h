#pragma once

#include <osgSDF/field/Pool.h>
#include <osgSDF/render/GL.h>

#include <osg/State>

namespace osgSDF {

/** A pool's copy on the GPU, as a buffer texture. */
class PoolTexture
{
public:
    /** Sends what the GPU lacks of the first `size` elements, and binds the texture to the active unit. */
    template <class Element>
    void bind(const osg::GLExtensions& gl, const Pool<Element>& pool, std::uint32_t size, GLenum format, std::uint32_t largest)
    {
        if (_texture == 0)
        {
            glGenTextures(1, &_texture);
            gl.glGenBuffers(1, &_buffer);
        }
        glBindTexture(gl::textureBuffer, _texture);
        if (size <= _size)
            return;

        const GLint hostBuffer = gl::integer(gl::textureBuffer);
        gl.glBindBuffer(gl::textureBuffer, _buffer);
        if (size > _capacity)
        {
            // Room for the edits that come before the pool is next compacted.
            _capacity = _size == 0 ? size : std::min(largest, size + size / 2 + (1u << 18));
            _size = 0;
            _bytes = _capacity * sizeof(Element);
            gl.glBufferData(gl::textureBuffer, static_cast<GLsizeiptr>(_bytes), nullptr, gl::dynamicDraw);
            gl.glTexBuffer(gl::textureBuffer, format, _buffer);
        }
        pool.forRuns(_size, size, [&](std::uint32_t start, const Element* elements, std::uint32_t count) {
            gl.glBufferSubData(gl::textureBuffer, start * sizeof(Element), count * sizeof(Element), elements);
        });
        _size = size;
        gl.glBindBuffer(gl::textureBuffer, static_cast<GLuint>(hostBuffer));
    }

    void destroy(const osg::GLExtensions& gl)
    {
        glDeleteTextures(1, &_texture);
        gl.glDeleteBuffers(1, &_buffer);
        *this = {};
    }

    std::size_t bytes() const { return _bytes; }

private:
    GLuint _texture = 0;
    GLuint _buffer = 0;
    std::uint32_t _size = 0;
    std::uint32_t _capacity = 0;
    std::size_t _bytes = 0;
};

}
