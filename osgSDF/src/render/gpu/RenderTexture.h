#pragma once

#include <osgSDF/src/render/gpu/ScopedBindings.h>

#include <osg/Texture>

namespace osgSDF {

/** A texture that a pass writes. It grows to the largest size that is asked of it. */
class RenderTexture
{
public:
    /** Upload.cpp lists the formats. Those of half floats are filtered. The contents may be lost. */
    void reserve(ScopedBindings& bindings, GLenum format, int samples, int width, int height);
    /** Before reserve(), this only unbinds what the unit has. */
    void bind(ScopedBindings& bindings, TextureUnit unit) const;
    void attach(const osg::GLExtensions& gl, GLenum attachment) const;
    /** Binds it too. */
    void generateMipmaps(ScopedBindings& bindings, TextureUnit unit) const;
    void free();

    /** Frees it if it has not been reserved or bound during the last hundred calls. Each camera calls in each frame. */
    void freeIfIdle();

    GLenum format() const { return _format; }
    bool isFree() const { return _texture == 0; }
    std::size_t bytes() const;

private:
    GLenum target() const { return _samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D; }
    void allocate(const osg::GLExtensions& gl) const;

    GLuint _texture = 0;
    GLenum _format = 0;
    mutable unsigned _idleCalls = 0;
    int _samples = 0, _width = 0, _height = 0;
};

/** A pass writes up to this many textures. */
constexpr int maxColorOutputs = 4;
using ColorOutputs = std::array<const RenderTexture*, maxColorOutputs>;

/** Draws go to some textures in place of the host's framebuffer, until the destructor restores the host's state. */
class ScopedOffscreen
{
public:
    /** Any output may be null. The scissor test is turned on. */
    ScopedOffscreen(ScopedBindings& bindings, GLuint framebuffer, const ColorOutputs& colors,
                    const RenderTexture* depth, const std::array<int, 4>& viewport, const std::array<int, 4>& scissor);
    ScopedOffscreen(const ScopedOffscreen&) = delete;
    ScopedOffscreen& operator=(const ScopedOffscreen&) = delete;
    ~ScopedOffscreen();

private:
    const osg::GLExtensions& _gl;
    GLuint _hostFramebuffer;
    std::array<GLint, 4> _hostViewport{}, _hostScissor{};
    std::array<std::array<GLboolean, 4>, maxColorOutputs> _hostMasks{};
    std::array<bool, maxColorOutputs> _hostBlends{};
    GLboolean _hostWritesDepth;
    bool _isHostScissored, _hasHostLogicOp, _doesHostClamp;
};

/** Sets the blending and the depth test of our own targets, until the destructor restores the host's. */
class ScopedBlending
{
public:
    /** With no equation there is no blending, and with no depth function no test. */
    struct Mode
    {
        GLenum equation = 0;
        /** The factors of the source and of the destination: for colour, and then for alpha. */
        std::array<GLenum, 4> factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO};
        GLenum depthFunction = 0;
        bool writesDepth = false;
    };

    ScopedBlending(const osg::GLExtensions& gl, const Mode& mode);
    ScopedBlending(const ScopedBlending&) = delete;
    ScopedBlending& operator=(const ScopedBlending&) = delete;
    ~ScopedBlending();

private:
    const osg::GLExtensions& _gl;
    std::array<GLenum, 8> _host{};
    std::array<GLdouble, 2> _hostRange{};
    bool _hostBlends, _hostTestsDepth;
};

/** Draws write only one of the host's samples, if its own mask lets them, until the destructor restores that. */
class ScopedSampleMask
{
public:
    ScopedSampleMask(const ScopedBindings& bindings, int sample);
    ScopedSampleMask(const ScopedSampleMask&) = delete;
    ScopedSampleMask& operator=(const ScopedSampleMask&) = delete;
    ~ScopedSampleMask();

private:
    const osg::GLExtensions& _gl;
    GLint64 _hostMask = 0;
    bool _hasHostMask;
};

/** Copies the viewport of the host's first colour buffer, and binds the copy with mipmaps. */
void copySceneColor(RenderTexture& copy, ScopedBindings& bindings, GLuint framebuffer,
                    const std::array<int, 4>& viewport);

/** A copy of the host's depth buffer, at which translucent rays end. All translucent nodes of a bin share one copy. */
class SceneDepth : public RenderTexture
{
public:
    /** Copies the depth buffer, unless the copy is valid for this frame, render bin, framebuffer and viewport. */
    void update(osg::State& state, ScopedBindings& bindings, GLuint framebuffer, const std::array<int, 4>& viewport,
                const void* bin);
    void invalidate() { _source.reset(); }
    /** After update(), false only if the host's framebuffer has no depth. */
    bool isValid() const { return _source.has_value(); }

private:
    std::optional<std::tuple<unsigned, const void*, GLuint, std::array<int, 4>>> _source;
};

}
