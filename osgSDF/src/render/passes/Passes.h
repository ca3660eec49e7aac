#pragma once

#include <osgSDF/src/render/gpu/Program.h>

// The kinds of pass. Schedule.cpp puts them in order for a node, and Renderer.cpp runs them.

namespace osgSDF {

struct Pass
{
    /** What a pass's shader does. Its program depends only on the keys that go with these. Each is one bit. */
    enum Work : unsigned
    {
        nothing = 0,
        readsField = 1 << 0,
        marchesOpaque = 1 << 1,
        marchesViewRays = 1 << 2,
        tracesShadows = 1 << 3,
        tracesOcclusion = 1 << 4,
        tracesBounces = 1 << 5,
        marchesLayers = 1 << 6,
        shades = 1 << 7,
        callsHostShading = 1 << 8,
        readsHits = 1 << 9,
        readsEffects = 1 << 10,
        readsSceneDepth = 1 << 11,
        /** If the target is multisampled. */
        runsPerSample = 1 << 12,
        /** Its box is that of the node's layers, and its instances are sorted. */
        drawsLayers = 1 << 13,
        startsAtCones = 1 << 14,
        /** It fills a texture that is no picture of the node. */
        hasNoBox = 1 << 15,
        /** It is one of a LitScene's, and so has no use for what speeds up or adorns a node's own view rays. */
        isInScene = 1 << 16,
        /** Its field is a cutter's, and what it draws or traces is a mesh. */
        cutsMesh = 1 << 17
    };

    const char* name;
    /** A file of shaders/passes. */
    std::string_view fragmentShader;
    unsigned work;
    Footprint footprint = Footprint::boxFaces;
    /** As in Variant. */
    Key slots = 0;

    bool does(unsigned any) const { return (work & any) != 0; }
    /** Its one program serves all nodes. */
    bool isAlwaysGeneral() const { return work == hasNoBox; }
    /** The keys of a node's variant that this pass's program depends on. */
    Variant keysOf(const Variant& node) const;
    /** Those of the program that does this pass for any node. */
    Variant generalKeysOf(const Variant& host, Generality generality) const;
    /** Which general program its keys allow, whatever the field. */
    std::optional<Generality> generalityOf(const Variant& node) const;
};

namespace passes {

extern const Pass occlusionQuery, cones, heights, maxima, volume;
/** These find the hit, trace all effects and shade in one shader. The last two are adaptive multisampling. */
extern const Pass surface, centers, samples;
/** These hand on a G-buffer. */
extern const Pass hits, shadows, occlusion, reflectedLayers, reflectedSurface;
extern const Pass deferredSurface, deferredCenters, deferredSamples;
extern const Pass layers, layerEdges, layerSamples;
extern const Pass lines;
/** These prefilter an environment. */
extern const Pass panorama, atlas;
/** For translucent nodes that overlap. The first of each pair has room for the two walls of a convex solid. */
extern const std::array<Pass, 2> fragments, merge;
extern const Pass mergedPixels;
/** A CutNode's meshes. Its caps take the passes of any node. */
extern const Pass cutFragments;
extern const Pass sensorGround, sensorLines;

/** A LitScene's. Those of nodes and of meshes are run for each caster. */
namespace scene {
extern const Pass nodeSurfaces, nodeShadows, nodeOcclusion, nodeReflections, nodeLayers;
extern const Pass meshSurfaces, meshShadows, meshOcclusion, sampledShadows, sampledOcclusion, meshHits;
extern const Pass cutShadows, cutOcclusion, cutHits;
extern const Pass gather, blur, resolve, apply, background;
}

/** Every one of them. */
extern const std::initializer_list<const Pass*> all;

/** Those that have a general program, with the most useful first. */
extern const std::initializer_list<const Pass*> general;

}

}
