#include <osgSDF/src/render/gpu/GL.h>

#include <osgSDF/src/render/gpu/Capabilities.h>

#include <osgSDF/src/render/gpu/Upload.h>
#include <osgSDF/src/util/AppendBuffer.h>

#include <cstring>
#include <mutex>

namespace osgSDF {

Capabilities::Capabilities(osg::State& state)
{
    const osg::GLExtensions& extensions = *state.get<osg::GLExtensions>();
    if (extensions.glVersion < 3.29f || extensions.glslLanguageVersion < 3.29f)
        return;

    // GLEW's flags and pointers are global, so they are loaded for each context in turn and copied.
    static auto* const mutex = new std::mutex;
    const std::lock_guard lock(*mutex);
    // Under EGL there is no GLX display, but GLEW has loaded OpenGL itself by the time that it finds that out.
    if (const GLenum status = glewInit(); status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY)
        return;
    isSupported = true;
    isCompatibilityProfile = (gl::integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) == 0;
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    hasFixedFunction = isCompatibilityProfile;
#endif
    hasSampleShading = GLEW_ARB_sample_shading;
    hasClipControl = extensions.isClipControlSupported;
    // Mesa has the extension, but does most of the work before glLinkProgram returns, or at the first draw.
    compilesInBackground = (GLEW_KHR_parallel_shader_compile || GLEW_ARB_parallel_shader_compile) &&
                           !std::strstr(reinterpret_cast<const char*>(glGetString(GL_VERSION)), "Mesa");
    const auto* const renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    isSoftware = std::strstr(renderer, "llvmpipe") || std::strstr(renderer, "softpipe");
    hasProgramBinaries = GLEW_ARB_get_program_binary && gl::integer(GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
    // NVIDIA's driver starts no compiler thread until the limit is set, even to the value that it has.
    if (compilesInBackground)
        (GLEW_KHR_parallel_shader_compile ? glMaxShaderCompilerThreadsKHR : glMaxShaderCompilerThreadsARB)(
            static_cast<GLuint>(gl::integer(GL_MAX_SHADER_COMPILER_THREADS_KHR)));
    textureSide = gl::integer(GL_MAX_TEXTURE_SIZE);
    samplers = gl::integer(GL_MAX_TEXTURE_IMAGE_UNITS);
    textureUnits = gl::integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    const auto bufferTexels = static_cast<std::size_t>(gl::integer(GL_MAX_TEXTURE_BUFFER_SIZE));
    hasSmallBuffers = bufferTexels < AppendBuffer<Texel>::capacity;
    largestBuffer = hasSmallBuffers ? LayeredTexture::capacity : bufferTexels;
    getIndexedInteger64 = glGetInteger64i_v;
    getAttachmentParameter = glGetFramebufferAttachmentParameteriv;
    getIndexedBoolean = glGetBooleani_v;
    isIndexedEnabled = glIsEnabledi;
    clearUnsigned = glClearBufferuiv;
    clearFloats = glClearBufferfv;
    if (extensions.glVersion > 4.29f)
    {
        GLint64 bytes = 0;
        extensions.glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
        largestStorage = static_cast<std::size_t>(bytes);
    }
}

GLint Capabilities::colorParameter(GLenum buffer, GLenum name) const
{
    const GLenum attachment = buffer == GL_BACK ? GL_BACK_LEFT : buffer == GL_FRONT ? GL_FRONT_LEFT : buffer;
    GLint value = 0;
    if (buffer != GL_NONE)
        getAttachmentParameter(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
    if (value != GL_NONE)
        getAttachmentParameter(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
    return value;
}

bool Capabilities::encodesSrgb() const
{
    return glIsEnabled(GL_FRAMEBUFFER_SRGB) && colorParameter(static_cast<GLenum>(gl::integer(GL_DRAW_BUFFER0)),
                                                              GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
}

}
