#pragma once

#include <osgSDF/src/render/scene/SceneTargets.h>

#include <deque>

namespace osgSDF {

/** The nodes and meshes of a LitScene, each of which traces the scene's rays against itself in a draw of its own. */
class Casters
{
public:
    /** Starts to compile all that they lack, so that a driver can do that side by side. */
    Casters(DrawContext& context, const SceneFrame& frame, const SceneLayout& layout);

    /** Adds the meshes that reflect to the view's G-buffer. Returns the rectangles of the window that they cover. */
    std::vector<Rectangle> addMirrorMeshes();
    /** Fills Buffer::cast for the surfaces of a bounce, and binds both. */
    void castOn(int bounce, const Rectangle& area);
    /** Finds the surfaces of a bounce, and adds the layers before them to Buffer::sceneReflections. */
    void reflect(int bounce, const Rectangle& area);

private:
    enum Job
    {
        shadows,
        occlusion,
        reflections,
        layers,
        jobCount
    };
    struct Node
    {
        NodeDraw draw;
        HostUniforms host;
        /** Null for a job that it has no part in. */
        std::array<Program*, jobCount> programs = {};
        /** Those of its instances that mirrors show, if not all. */
        std::vector<std::size_t> reflectedInstances = {};
        bool isReflected = true;
    };
    struct Mesh
    {
        const MeshCaster* caster;
        ViewUniforms view;
        MeshUniforms uniforms;
        HostUniforms host;
        osg::Matrixd eyeFromScene;
        bool isReflected = true;
    };

    void addNode(const NodeCaster& caster);
    void addMesh(const MeshCaster& caster);
    bool useCutter(const Mesh& mesh, const Pass& pass);
    void limitReflected();
    void draw(Node& node, Job job, int bounce, const Rectangle& area);
    void draw(const Mesh& mesh, const Pass& pass, int bounce);
    void castShadows(int bounce, const Rectangle& area, bool ofLayers);

    DrawContext& _context;
    const SceneFrame& _frame;
    const SceneLayout& _layout;
    SceneTargets _targets{_context, _layout};
    EffectsUniforms _effects;
    std::deque<Node> _nodes;
    /** Sorted, so that a program serves many in a row. */
    std::vector<Node*> _order;
    std::deque<Mesh> _meshes;
};

/** Blends from front to back, with the transmittance in alpha. */
ScopedBlending::Mode frontToBack();

/** The roughness below which a LitScene traces reflections. */
constexpr float maxRoughnessInScene = 0.7f;

}
