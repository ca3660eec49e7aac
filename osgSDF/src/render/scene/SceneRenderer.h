#pragma once

#include <osgSDF/src/render/scene/SceneTargets.h>

namespace osgSDF {

/**
 * Draws a LitScene for one camera. Its functions are called in this order, and the host's meshes are drawn between the
 * first and the third. Those two are under the LitScene's own state, and the others under that of their nodes.
 */
class SceneRenderer
{
public:
    /** `isDepthClear` tells that nothing has been drawn since the depth buffer was cleared. */
    SceneRenderer(const SceneFrame& frame, bool hasMeshes, bool isDepthClear)
        : _frame(frame), _hasMeshes(hasMeshes), _isDepthClear(isDepthClear)
    {
    }

    /** Draws the background, and notes which pixels are not the scene's. */
    void begin(osg::State& state);
    /** Finds the surfaces of nodes that receive, at the resolution of the effects. */
    void addSurfaces(osg::State& state, const std::vector<DrawItem>& items);
    /** Traces all effects, and lays them over the meshes. */
    void trace(osg::State& state);
    /** Draws nodes with those effects. */
    void draw(osg::State& state, const std::vector<DrawItem>& items);

private:
    void drawBackground(DrawContext& context, const SceneLayout& layout) const;
    void addMeshSurfaces(DrawContext& context, SceneLayout& layout);
    void addMirror(const Rectangle& window);
    void blurReflections(DrawContext& context, const SceneLayout& layout, const Rectangle& area,
                         const EffectsUniforms& effects) const;
    void applyToMeshes(DrawContext& context, const SceneLayout& layout, const EffectsUniforms& effects) const;

    const SceneFrame& _frame;
    bool _hasMeshes, _isDepthClear;
    /** Unset if there are no effects. */
    std::optional<SceneLayout> _layout;
    /** Around the pixels that reflect. */
    osg::BoundingBoxf _mirrors;
};

}
