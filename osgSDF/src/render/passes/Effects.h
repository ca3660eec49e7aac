#pragma once

#include <osgSDF/src/render/passes/NodeDraw.h>

// What a node's settings and materials ask of its field, and of its shaders.

namespace osgSDF {

NarrowBand narrowBandOf(const RenderSettings& settings);

/** Sets the keys that come from the node's settings and materials. */
Variant withEffects(Variant variant, const DrawItem& item, const HostState& host);

/** 0 unless shadows are soft. */
double penumbraTangent(const RenderSettings& settings);

/** Whether a Reflectivity shows the settings' environment, and not the host's cube map or clear colour. */
bool mirrorsAtlas(const RenderSettings& settings);

/** The first leaves out the members that describe a node's field. */
EffectsUniforms effectsUniforms(const RenderSettings& settings, const HostState& host, const osg::State& state);
EffectsUniforms effectsUniforms(const NodeDraw& node, const osg::State& state);

}
