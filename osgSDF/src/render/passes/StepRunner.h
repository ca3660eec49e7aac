#pragma once

#include <osgSDF/src/render/passes/Binder.h>
#include <osgSDF/src/render/passes/DrawCalls.h>

namespace osgSDF {

/** Runs the steps of schedules: binds each one's inputs and output, and draws its node's box. */
class StepRunner
{
public:
    StepRunner(osg::State& state, ContextObjects& objects, const HostState& host)
        : _state(state), _objects(objects), _host(host)
    {
    }

    /** Ends early if a step cannot be drawn. Steps with no program are left out. */
    void run(const NodeDraw& node, const Schedule& schedule);
    bool run(const NodeDraw& node, const Schedule& schedule, const Step& step);
    /** One draw call with the program in use. */
    void draw(const Step& step, const DrawCall& call);

    /** For a pass that runs for each sample. If GL cannot do that, it draws once for each, and sets `uniforms` first.
     */
    void forSamples(PassUniforms& uniforms, const std::function<void()>& draw);
    RenderTexture& textureOf(Buffer buffer, int index = 0);
    Binder& binder() { return _binder; }
    ScopedBindings& bindings() { return _bindings; }

private:
    ColorOutputs reserveOutputs(const NodeDraw& node, const Step& step);
    void bindInputs(const Step& step);
    void drawToQuery(const NodeDraw& node, const Step& step);
    void drawToSample(const NodeDraw& node, const Step& step);
    void bindSceneDepth(const NodeDraw& node, Step& step);
    void drawToTextures(const NodeDraw& node, const Step& step, const ColorOutputs& outputs);
    void drawBox(const NodeDraw& node, const Step& step);

    osg::State& _state;
    ContextObjects& _objects;
    const HostState& _host;
    const osg::GLExtensions& _gl = _objects.gl();
    ScopedBindings _bindings{_state, _objects.capabilities()};
    Binder _binder{_state, _objects, _host, _bindings};
    std::vector<DrawCall> _calls;
};

}
