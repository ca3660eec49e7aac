#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/RenderTexture.h>

#include <osgSDF/src/render/gpu/Upload.h>

namespace osgSDF {

void RenderTexture::reserve(ScopedBindings& bindings, GLenum format, int samples, int width, int height)
{
    _idleCalls = 0;
    if (_texture != 0 && format == _format && samples == _samples && width <= _width && height <= _height)
        return;
    const std::tuple grown(format, samples, std::max({width, _width, 1}), std::max({height, _height, 1}));
    free();
    std::tie(_format, _samples, _width, _height) = grown;
    glGenTextures(1, &_texture);
    bindings.onUnit(coarseUnit, target(), [&] { allocate(bindings.extensions()); });
}

void RenderTexture::allocate(const osg::GLExtensions& gl) const
{
    glBindTexture(target(), _texture);
    if (_samples > 1)
        return gl.glTexImage2DMultisample(target(), _samples, static_cast<GLint>(_format), _width, _height, GL_TRUE);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, _format == GL_R16F || _format == GL_RGBA16F ? GL_LINEAR : GL_NEAREST);
    const ScopedUnpacking unpacking(gl);
    const PixelLayout layout = layoutOf(_format);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(_format), _width, _height, 0, layout.channels, layout.type,
                 nullptr);
}

void RenderTexture::bind(ScopedBindings& bindings, TextureUnit unit) const
{
    _idleCalls = 0;
    bindings.onUnit(unit, target(), [&] { glBindTexture(target(), _texture); });
}

void RenderTexture::attach(const osg::GLExtensions& gl, GLenum attachment) const
{
    gl.glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, target(), _texture, 0);
}

void RenderTexture::generateMipmaps(ScopedBindings& bindings, TextureUnit unit) const
{
    bindings.onUnit(unit, GL_TEXTURE_2D, [&] {
        glBindTexture(GL_TEXTURE_2D, _texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
        bindings.extensions().glGenerateMipmap(GL_TEXTURE_2D);
    });
}

void RenderTexture::free()
{
    glDeleteTextures(1, &_texture);
    *this = {};
}

void RenderTexture::freeIfIdle()
{
    if (!isFree() && ++_idleCalls > 100)
        free();
}

std::size_t RenderTexture::bytes() const
{
    return layoutOf(_format).bytes * _width * _height * _samples;
}

ScopedOffscreen::ScopedOffscreen(ScopedBindings& bindings, GLuint framebuffer, const ColorOutputs& colors,
                                 const RenderTexture* depth, const std::array<int, 4>& viewport,
                                 const std::array<int, 4>& scissor)
    : _gl(bindings.extensions()), _hostFramebuffer(gl::boundObject(GL_DRAW_FRAMEBUFFER_BINDING)),
      _hostWritesDepth(static_cast<GLboolean>(gl::integer(GL_DEPTH_WRITEMASK))),
      _isHostScissored(gl::exchangeMode(GL_SCISSOR_TEST, true)),
      _hasHostLogicOp(gl::exchangeMode(GL_COLOR_LOGIC_OP, false)),
      _doesHostClamp(bindings.capabilities().isCompatibilityProfile && gl::integer(GL_CLAMP_FRAGMENT_COLOR) == GL_TRUE)
{
    glGetIntegerv(GL_VIEWPORT, _hostViewport.data());
    glGetIntegerv(GL_SCISSOR_BOX, _hostScissor.data());
    _gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    const RenderTexture nothing;
    std::array<GLenum, maxColorOutputs> buffers{};
    for (GLuint i = 0; i < maxColorOutputs; ++i)
    {
        (colors[i] ? *colors[i] : nothing).attach(_gl, GL_COLOR_ATTACHMENT0 + i);
        buffers[i] = colors[i] ? GL_COLOR_ATTACHMENT0 + i : GL_NONE;
        bindings.capabilities().getIndexedBoolean(GL_COLOR_WRITEMASK, i, _hostMasks[i].data());
        _gl.glColorMaski(i, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        _hostBlends[i] = bindings.capabilities().isIndexedEnabled(GL_BLEND, i);
        if (_hostBlends[i])
            _gl.glDisablei(GL_BLEND, i);
    }
    if (_doesHostClamp)
        _gl.glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FIXED_ONLY);
    (depth ? *depth : nothing).attach(_gl, GL_DEPTH_ATTACHMENT);
    _gl.glDrawBuffers(maxColorOutputs, buffers.data());
    glDepthMask(GL_TRUE);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    glScissor(scissor[0], scissor[1], scissor[2], scissor[3]);
}

ScopedOffscreen::~ScopedOffscreen()
{
    glScissor(_hostScissor[0], _hostScissor[1], _hostScissor[2], _hostScissor[3]);
    glViewport(_hostViewport[0], _hostViewport[1], _hostViewport[2], _hostViewport[3]);
    glDepthMask(_hostWritesDepth);
    for (GLuint i = 0; i < maxColorOutputs; ++i)
    {
        _gl.glColorMaski(i, _hostMasks[i][0], _hostMasks[i][1], _hostMasks[i][2], _hostMasks[i][3]);
        if (_hostBlends[i])
            _gl.glEnablei(GL_BLEND, i);
    }
    if (_doesHostClamp)
        _gl.glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    gl::exchangeMode(GL_COLOR_LOGIC_OP, _hasHostLogicOp);
    gl::exchangeMode(GL_SCISSOR_TEST, _isHostScissored);
    _gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER, _hostFramebuffer);
}

ScopedBlending::ScopedBlending(const osg::GLExtensions& gl, const Mode& mode)
    : _gl(gl), _hostBlends(gl::exchangeMode(GL_BLEND, mode.equation != 0)),
      _hostTestsDepth(gl::exchangeMode(GL_DEPTH_TEST, mode.depthFunction != 0))
{
    constexpr std::array<GLenum, 8> names{GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                          GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA,
                                          GL_DEPTH_FUNC,      GL_DEPTH_WRITEMASK};
    std::transform(names.begin(), names.end(), _host.begin(), gl::integer);
    _gl.glBlendFuncSeparate(mode.factors[0], mode.factors[1], mode.factors[2], mode.factors[3]);
    if (mode.equation != 0)
        _gl.glBlendEquation(mode.equation);
    if (mode.depthFunction != 0)
        glDepthFunc(mode.depthFunction);
    glDepthMask(mode.writesDepth);
    // A depth that a shader writes is clamped to the range.
    glGetDoublev(GL_DEPTH_RANGE, _hostRange.data());
    glDepthRange(0.0, 1.0);
}

ScopedBlending::~ScopedBlending()
{
    glDepthRange(_hostRange[0], _hostRange[1]);
    glDepthMask(static_cast<GLboolean>(_host[7]));
    glDepthFunc(_host[6]);
    _gl.glBlendEquationSeparate(_host[4], _host[5]);
    _gl.glBlendFuncSeparate(_host[0], _host[1], _host[2], _host[3]);
    gl::exchangeMode(GL_DEPTH_TEST, _hostTestsDepth);
    gl::exchangeMode(GL_BLEND, _hostBlends);
}

ScopedSampleMask::ScopedSampleMask(const ScopedBindings& bindings, int sample)
    : _gl(bindings.extensions()), _hasHostMask(gl::exchangeMode(GL_SAMPLE_MASK, true))
{
    bindings.capabilities().getIndexedInteger64(GL_SAMPLE_MASK_VALUE, 0, &_hostMask);
    _gl.glSampleMaski(0, (_hasHostMask ? static_cast<GLbitfield>(_hostMask) : ~0u) & 1u << sample);
}

ScopedSampleMask::~ScopedSampleMask()
{
    _gl.glSampleMaski(0, static_cast<GLbitfield>(_hostMask));
    gl::exchangeMode(GL_SAMPLE_MASK, _hasHostMask);
}

}
