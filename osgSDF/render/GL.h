#pragma once

#include <osg/GLExtensions>

// The names of OpenGL that OSG's headers leave to the system's, which on some systems stop at version 1.1.

namespace osgSDF::gl {

constexpr GLenum contextProfileMask = 0x9126;
constexpr GLint coreProfileBit = 1;
constexpr GLenum samples = 0x80A9;
constexpr GLenum multisample = 0x809D;
constexpr GLenum sampleShading = 0x8C36;
constexpr GLenum alphaToCoverage = 0x809E;
constexpr GLenum samplesPassed = 0x8914;
constexpr GLenum anySamplesPassed = 0x8C2F;
constexpr GLenum currentQuery = 0x8865;
constexpr GLenum queryWait = 0x8E13;
constexpr GLenum depthClamp = 0x864F;
constexpr GLenum clipOrigin = 0x935C;
constexpr GLenum clipDepthMode = 0x935D;
constexpr GLint upperLeft = 0x8CA2;
constexpr GLint zeroToOne = 0x935F;
constexpr GLenum textureBuffer = 0x8C2A;
constexpr GLenum textureBindingBuffer = 0x8C2C;
constexpr GLenum maxTextureBufferSize = 0x8C2B;
constexpr GLenum samplerBinding = 0x8919;
constexpr GLenum storageBuffer = 0x90D2;
constexpr GLenum storageBufferBinding = 0x90D3;
constexpr GLenum storageBufferStart = 0x90D4;
constexpr GLenum storageBufferSize = 0x90D5;
constexpr GLenum maxStorageBlockSize = 0x90DE;
constexpr GLenum pixelUnpackBuffer = 0x88EC;
constexpr GLenum pixelUnpackBufferBinding = 0x88EF;
constexpr GLenum drawFramebuffer = 0x8CA9;
constexpr GLenum drawFramebufferBinding = 0x8CA6;
constexpr GLenum colorAttachment = 0x8CE0;
constexpr GLenum rgInteger = 0x8228;
constexpr GLenum rg32ui = 0x823C;
constexpr GLenum rgba32f = 0x8814;
constexpr GLenum dynamicDraw = 0x88E8;

inline GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/** The object that is bound at `binding`. */
inline GLuint name(GLenum binding)
{
    return static_cast<GLuint>(integer(binding));
}

}
