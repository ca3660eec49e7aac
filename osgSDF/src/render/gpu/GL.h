#pragma once

// OpenGL's constants, from GLEW, and helpers for GL state. Include this first, and only in a .cpp file of render/gpu,
// render/passes or render/scene: glew.h must precede OSG's headers, so those folders do without the precompiled header.
//
// Call what is newer than GL 1.1 through osg::GLExtensions or Capabilities, which belong to one context. GLEW's own
// function pointers are global.

#include <GL/glew.h>

namespace osgSDF::gl {

inline GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

inline GLuint boundObject(GLenum binding)
{
    return static_cast<GLuint>(integer(binding));
}

/** Enables or disables a mode, and returns whether it was enabled. */
inline bool exchangeMode(GLenum mode, bool isOn)
{
    const bool wasOn = glIsEnabled(mode);
    if (isOn != wasOn)
        (isOn ? glEnable : glDisable)(mode);
    return wasOn;
}

}
