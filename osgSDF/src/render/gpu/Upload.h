#pragma once

#include <osg/GLExtensions>

#include <array>

namespace osgSDF {

/** How the texels of an internal format are handed to GL, and what each takes up there. */
struct PixelLayout
{
    GLenum channels, type;
    std::size_t bytes;
};
PixelLayout layoutOf(GLenum format);

/** Pixels come tightly packed from client memory, until the destructor restores the host's unpacking. */
class ScopedUnpacking
{
public:
    explicit ScopedUnpacking(const osg::GLExtensions& gl);
    ScopedUnpacking(const ScopedUnpacking&) = delete;
    ScopedUnpacking& operator=(const ScopedUnpacking&) = delete;
    ~ScopedUnpacking();

private:
    const osg::GLExtensions& _gl;
    GLuint _hostBuffer;
    std::array<GLint, 7> _host{};
};

/** Treats the bound array texture as one long row, as osgSDF_inLayers() does. It fits the least limits of GL 3.3. */
struct LayeredTexture
{
    static constexpr std::size_t side = 1024, capacity = 256 * side * side;

    /** Call these two within a ScopedUnpacking. */
    void allocate(std::size_t count) const;
    void write(std::size_t start, const void* texels, std::size_t count) const;

    const osg::GLExtensions& gl;
    /** GL_RG32F, GL_RGBA32F, GL_RG32UI or GL_RGBA32UI. */
    GLenum format;
};

}
