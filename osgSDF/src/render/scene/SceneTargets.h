#pragma once

#include <osgSDF/src/render/data/SceneFrame.h>
#include <osgSDF/src/render/passes/DrawContext.h>

// The textures between the passes of a LitScene. Each has a texel for a square of the viewport's pixels.
//
//   viewSurfaces, oddSurfaces, evenSurfaces  G-buffers, by bounce: see shaders/passes/scene/surfaces.glsl
//   cast                                     two for the lights' visibility, and two for occlusion: see fractions.glsl
//   sceneReflections                         what each surface that is seen reflects, and a second for the blur
//   resolved                                 see resolve.frag

namespace osgSDF {

/** How a LitScene's texels lie in one camera's viewport. */
struct SceneLayout
{
    SceneLayout(const SceneFrame& frame, const DrawContext& context);

    /** The texels that a rectangle of the window can read. */
    Rectangle texelsOf(const Rectangle& window) const;

    SceneUniforms scene = {};
    PassUniforms pass = {};
    /** All texels. */
    Rectangle whole = {};
};

/** Binds a LitScene's textures as inputs, and as outputs. */
class SceneTargets
{
public:
    SceneTargets(DrawContext& context, const SceneLayout& layout);

    /** Draws go to some of the textures for as long as one of these lasts. */
    struct Scope
    {
        ScopedOffscreen offscreen;
        ScopedBlending blending;
    };
    /** `count` textures of a buffer, from `first` on. A G-buffer gets its depth, and a test that keeps the nearest.
     * With a G-buffer for `masking`, a footprint leaves out the texels that have no surface there. */
    Scope write(Buffer buffer, int first, int count, const Rectangle& area, ScopedBlending::Mode mode = {},
                Buffer masking = Buffer::nothing);
    /** Sets those textures to nothing: no surface, no shadow, or no reflection. */
    void clear(Buffer buffer, int first, int count, const Rectangle& area);
    void read(Buffer buffer, int first, int count, TextureUnit firstUnit);

    static Buffer surfacesOf(int bounce)
    {
        return bounce == 0 ? Buffer::viewSurfaces : bounce % 2 == 1 ? Buffer::oddSurfaces : Buffer::evenSurfaces;
    }

private:
    DrawContext& _context;
    const SceneLayout& _layout;
};

}
