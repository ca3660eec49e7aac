#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/BufferTexture.h>

#include <osgSDF/src/render/data/CutMeshes.h>
#include <osgSDF/src/render/gpu/Upload.h>

namespace osgSDF {

GLenum BufferTexture::targetIn(const Capabilities& capabilities)
{
    return capabilities.hasSmallBuffers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_BUFFER;
}

void BufferTexture::bindTexture(const osg::GLExtensions& gl, const Capabilities& capabilities)
{
    if (_texture == 0)
    {
        glGenTextures(1, &_texture);
        gl.glGenBuffers(1, &_buffer);
    }
    glBindTexture(targetIn(capabilities), _texture);
}

template <class Element, class Fill>
void BufferTexture::upload(const osg::GLExtensions& gl, const Capabilities& capabilities, std::size_t size, Fill fill)
{
    constexpr GLenum format = std::is_same_v<Element, Texel>  ? GL_RGBA32F
                              : std::is_same_v<Element, Word> ? GL_RG32UI
                                                              : GL_RGBA32UI;
    const bool grows = size * sizeof(Element) > _bytes;
    if (grows)
    {
        // A buffer that has to grow belongs to a shape that is being edited, so it gets room to spare.
        _bytes =
            sizeof(Element) * (_bytes == 0 ? size : std::min(capabilities.largestBuffer, size + size / 2 + (1u << 16)));
        _uploadedSize = 0;
        _uploadedChunks.clear();
    }
    if (capabilities.hasSmallBuffers)
    {
        const ScopedUnpacking unpacking(gl);
        const LayeredTexture layers{gl, format};
        if (grows)
            layers.allocate(_bytes / sizeof(Element));
        return fill(
            [&](std::size_t start, const void* texels, std::size_t count) { layers.write(start, texels, count); });
    }
    const GLuint hostBuffer = gl::boundObject(GL_TEXTURE_BUFFER);
    gl.glBindBuffer(GL_TEXTURE_BUFFER, _buffer);
    if (grows)
    {
        gl.glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(_bytes), nullptr, GL_DYNAMIC_DRAW);
        gl.glTexBuffer(GL_TEXTURE_BUFFER, format, _buffer);
    }
    fill([&](std::size_t start, const void* texels, std::size_t count) {
        gl.glBufferSubData(GL_TEXTURE_BUFFER, static_cast<GLintptr>(start * sizeof(Element)),
                           static_cast<GLsizeiptr>(count * sizeof(Element)), texels);
    });
    gl.glBindBuffer(GL_TEXTURE_BUFFER, hostBuffer);
}

template <class Element>
void BufferTexture::bind(const osg::GLExtensions& gl, const Capabilities& capabilities,
                         const AppendBuffer<Element>& source, std::size_t size)
{
    bindTexture(gl, capabilities);
    if (size <= _uploadedSize)
        return;
    upload<Element>(gl, capabilities, size, [&](const auto& write) {
        source.forRuns(static_cast<std::uint32_t>(_uploadedSize), static_cast<std::uint32_t>(size), write);
    });
    _uploadedSize = size;
}

template void BufferTexture::bind(const osg::GLExtensions&, const Capabilities&, const AppendBuffer<Word>&,
                                  std::size_t);
template void BufferTexture::bind(const osg::GLExtensions&, const Capabilities&, const AppendBuffer<Texel>&,
                                  std::size_t);
template void BufferTexture::bind(const osg::GLExtensions&, const Capabilities&, const AppendBuffer<BitTexel>&,
                                  std::size_t);

void BufferTexture::bind(const osg::GLExtensions& gl, const Capabilities& capabilities, const PackedInstances& source,
                         std::size_t size)
{
    bindTexture(gl, capabilities);
    if (_uploadedChunks == source.chunks)
        return;
    constexpr std::size_t texels = texelsIn<InstanceRecord>;
    upload<Texel>(gl, capabilities, size, [&](const auto& write) {
        for (std::size_t i = 0; i < source.chunks.size(); ++i)
            if (i >= _uploadedChunks.size() || _uploadedChunks[i] != source.chunks[i])
                write(i * PackedInstances::instancesPerChunk * texels, source.chunks[i]->records.data(),
                      source.chunks[i]->records.size() * texels);
    });
    _uploadedChunks = source.chunks;
}

void BufferTexture::destroy(const osg::GLExtensions& gl)
{
    glDeleteTextures(1, &_texture);
    gl.glDeleteBuffers(1, &_buffer);
    *this = {};
}

}
