#pragma once

#include <osgSDF/src/accel/PruningGrid.h>
#include <osgSDF/src/render/data/InstanceSet.h>
#include <osgSDF/src/render/gpu/Capabilities.h>

namespace osgSDF {

/** A buffer texture that mirrors one AppendBuffer or one set of instances, and uploads only what has changed. */
class BufferTexture
{
public:
    static GLenum targetIn(const Capabilities& capabilities);

    /** Brings `size` texels up to date, and binds the texture to the active unit. */
    template <class Element>
    void bind(const osg::GLExtensions& gl, const Capabilities& capabilities, const AppendBuffer<Element>& source,
              std::size_t size);
    void bind(const osg::GLExtensions& gl, const Capabilities& capabilities, const PackedInstances& source,
              std::size_t size);

    void destroy(const osg::GLExtensions& gl);
    GLuint buffer() const { return _buffer; }
    std::size_t bytes() const { return _bytes; }

private:
    void bindTexture(const osg::GLExtensions& gl, const Capabilities& capabilities);
    /** Makes room for `size` texels, which may discard the contents. `fill` gets a function that writes a run of them.
     */
    template <class Element, class Fill>
    void upload(const osg::GLExtensions& gl, const Capabilities& capabilities, std::size_t size, Fill fill);

    GLuint _texture = 0;
    GLuint _buffer = 0;
    std::size_t _bytes = 0;
    /** What the buffer holds: this many elements of an AppendBuffer, or these chunks of instances. */
    std::size_t _uploadedSize = 0;
    std::vector<std::shared_ptr<const PackedInstances::Chunk>> _uploadedChunks;
};

}
