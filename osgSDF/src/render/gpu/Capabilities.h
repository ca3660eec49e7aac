#pragma once

#include <osgSDF/src/util/Texel.h>

#include <osg/GLExtensions>
#include <osg/State>

namespace osgSDF {

/** The features and limits of one GL context, and the entry points that osg::GLExtensions lacks. */
struct Capabilities
{
    /** The context must be current. */
    explicit Capabilities(osg::State& state);

    /** A parameter of one of the draw framebuffer's colour buffers, as glDrawBuffer names it. 0 if there is none. */
    GLint colorParameter(GLenum buffer, GLenum name) const;
    /** Whether GL encodes what is written to the first of them. */
    bool encodesSrgb() const;

    bool fits(const Raster& image) const { return std::max(image.width, image.height) <= textureSide; }
    /** As height maps and volumes need. */
    bool hasLargeTextures() const { return textureSide >= 8192; }

    /** The context has OpenGL 3.3. If not, nothing else here is set. */
    bool isSupported = false;
    /** Both the context and this build of OSG have the fixed-function pipeline. */
    bool hasFixedFunction = false;
    bool isCompatibilityProfile = false;
    bool hasSampleShading = false;
    bool hasClipControl = false;
    /** By KHR_parallel_shader_compile, or its ARB twin. */
    bool compilesInBackground = false;
    bool hasProgramBinaries = false;
    /** llvmpipe, which has no watchdog. Where two of its scissor boxes meet, some samples lie in both. */
    bool isSoftware = false;
    /** The longest side of a 2D texture. */
    int textureSide = 0;
    /** The most textures that a fragment shader can read. */
    int samplers = 0;
    int textureUnits = 0;
    /** Its buffer textures are too short for a large tree, so array textures stand in for them. */
    bool hasSmallBuffers = false;
    /** The most texels in a buffer texture, or in its stand-in. */
    std::size_t largestBuffer = 0;
    /** The most bytes in a storage buffer, which shaders read faster than a texture. 0 before OpenGL 4.3. */
    std::size_t largestStorage = 0;
    void(GL_APIENTRY* getIndexedInteger64)(GLenum, GLuint, GLint64*) = nullptr;
    void(GL_APIENTRY* getAttachmentParameter)(GLenum, GLenum, GLenum, GLint*) = nullptr;
    void(GL_APIENTRY* getIndexedBoolean)(GLenum, GLuint, GLboolean*) = nullptr;
    GLboolean(GL_APIENTRY* isIndexedEnabled)(GLenum, GLuint) = nullptr;
    void(GL_APIENTRY* clearUnsigned)(GLenum, GLint, const GLuint*) = nullptr;
    void(GL_APIENTRY* clearFloats)(GLenum, GLint, const GLfloat*) = nullptr;
};

}
