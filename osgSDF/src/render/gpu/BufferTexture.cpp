#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/BufferTexture.h>

#include <osgSDF/src/render/data/CutMeshes.h>

namespace osgSDF {
namespace {

template <class Element>
void upload(const osg::GLExtensions& gl, std::size_t start, const Element* elements, std::size_t count)
{
    gl.glBufferSubData(GL_TEXTURE_BUFFER, static_cast<GLintptr>(start * sizeof(Element)),
                       static_cast<GLsizeiptr>(count * sizeof(Element)), elements);
}

}

void BufferTexture::bindTexture(const osg::GLExtensions& gl)
{
    if (_texture == 0)
    {
        glGenTextures(1, &_texture);
        gl.glGenBuffers(1, &_buffer);
    }
    glBindTexture(GL_TEXTURE_BUFFER, _texture);
}

template <class Element>
GLuint BufferTexture::beginUpload(const osg::GLExtensions& gl, std::size_t size, std::size_t maxSize)
{
    const GLuint hostBuffer = gl::boundObject(GL_TEXTURE_BUFFER);
    gl.glBindBuffer(GL_TEXTURE_BUFFER, _buffer);
    if (size * sizeof(Element) > _bytes)
    {
        // A buffer that has to grow belongs to a shape that is being edited, so it gets room to spare.
        _bytes = sizeof(Element) * (_bytes == 0 ? size : std::min(maxSize, size + size / 2 + (1u << 16)));
        _uploadedSize = 0;
        _uploadedChunks.clear();
        gl.glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(_bytes), nullptr, GL_DYNAMIC_DRAW);
        gl.glTexBuffer(GL_TEXTURE_BUFFER,
                       std::is_same_v<Element, Texel>  ? GL_RGBA32F
                       : std::is_same_v<Element, Word> ? GL_RG32UI
                                                       : GL_RGBA32UI,
                       _buffer);
    }
    return hostBuffer;
}

template <class Element>
void BufferTexture::bind(const osg::GLExtensions& gl, const AppendBuffer<Element>& source, std::size_t size,
                         std::size_t maxSize)
{
    bindTexture(gl);
    if (size <= _uploadedSize)
        return;
    const GLuint hostBuffer = beginUpload<Element>(gl, size, maxSize);
    source.forRuns(static_cast<std::uint32_t>(_uploadedSize), static_cast<std::uint32_t>(size),
                   [&](auto start, const Element* elements, auto count) { upload(gl, start, elements, count); });
    gl.glBindBuffer(GL_TEXTURE_BUFFER, hostBuffer);
    _uploadedSize = size;
}

template void BufferTexture::bind(const osg::GLExtensions&, const AppendBuffer<Word>&, std::size_t, std::size_t);
template void BufferTexture::bind(const osg::GLExtensions&, const AppendBuffer<Texel>&, std::size_t, std::size_t);
template void BufferTexture::bind(const osg::GLExtensions&, const AppendBuffer<BitTexel>&, std::size_t, std::size_t);

void BufferTexture::bind(const osg::GLExtensions& gl, const PackedInstances& source, std::size_t size,
                         std::size_t maxSize)
{
    bindTexture(gl);
    if (_uploadedChunks == source.chunks)
        return;
    const GLuint hostBuffer = beginUpload<Texel>(gl, size, maxSize);
    for (std::size_t i = 0; i < source.chunks.size(); ++i)
        if (i >= _uploadedChunks.size() || _uploadedChunks[i] != source.chunks[i])
            upload(gl, i * PackedInstances::instancesPerChunk, source.chunks[i]->records.data(),
                   source.chunks[i]->records.size());
    gl.glBindBuffer(GL_TEXTURE_BUFFER, hostBuffer);
    _uploadedChunks = source.chunks;
}

void BufferTexture::destroy(const osg::GLExtensions& gl)
{
    glDeleteTextures(1, &_texture);
    gl.glDeleteBuffers(1, &_buffer);
    *this = {};
}

}
