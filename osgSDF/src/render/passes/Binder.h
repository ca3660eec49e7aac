#pragma once

#include <osgSDF/src/render/data/GeneralField.h>
#include <osgSDF/src/render/passes/Schedule.h>

namespace osgSDF {

template <class Uniforms>
void setUniforms(const osg::GLExtensions& gl, GLint location, const Uniforms& uniforms)
{
    static_assert(sizeof(Uniforms) % sizeof(Texel) == 0);
    if (location >= 0)
        gl.glUniform4fv(location, texelsIn<Uniforms>, reinterpret_cast<const float*>(&uniforms));
}

/** Gives GL a step's program and its node's data, and skips what the step before has left in place. */
class Binder
{
public:
    Binder(osg::State& state, ContextObjects& objects, const HostState& host, ScopedBindings& bindings)
        : _state(state), _objects(objects), _gl(objects.gl()), _host(host), _bindings(bindings)
    {
    }

    /** False if the program did not compile, or a buffer is too large. */
    bool use(const NodeDraw& node, const Schedule& schedule, const Step& step);
    /** The same for a pass that draws no node. */
    bool use(Program& program, Program::Output output, const ViewUniforms& view, const EffectsUniforms& effects,
             const HostUniforms& host);
    /** For the program in use. */
    void setPass(const PassUniforms& uniforms);
    void setMesh(const MeshUniforms& uniforms) const { setUniforms(_gl, _locations->mesh, uniforms); }
    /** False if the buffer is too large. `name` is for the warning. */
    bool bind(TextureUnit unit, const std::shared_ptr<AppendBuffer<Texel>>& texels, const std::string& name);
    /** Returns to the host's state, which an offscreen scope must start from. */
    void leaveProgram();

    /** For the programs that are used from now on. */
    SceneUniforms scene = {};

    /** Uploads the field's buffers and images, for no program. */
    void upload(const NodeDraw& node);

private:
    void useProgram(Program& program, Program::Output output, const HostUniforms& host);
    bool useField(const NodeDraw& node, bool isGeneral);
    bool bindBuffers(const FieldBuffers& buffers, const Snapshot& snapshot);
    bool useEffects(const NodeDraw& node);
    bool useInstances(const NodeDraw& node);
    bool useCut(const NodeDraw& node, const Pass& pass);
    bool useSensor(const NodeDraw& node, const Pass& pass);
    bool useImages(const NodeDraw& node);
    template <class Source>
    bool bind(TextureUnit unit, const ContextObjects::Owner& owner, const Source& source, std::size_t size,
              const std::string& name);

    osg::State& _state;
    ContextObjects& _objects;
    const osg::GLExtensions& _gl;
    const HostState& _host;
    ScopedBindings& _bindings;

    const Program* _program = nullptr;
    Program::Output _output = Program::opaque;
    const Program::Locations* _locations = nullptr;
    const GpuField* _field = nullptr;
    const HostUniforms* _hostUniforms = nullptr;
    std::optional<PassUniforms> _pass;
};

}
