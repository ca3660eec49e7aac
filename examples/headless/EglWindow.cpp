#include <headless/EglWindow.h>

#include <osg/FrameBufferObject>
#include <osg/GLExtensions>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <stdexcept>

namespace headless {
namespace {

/** The first device that works. Drivers list GPUs before software renderers. */
EGLDisplay openDisplay()
{
    const auto queryDevices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (queryDevices)
        queryDevices(devices.size(), devices.data(), &count);
    for (EGLint i = 0; i < count; ++i)
    {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
        if (display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr))
            return display;
    }
    throw std::runtime_error(
        "EGL has no device to draw with. Install a GPU driver, or libegl-mesa0 and libgl1-mesa-dri.");
}

EGLDisplay display()
{
    static EGLDisplay opened = openDisplay();
    return opened;
}

}

EglWindow::EglWindow(const Settings& settings)
{
    const std::array<EGLint, 7> core{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLDisplay device = display();
    eglBindAPI(EGL_OPENGL_API);
    _context = eglCreateContext(device, EGL_NO_CONFIG_KHR,
                                settings.sharedWith ? settings.sharedWith->_context : EGL_NO_CONTEXT,
                                settings.isCoreProfile ? core.data() : nullptr);
    if (!_context)
        throw std::runtime_error("EGL cannot make an OpenGL context.");

    _traits = new Traits;
    _traits->width = settings.width;
    _traits->height = settings.height;
    setState(new osg::State);
    getState()->setGraphicsContext(this);
    if (settings.sharedWith)
    {
        getState()->setContextID(settings.sharedWith->getState()->getContextID());
        incrementContextIDUsageCount(getState()->getContextID());
    }
    else
    {
        getState()->setContextID(createNewContextID());
    }
    makeCurrent();
    makeFramebuffers(settings.samples);
    releaseContext();
}

EglWindow::~EglWindow()
{
    close();
}

void EglWindow::makeFramebuffers(int samples)
{
    _renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    GLint largest = 0;
    GLint mostSamples = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE_EXT, &largest);
    glGetIntegerv(GL_MAX_SAMPLES_EXT, &mostSamples);
    if (std::max(_traits->width, _traits->height) > largest)
        throw std::runtime_error("This driver draws at most " + std::to_string(largest) + " pixels each way.");

    _resolved = makeFramebuffer(0);
    setDefaultFboId(samples > 1 ? makeFramebuffer(std::min(samples, mostSamples)) : _resolved);
    glGetIntegerv(GL_SAMPLES, &_samples);
    _samples = std::max(_samples, 1);
}

GLuint EglWindow::makeFramebuffer(int samples)
{
    const osg::GLExtensions& gl = *getState()->get<osg::GLExtensions>();
    GLuint framebuffer = 0;
    gl.glGenFramebuffers(1, &framebuffer);
    gl.glBindFramebuffer(GL_FRAMEBUFFER_EXT, framebuffer);
    const auto attach = [&](GLenum attachment, GLenum format) {
        GLuint buffer = 0;
        gl.glGenRenderbuffers(1, &buffer);
        gl.glBindRenderbuffer(GL_RENDERBUFFER_EXT, buffer);
        gl.glRenderbufferStorageMultisample(GL_RENDERBUFFER_EXT, samples, format, _traits->width, _traits->height);
        gl.glFramebufferRenderbuffer(GL_FRAMEBUFFER_EXT, attachment, GL_RENDERBUFFER_EXT, buffer);
    };
    attach(GL_COLOR_ATTACHMENT0_EXT, GL_RGBA8);
    attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8_EXT);
    if (gl.glCheckFramebufferStatus(GL_FRAMEBUFFER_EXT) != GL_FRAMEBUFFER_COMPLETE_EXT)
        throw std::runtime_error("This driver cannot make a picture of that size.");
    return framebuffer;
}

void EglWindow::resolve(GLbitfield buffers)
{
    if (getDefaultFboId() == _resolved)
        return;
    const osg::GLExtensions& gl = *getState()->get<osg::GLExtensions>();
    const bool isScissored = getState()->getLastAppliedMode(GL_SCISSOR_TEST);
    getState()->applyMode(GL_SCISSOR_TEST, false);
    gl.glBindFramebuffer(GL_DRAW_FRAMEBUFFER_EXT, _resolved);
    gl.glBlitFramebuffer(0, 0, _traits->width, _traits->height, 0, 0, _traits->width, _traits->height, buffers,
                         GL_NEAREST);
    gl.glBindFramebuffer(GL_FRAMEBUFFER_EXT, getDefaultFboId());
    getState()->applyMode(GL_SCISSOR_TEST, isScissored);
}

osg::ref_ptr<osg::Image> EglWindow::read(GLbitfield buffer, GLenum format, GLenum type)
{
    const osg::GLExtensions& gl = *getState()->get<osg::GLExtensions>();
    resolve(buffer);
    gl.glBindFramebuffer(GL_READ_FRAMEBUFFER_EXT, _resolved);
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->readPixels(0, 0, _traits->width, _traits->height, format, type);
    gl.glBindFramebuffer(GL_FRAMEBUFFER_EXT, getDefaultFboId());
    return image;
}

osg::ref_ptr<osg::Image> EglWindow::readColor()
{
    return read(GL_COLOR_BUFFER_BIT, GL_RGB, GL_UNSIGNED_BYTE);
}

osg::ref_ptr<osg::Image> EglWindow::readDepth()
{
    return read(GL_DEPTH_BUFFER_BIT, GL_DEPTH_COMPONENT, GL_FLOAT);
}

void EglWindow::closeImplementation()
{
    if (_context)
        eglDestroyContext(display(), _context);
    _context = nullptr;
}

bool EglWindow::makeCurrentImplementation()
{
    return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, _context);
}

bool EglWindow::releaseContextImplementation()
{
    return eglBindAPI(EGL_OPENGL_API) && eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

}
