#pragma once

#include <osgSDF/src/render/passes/NodeDraw.h>
#include <osgSDF/src/render/passes/Passes.h>

// Chooses the passes that draw a node, their resolutions, and the textures between them.

namespace osgSDF {

/** What a pass writes or reads. Those that come in pairs take turns, as one pass's output and the next one's input. */
enum class Buffer
{
    nothing,
    hostFrame,
    /** Whether the node's box is visible. Later passes are rendered on that condition. */
    query,
    /** See shaders/march/height_map.glsl, shaders/passes/maxima.frag and shaders/field/volume.glsl. */
    heightMap,
    maxima,
    volume,
    /** See shaders/passes/tiles.glsl. */
    tiles,
    /** For adaptive multisampling: the colour and the depth at each pixel's centre. */
    centers,
    /** G-buffers: see shaders/passes/hits.glsl. */
    viewHits,
    oddHits,
    evenHits,
    visibility,
    occlusion,
    coarseEffect,
    coarserEffect,
    oddReflection,
    evenReflection,
    coarseLayers,
    coarserLayers,
    /** The pixels whose samples each need a ray through the layers. */
    edges,
    /** The caller has bound the output and the inputs. The rest are those of such callers. */
    bound,
    /** An environment before it is prefiltered, and the copy of the frame that glass shows. */
    panorama,
    sceneColor,
    /** See render/scene/Merging.cpp. */
    fragments,
    merged,
    /** See render/scene/SceneTargets.h. */
    viewSurfaces,
    oddSurfaces,
    evenSurfaces,
    cast,
    sceneReflections,
    resolved
};

/** One run of a pass. */
struct Step
{
    const Pass* pass;
    Buffer output;
    PassUniforms uniforms;
    /** The inputs, by the texture unit that they are bound to. `hits` also stands for centres and edges. */
    Buffer hits = Buffer::nothing, coarse = Buffer::nothing, reflection = Buffer::nothing;
    /** What it draws of a texture that is no picture of the node. */
    Rectangle region = {};
    /** The entries of the fragment atlas that it draws, or a sensor's segments. */
    int firstEntry = 0, entryCount = 0;
    /** How many textures its G-buffers have. */
    int hitTextures = 1;
    /** The only one of the host's samples that it writes, or -1. */
    int sample = -1;
    enum Need
    {
        needed,
        /** The picture is the same without it. */
        optional,
        /** It is not drawn. Its program is likely to be needed later. */
        compileOnly
    };
    Need need = needed;

    /** The renderer sets these. */
    Program* program = nullptr;
    bool isGeneral = false;
};

struct Schedule
{
    std::vector<Step> steps;
    HeightsUniforms heights;
    VolumeUniforms volume;
};

/** The quickest way to draw the node. It has no steps if the node covers no pixel. */
void scheduleBest(const NodeDraw& node, bool needsQuery, Schedule& schedule);

/** The way in which it was drawn before it grew large on the screen. */
void scheduleAsIfSmall(const NodeDraw& node, Schedule& schedule);

/** A way that has only passes with general programs, for use while those of the best are being compiled. */
void scheduleStandIn(const NodeDraw& node, Schedule& schedule);

}
