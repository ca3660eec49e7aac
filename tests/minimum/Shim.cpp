// Preloaded into a program, this holds its OpenGL driver to the least that version 3.3 promises. It reports those
// limits, and ends the program if they are passed. tests/minimum/run hides the extensions.

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

namespace {

using Procedure = void (*)();

Procedure driversProcedure(const char* name)
{
    static const auto find =
        reinterpret_cast<Procedure (*)(const char*)>(dlsym(dlopen("libGL.so.1", RTLD_LAZY), "glXGetProcAddressARB"));
    return find(name);
}

#define DRIVER(function) reinterpret_cast<decltype(&(function))>(driversProcedure(#function))

/** From tables 6.38 to 6.45 of the specification. */
GLint limitOf(GLenum name)
{
    switch (name)
    {
    case GL_MAX_TEXTURE_SIZE:
    case GL_MAX_CUBE_MAP_TEXTURE_SIZE:
    case GL_MAX_VERTEX_UNIFORM_COMPONENTS:
    case GL_MAX_FRAGMENT_UNIFORM_COMPONENTS:
        return 1024;
    case GL_MAX_3D_TEXTURE_SIZE:
    case GL_MAX_ARRAY_TEXTURE_LAYERS:
        return 256;
    case GL_MAX_TEXTURE_BUFFER_SIZE:
        return 65536;
    case GL_MAX_TEXTURE_IMAGE_UNITS:
    case GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS:
        return 16;
    case GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS:
        return 48;
    default:
        return 0;
    }
}

void require(long value, GLenum limit, const char* what)
{
    if (value <= limitOf(limit))
        return;
    (void)std::fprintf(stderr, "OpenGL 3.3 promises %d for %s, and this needs %ld.\n", limitOf(limit), what, value);
    std::abort();
}

GLint integer(GLenum name)
{
    GLint value = 0;
    DRIVER(glGetIntegerv)(name, &value);
    return value;
}

void texImage3D(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height, GLsizei depth, GLint border,
                GLenum channels, GLenum type, const void* pixels)
{
    require(std::max(width, height), target == GL_TEXTURE_3D ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE,
            "a texture's side");
    require(depth, GL_MAX_3D_TEXTURE_SIZE, "a texture's depth");
    DRIVER(glTexImage3D)(target, level, format, width, height, depth, border, channels, type, pixels);
}

void bufferData(GLenum target, GLsizeiptr bytes, const void* data, GLenum usage)
{
    require(target == GL_TEXTURE_BUFFER ? bytes / 8 : 0, GL_MAX_TEXTURE_BUFFER_SIZE, "a buffer texture");
    DRIVER(glBufferData)(target, bytes, data, usage);
}

void activeTexture(GLenum unit)
{
    require(unit - GL_TEXTURE0 + 1, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, "texture units");
    DRIVER(glActiveTexture)(unit);
}

/** As if one stage had all of the uniforms. */
void useProgram(GLuint program)
{
    DRIVER(glUseProgram)(program);
    GLint count = 0;
    if (program != 0)
        DRIVER(glGetProgramiv)(program, GL_ACTIVE_UNIFORMS, &count);
    long samplers = 0, components = 0;
    for (GLint i = 0; i < count; ++i)
    {
        GLint size = 0;
        GLenum type = 0;
        std::array<char, 64> name{};
        DRIVER(glGetActiveUniform)(program, i, name.size(), nullptr, &size, &type, name.data());
        const bool isSampler = (type >= GL_SAMPLER_1D && type <= GL_SAMPLER_2D_RECT_SHADOW) ||
                               (type >= GL_SAMPLER_1D_ARRAY && type <= GL_SAMPLER_CUBE_SHADOW) ||
                               type >= GL_INT_SAMPLER_1D;
        samplers += isSampler ? size : 0;
        components += isSampler || std::string_view(name.data()).substr(0, 3) == "gl_"
                          ? 0
                          : size * (type == GL_FLOAT_MAT4 ? 16 : 4);
    }
    require(samplers, GL_MAX_TEXTURE_IMAGE_UNITS, "samplers");
    require(components, GL_MAX_FRAGMENT_UNIFORM_COMPONENTS, "uniform components");
}

/** In the compatibility profile, only an array of positions or of attribute 0 makes vertices. */
void drawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    GLint isEnabled = 0;
    DRIVER(glGetVertexAttribiv)(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &isEnabled);
    if (isEnabled || (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) != 0 ||
        glIsEnabled(GL_VERTEX_ARRAY))
        DRIVER(glDrawArraysInstanced)(mode, first, count, instances);
}

}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): these are OpenGL's.
extern "C" void glGetIntegerv(GLenum name, GLint* values)
{
    DRIVER(glGetIntegerv)(name, values);
    if (limitOf(name) != 0)
        *values = limitOf(name);
}

extern "C" void glTexImage2D(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height, GLint border,
                             GLenum channels, GLenum type, const void* pixels)
{
    // osgShadow does not ask before it makes its maps.
    require(channels == GL_DEPTH_COMPONENT ? 0 : std::max(width, height), GL_MAX_TEXTURE_SIZE, "a texture's side");
    DRIVER(glTexImage2D)(target, level, format, width, height, border, channels, type, pixels);
}

extern "C" Procedure glXGetProcAddressARB(const char* name)
{
    static const auto& own = *new std::map<std::string_view, Procedure>{
        {"glTexImage3D", reinterpret_cast<Procedure>(texImage3D)},
        {"glBufferData", reinterpret_cast<Procedure>(bufferData)},
        {"glActiveTexture", reinterpret_cast<Procedure>(activeTexture)},
        {"glUseProgram", reinterpret_cast<Procedure>(useProgram)},
        {"glDrawArraysInstanced", reinterpret_cast<Procedure>(drawArraysInstanced)}};
    const auto found = own.find(name);
    return found == own.end() ? driversProcedure(name) : found->second;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
