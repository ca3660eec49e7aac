// Adds the surfaces of one bounce to the scene's reflections, now that their shadows are known. It is blended from
// front to back.

#include "passes/scene/cast.glsl"
#include "shading/tone_mapping.glsl"

// The G-buffer of the bounce before.
uniform usampler2D osgSDF_mirrors[3];

out vec4 osgSDF_gathered;

void main()
{
    ivec2 texel = osgSDF_ownTexel();
    osgSDF_SceneSurface surface = osgSDF_fetchSurface(texel);
    osgSDF_gathered = vec4(0.0, 0.0, 0.0, 1.0);
    if (osgSDF_has(surface, osgSDF_isSurface))
    {
        osgSDF_fetchRest(texel, surface);
        mat3 colors =
            osgSDF_unpackColors(texelFetch(osgSDF_surfaces[1], texel, 0), texelFetch(osgSDF_surfaces[2], texel, 0));
        osgSDF_Cast found = osgSDF_castOn(surface);
        vec3 lit = (colors[0] - colors[1]) * (found.arrived + 1e-6) / (found.direct + 1e-6);
        vec3 color = osgSDF_has(surface, osgSDF_isRadiance) ? colors[1] + lit : osgSDF_radianceOf(colors[1] + lit);
        bool goesOn = osgSDF_has(surface, osgSDF_isMirror) && osgSDF_pass_bounce < osgSDF_scene_reflections;
        osgSDF_gathered = goesOn ? vec4(color, surface.weight) : vec4(color + surface.weight * colors[2], 0.0);
    }
    // What a first ray leaves goes to the environment as its own surface sees that.
    else if (osgSDF_pass_bounce > 1 && (texelFetch(osgSDF_mirrors[0], texel, 0).w & osgSDF_isMirror) != 0u)
        osgSDF_gathered = vec4(
            osgSDF_unpackColors(texelFetch(osgSDF_mirrors[1], texel, 0), texelFetch(osgSDF_mirrors[2], texel, 0))[2],
            0.0);
}
