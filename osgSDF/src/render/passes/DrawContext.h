#pragma once

#include <osgSDF/src/render/passes/ProgramChooser.h>
#include <osgSDF/src/render/passes/StepRunner.h>

namespace osgSDF {

/** What all that is drawn under one state of the host's shares. The destructor restores the host's GL state. */
struct DrawContext
{
    DrawContext(osg::State& osgState, ContextObjects& contextObjects, const HostState& hostState);
    DrawContext(const DrawContext&) = delete;
    DrawContext& operator=(const DrawContext&) = delete;
    ~DrawContext();

    /** Nothing if a matrix is singular. */
    std::optional<NodeDraw> nodeDraw(const DrawItem& item) const;
    /** Binds what a node's shading reads of its surroundings: the environment, and the frame behind glass. */
    void bindSurroundings(const NodeDraw& node);

    /** The view whose scene space is eye space. Its box covers the screen. */
    ViewUniforms eyeView() const;
    /** Readies a pass that draws no node. False if it did not compile. */
    bool usePass(const Pass& pass, Program::Output output, const ViewUniforms& view, const EffectsUniforms& effects,
                 const HostUniforms* hostUniforms = nullptr);
    void drawPass(const Pass& pass, const PassUniforms& uniforms);

    osg::State& state;
    ContextObjects& objects;
    const HostState& host;
    const RayGenerator rays{host.projection};
    const GLuint hostVertexArray = state.getCurrentVertexArrayObject();
    ProgramChooser chooser{state, objects, host};
    StepRunner runner{state, objects, host};
    Binder& binder = runner.binder();
    ScopedBindings& bindings = runner.bindings();
    Schedule schedule = {};
};

/** Calls `draw` under the host's current state, unless the GL context is too old. */
void withDrawContext(osg::State& state, const std::function<void(DrawContext&)>& draw);

/** SceneUniforms::ndcFromTexel for a target of this size, all of which is the viewport. */
osg::Vec4f ndcFromTexel(int width, int height, const Projection& projection);

}
