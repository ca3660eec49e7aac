#pragma once

#include <osgSDF/src/render/gpu/BufferTexture.h>
#include <osgSDF/src/render/gpu/HostState.h>
#include <osgSDF/src/render/gpu/ImageTextures.h>
#include <osgSDF/src/render/gpu/ProgramCache.h>
#include <osgSDF/src/render/gpu/RenderTexture.h>

#include <climits>
#include <list>
#include <set>

namespace osgSDF {

/**
 * The GL objects of one context, each made on first use. Contexts that share objects still get a set each: they share
 * no vertex arrays or framebuffers, and two draw threads would race on one program's uniforms.
 */
class ContextObjects
{
public:
    using Owner = GlOwner;
    using Owners = std::set<Owner, std::owner_less<Owner>>;

    /** The context must be current. */
    explicit ContextObjects(osg::State& state);

    const Capabilities& capabilities() const { return _capabilities; }
    const osg::GLExtensions& gl() const { return *_gl; }

    ProgramCache& programs() { return _programs; }
    /** The general programs that the host has asked for, with the setting OSGSDF_PREPARE_SHADERS. */
    std::optional<Generality> preparedGenerality() const { return _preparedGenerality; }
    BufferTexture& texture(const Owner& owner) { return _textures[owner]; }
    ImageTextures& images() { return _images; }
    /** For eight vertices. The vertex shaders need only gl_VertexID. */
    GLuint vertexArray();
    GLuint occlusionQuery();
    /** All passes attach their textures to this one. */
    GLuint framebuffer();
    /** What passes leave for each other. All nodes share them. */
    RenderTexture& renderTexture(int index) { return _renderTextures[index]; }
    /** The sampled copy of a field. It takes the texture of one that has expired, and is freed if it goes unused. */
    struct Volume
    {
        Owner field;
        RenderTexture texture = {};
        bool isFilled = false;
    };
    Volume& volume(const Owner& field);
    /** A prefiltered environment. It is freed if it goes unused. */
    struct Atlas
    {
        /** A panorama, a cube map, or neither. */
        int source;
        Owner panorama;
        osg::observer_ptr<const osg::TextureCubeMap> cube;
        RenderTexture texture = {};
        /** Changes with the cube map's images. */
        unsigned revision = 0;
        bool isSrgb = false;
    };
    std::list<Atlas>& atlases() { return _atlases; }
    SceneDepth& sceneDepth() { return _sceneDepth; }
    /** The depth buffer as it was before a LitScene's meshes were drawn. */
    SceneDepth& earlierDepth() { return _earlierDepth; }
    /** What the last node was drawn under, which is the best guess for one that is compiled ahead of its draw. */
    std::optional<HostState>& lastHost() { return _lastHost; }

    /** Logs a message, unless it has been logged in this context before. */
    void warnOnce(const std::string& message);

    /** Frees the objects whose owners have expired or are `released`, and programs that have long been idle. */
    void collectGarbage(const Owners& released);
    /** Frees vertex arrays, queries and framebuffers. This context must be current. */
    void freeUnshared();
    /** Frees the rest. Any context of the same share group may be current. */
    void freeShared();

    std::size_t programCount() const { return _programs.count(); }
    std::size_t bufferBytes() const;

    /** For tests and benchmarks. */
    struct Overrides
    {
        /** A node that covers this many pixels may trace its effects at a reduced resolution, or in a sampled field. */
        int minReducedPixels = 256 * 256;
        /** Of the atlas in which overlapping translucent nodes record their fragments. */
        int maxAtlasSide = INT_MAX;
        /** Every node takes the passes of a stand-in, with its own programs. */
        bool alwaysDefers = false;
        /** Called with the name of the pass after each draw call, and with null before it. */
        std::function<void(const char*)> onDrawCall;
    };
    Overrides overrides;

private:
    void freeRenderTextures();

    Capabilities _capabilities;
    osg::ref_ptr<const osg::GLExtensions> _gl;
    ProgramCache _programs;
    std::optional<Generality> _preparedGenerality;
    std::map<Owner, BufferTexture, std::owner_less<Owner>> _textures;
    ImageTextures _images;
    std::set<std::string> _warnings;
    std::map<int, RenderTexture> _renderTextures;
    std::list<Volume> _volumes;
    std::list<Atlas> _atlases;
    SceneDepth _sceneDepth, _earlierDepth;
    std::optional<HostState> _lastHost;
    GLuint _vertexArray = 0;
    GLuint _vertexBuffer = 0;
    GLuint _occlusionQuery = 0;
    GLuint _framebuffer = 0;
};

/** ContextRegistry.cpp keeps one for each of OSG's contexts, until that closes. The context must be current. */
ContextObjects& contextObjects(osg::State& state);

/** Frees these owners' GL objects in one context, or in all if `state` is null, when that context is next current. */
void releaseGLObjects(const ContextObjects::Owners& owners, const osg::State* state);

}
