#pragma once

#include <osgSDF/RenderSettings>
#include <osgSDF/src/model/PropertyTable.h>

namespace osgSDF {

/** What the library needs of RenderSettings, beyond their public members. */
struct SettingsAccess
{
    /** Adds their properties to the table of a class whose prototype they are part of. */
    static void declare(PropertyTable& table, const RenderSettings& defaults);

    /** Null if there is none. */
    static std::shared_ptr<const Raster> panorama(const RenderSettings& settings)
    {
        return settings._panorama ? settings._panorama->raster : nullptr;
    }

    /** Gives a node those of a scene's environment, exposure and tone mapping that are not at their defaults. */
    static void overlayLighting(const RenderSettings& scene, RenderSettings& node);
    /** Sets a node's effects, with no check. */
    static void setEffects(RenderSettings& node, Shadows shadows, double softness, double occlusion, unsigned bounces)
    {
        std::tie(node._shadows, node._shadowSoftness, node._ambientOcclusion, node._reflections) =
            std::tuple(shadows, softness, occlusion, bounces);
    }
};

}
