// Marches a node's view rays into the scene's G-buffer, so that effects can be traced before it is drawn.

#include "march/opaque.glsl"
#include "passes/scene/shaded_hit.glsl"

void main()
{
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_texelInWindow(), entry);
    osgSDF_Intersection at = osgSDF_firstOpaque(path, entry, -osgSDF_never);
    if (at.isHit)
    {
        osgSDF_Appearance appearance = osgSDF_appearanceOf(at);
        osgSDF_Hit hit = appearance.hit;
        osgSDF_SceneSurface surface = osgSDF_surfaceOf(hit, 0u, length(at.gradient));
        surface.footprint = osgSDF_scene_footprint * dot(osgSDF_view_clipW, vec4(at.position, 1.0));
        osgSDF_writeSeen(surface, osgSDF_headingOf(at), appearance.reflectivity > 0.0 ? 0.0 : hit.roughness);
        // A cap and an inner wall lie within the solid, where no light would reach.
        osgSDF_texels[0].w &= at.isCap || at.isInnerWall ? 0x0fffffffu : 0xffffffffu;
    }
    // This must come last, as in fragment.glsl.
    if (!at.isHit)
        discard;
}
