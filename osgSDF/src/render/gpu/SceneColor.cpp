#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/RenderTexture.h>

namespace osgSDF {
namespace {

/** The format of a buffer of the draw framebuffer. The target of a blit that resolves samples must match it. */
GLenum colorFormat(const Capabilities& capabilities, GLenum buffer)
{
    const auto parameter = [&](GLenum name) { return capabilities.colorParameter(buffer, name); };
    const GLint bits = parameter(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    if (parameter(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return bits == 32 ? GL_RGBA32F : GL_RGBA16F;
    if (bits == 10)
        return GL_RGB10_A2;
    if (capabilities.encodesSrgb())
        return GL_SRGB8_ALPHA8;
    return parameter(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) > 0 ? GL_RGBA8 : GL_RGB8;
}

}

void copySceneColor(RenderTexture& copy, ScopedBindings& bindings, GLuint framebuffer,
                    const std::array<int, 4>& viewport)
{
    const auto buffer = static_cast<GLenum>(gl::integer(GL_DRAW_BUFFER0));
    if (buffer == GL_NONE)
        return;
    const auto [x, y, width, height] = viewport;
    // A blit that resolves samples cannot move them.
    copy.reserve(bindings, colorFormat(bindings.capabilities(), buffer), 1, x + width, y + height);
    const osg::GLExtensions& gl = bindings.extensions();
    const GLuint hostRead = gl::boundObject(GL_READ_FRAMEBUFFER_BINDING);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, gl::boundObject(GL_DRAW_FRAMEBUFFER_BINDING));
    const auto hostBuffer = static_cast<GLenum>(gl::integer(GL_READ_BUFFER));
    glReadBuffer(buffer);
    {
        const ScopedOffscreen offscreen(bindings, framebuffer, {&copy}, nullptr, viewport, viewport);
        gl.glBlitFramebuffer(x, y, x + width, y + height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glReadBuffer(hostBuffer);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER, hostRead);
    copy.generateMipmaps(bindings, sceneColorUnit);
}

}
