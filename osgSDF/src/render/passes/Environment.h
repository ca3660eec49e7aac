#pragma once

#include <osgSDF/src/render/passes/DrawContext.h>

namespace osgSDF {

/**
 * Binds the atlas of the settings' environment, which it prefilters first if that is new or has changed. It must not be
 * called in an offscreen scope then. Returns the source's number in shaders/shading/panorama.glsl.
 */
int bindEnvironment(DrawContext& context, const RenderSettings& settings);

/** Binds the settings' panorama itself, if they have one. */
void bindPanorama(DrawContext& context, const RenderSettings& settings);

}
