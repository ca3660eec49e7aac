// Writes the surface that a view ray or a reflected ray has met.

#include "passes/scene/caster.glsl"
#include "shading/surface_color.glsl"

layout(location = 0) out uvec4 osgSDF_texels[3];

// The reflected ray of the last bounce's surface at this texel, if that may meet the caster.
bool osgSDF_findMirror(out osgSDF_SceneSurface mirror)
{
    mirror = osgSDF_fetchSurface(osgSDF_ownTexel());
    if (osgSDF_has(mirror, osgSDF_isMirror))
        osgSDF_fetchRest(osgSDF_ownTexel(), mirror);
    return osgSDF_has(mirror, osgSDF_isMirror) && osgSDF_mayMeet(mirror.position, mirror.heading, 0.0);
}

// A view ray's surface reflects as `roughness` says, unless that is 1.
void osgSDF_writeSeen(osgSDF_SceneSurface surface, vec3 heading, float roughness)
{
    surface.flags |=
        osgSDF_scene_reflections > 0 && roughness < osgSDF_effects_maxMirrorRoughness ? osgSDF_isMirror : 0u;
    surface.roughness = roughness;
    surface.heading = osgSDF_roughReflection(heading, surface.normal, roughness);
    uvec4 texels[3];
    osgSDF_packSurface(surface, mat3(0.0), texels);
    osgSDF_texels[0] = texels[0];
    osgSDF_texels[1] = texels[1];
    osgSDF_texels[2] = texels[2];
    // The depth buffer's own surface, for a mesh, must give way.
    gl_FragDepth = osgSDF_viewOrderOf(surface.position - heading * (osgSDF_has(surface, osgSDF_isMesh) ? 2.0 : 0.0) *
                                                             osgSDF_scene_stride * surface.footprint);
}

// Its shadows are not known yet, so it is shaded both without them and wholly in them. `tint` is a mesh's texture.
void osgSDF_writeReflected(osgSDF_SceneSurface mirror, osgSDF_SceneSurface surface, osgSDF_Appearance appearance,
                           vec3 tint)
{
    float range = distance(mirror.position, surface.position);
    osgSDF_Arrival arrival = osgSDF_Arrival(mirror.heading, -mirror.heading, range);
    bool isRadiance = appearance.hit.physical > 0.0;
    mat3 colors = mat3(0.0);
    for (int i = osgSDF_effects_zero; i < 2; ++i)
    {
        osgSDF_Shaded shaded =
            osgSDF_shadedSurface(appearance, false, arrival, true, i == 0 ? osgSDF_allOnes : osgSDF_noFractions, 1.0);
        vec4 own = vec4(osgSDF_fogged(shaded.color * tint, range), shaded.reflectance * osgSDF_fogTransmittance(range));
        own = isRadiance ? osgSDF_asReflected(shaded, range) : own;
        colors[0] = i == 0 ? own.rgb : colors[0];
        colors[1] = own.rgb;
        colors[2] = osgSDF_missedFrom(shaded).rgb;
        surface.weight = own.a;
        surface.heading = shaded.heading;
    }
    colors[2] = OSGSDF_HAS_PHYSICAL == 1 ? colors[2] : osgSDF_radianceOf(colors[2]);
    bool isSharp = !isRadiance || appearance.hit.roughness < 0.25;
    surface.flags |= (isRadiance ? osgSDF_isRadiance : 0u) | (isSharp && surface.weight > 0.02 ? osgSDF_isMirror : 0u);
    surface.footprint = mirror.footprint + range * osgSDF_scene_footprintGrowth;
    uvec4 texels[3];
    osgSDF_packSurface(surface, colors, texels);
    osgSDF_texels[0] = texels[0];
    osgSDF_texels[1] = texels[1];
    osgSDF_texels[2] = texels[2];
    gl_FragDepth = osgSDF_orderOf(range);
}

osgSDF_SceneSurface osgSDF_surfaceOf(osgSDF_Hit hit, uint flags, float gradientLength)
{
    return osgSDF_SceneSurface(osgSDF_isSurface | flags, hit.position, hit.normal, 0.0, gradientLength, vec3(0.0), 0.0,
                               0.0);
}
