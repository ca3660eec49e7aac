#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/Upload.h>

#include <algorithm>

namespace osgSDF {
namespace {

constexpr std::array<GLenum, 7> unpacking{GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                                          GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES,
                                          GL_UNPACK_SWAP_BYTES};

}

PixelLayout layoutOf(GLenum format)
{
    switch (format)
    {
    case GL_R8UI:
        return {GL_RED_INTEGER, GL_UNSIGNED_BYTE, 1};
    case GL_R16F:
        return {GL_RED, GL_FLOAT, 2};
    case GL_R32F:
        return {GL_RED, GL_FLOAT, 4};
    case GL_RG32F:
        return {GL_RG, GL_FLOAT, 8};
    case GL_RG32UI:
        return {GL_RG_INTEGER, GL_UNSIGNED_INT, 8};
    case GL_RGBA32UI:
        return {GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16};
    case GL_RGB8:
    case GL_RGBA8:
    case GL_SRGB8_ALPHA8:
    case GL_RGB10_A2:
        return {GL_RGBA, GL_UNSIGNED_BYTE, 4};
    case GL_RGBA32F:
        return {GL_RGBA, GL_FLOAT, 16};
    case GL_RGBA16F:
        return {GL_RGBA, GL_FLOAT, 8};
    case GL_DEPTH24_STENCIL8:
    case GL_DEPTH32F_STENCIL8:
        return {GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4};
    default:
        return {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4};
    }
}

ScopedUnpacking::ScopedUnpacking(const osg::GLExtensions& gl)
    : _gl(gl), _hostBuffer(gl::boundObject(GL_PIXEL_UNPACK_BUFFER_BINDING))
{
    std::transform(unpacking.begin(), unpacking.end(), _host.begin(), gl::integer);
    for (const GLenum name : unpacking)
        glPixelStorei(name, name == GL_UNPACK_ALIGNMENT ? 1 : 0);
    _gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

ScopedUnpacking::~ScopedUnpacking()
{
    for (std::size_t i = 0; i < unpacking.size(); ++i)
        glPixelStorei(unpacking[i], _host[i]);
    _gl.glBindBuffer(GL_PIXEL_UNPACK_BUFFER, _hostBuffer);
}

void LayeredTexture::allocate(std::size_t count) const
{
    const std::size_t rows = std::max<std::size_t>((count + side - 1) / side, 1);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D_ARRAY, filter, GL_NEAREST);
    gl.glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, side, static_cast<GLsizei>(std::min(rows, side)),
                    static_cast<GLsizei>((rows + side - 1) / side), 0, layoutOf(format).channels, layoutOf(format).type,
                    nullptr);
}

void LayeredTexture::write(std::size_t start, const void* texels, std::size_t count) const
{
    const PixelLayout layout = layoutOf(format);
    for (std::size_t done = 0; done < count;)
    {
        const std::size_t at = start + done, column = at % side, row = at / side % side;
        const std::size_t width = std::min(count - done, side - column);
        const std::size_t height = width < side ? 1 : std::min((count - done) / side, side - row);
        gl.glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, static_cast<GLint>(column), static_cast<GLint>(row),
                           static_cast<GLint>(at / side / side), static_cast<GLsizei>(width),
                           static_cast<GLsizei>(height), 1, layout.channels, layout.type,
                           static_cast<const char*>(texels) + done * layout.bytes);
        done += width * height;
    }
}

}
