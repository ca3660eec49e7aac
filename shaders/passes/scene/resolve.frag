// Gathers the effects on each surface that is seen. Scene space is eye space here.
//
// The first output is for nodes, which shade with it: each light's visibility; Z; the occlusion and the normal.
// The second is for meshes, which have been drawn: the window depth; how that changes from pixel to pixel; a factor for
// their colour; and what is then added.

#include "march/window_depth.glsl"
#include "passes/scene/cast.glsl"
#include "shading/environment.glsl"

uniform sampler2D osgSDF_sceneReflections;

layout(location = 0) out uvec4 osgSDF_resolved[2];

uint osgSDF_packColor(vec3 color)
{
    uvec3 channels = uvec3(clamp(color, 0.0, 1.0) * 1023.0 + 0.5);
    return channels.r | channels.g << 10u | channels.b << 20u;
}

// A mesh's material is not known, so it is taken to be matte, with the same ambient and diffuse colour.
uvec4 osgSDF_forMesh(osgSDF_SceneSurface surface, osgSDF_Cast found)
{
    osgSDF_fetchRest(osgSDF_ownTexel(), surface);
    vec3 factor = min((found.ambient + found.arrived + 1e-4) * found.occlusion, 1.0) /
                  min(found.ambient + found.direct + 1e-4, 1.0);
    vec3 heading = osgSDF_normalized(surface.position * osgSDF_view_eye.w - osgSDF_view_eye.xyz);
    vec3 added = vec3(0.0);
    if (surface.weight > 0.0)
    {
        float reflectance =
            osgSDF_fresnelSchlick(surface.weight, mix(abs(dot(heading, surface.normal)), 1.0, surface.roughness));
        vec4 reflection = osgSDF_transparent;
        if (osgSDF_has(surface, osgSDF_isMirror))
            reflection = osgSDF_frameColorOf(texelFetch(osgSDF_sceneReflections, osgSDF_ownTexel(), 0));
        vec3 surroundings = osgSDF_environmentColor(reflect(heading, surface.normal));
        if (osgSDF_effects_mirrorsAtlas != 0)
            surroundings = osgSDF_toneMapped(
                osgSDF_atlasRadiance(reflect(heading, surface.normal), 7.0 * osgSDF_power(surface.roughness, 0.8)));
        added = reflectance * (reflection.rgb + reflection.a * surroundings);
        factor *= 1.0 - reflectance;
    }
    // Fog has been mixed in, and must stay.
    float range = osgSDF_fogRange(surface.position);
    added = osgSDF_fogged(added, range) - factor * osgSDF_fogged(vec3(0.0), range);

    // The depths of the tangent plane at the next pixel along each axis.
    float depth = osgSDF_depthAt(surface.position);
    vec2 slopes;
    for (int axis = 0; axis < 2; ++axis)
    {
        vec3 aside = vec3(1 - axis, axis, 0.0) * sign(osgSDF_scene_texelFromNdc[axis]) * osgSDF_scene_footprint *
                     dot(osgSDF_view_clipW, vec4(surface.position, 1.0));
        vec3 along = heading * (dot(aside, surface.normal) / max(-dot(heading, surface.normal), 0.01));
        slopes[axis] = osgSDF_depthAt(surface.position + aside + along) - depth;
    }
    uvec2 halves = floatBitsToUint(slopes) + 0x8000u >> 16u;
    return uvec4(floatBitsToUint(depth), halves.x | halves.y << 16u, osgSDF_packColor(factor), osgSDF_packColor(added));
}

void main()
{
    osgSDF_SceneSurface surface = osgSDF_fetchSurface(osgSDF_ownTexel());
    uvec3 normal = uvec3(surface.normal * 127.0 + 127.5) << uvec3(8u, 16u, 24u);
    uint packedNormal = normal.x | normal.y | normal.z;
    // A cap has a position, but takes no effects.
    float z = surface.position == vec3(0.0) ? 1e30 : surface.position.z;
    osgSDF_resolved[0] = uvec4(osgSDF_allOnes, floatBitsToUint(z), packedNormal | 255u);
    osgSDF_resolved[1] = uvec4(floatBitsToUint(1e3), 0u, 0x3fffffffu, 0u);
    if (osgSDF_has(surface, osgSDF_isSurface))
    {
        osgSDF_Cast found = osgSDF_castOn(surface);
        osgSDF_resolved[0].xyw = uvec3(found.visibility, packedNormal | uint(255.0 * found.occlusion + 0.5));
        if (osgSDF_has(surface, osgSDF_isMesh))
            osgSDF_resolved[1] = osgSDF_forMesh(surface, found);
    }
}
