// What the passes that trace against one node or mesh of a LitScene have in common.

#include "march/intersection.glsl"
#include "passes/scene/surfaces.glsl"
#include "shading/lighting.glsl"

flat in vec4 osgSDF_bound;

// Whether a cone with that tangent may meet the caster.
bool osgSDF_mayMeet(vec3 origin, vec3 heading, float tangent)
{
    vec3 offset = osgSDF_bound.xyz - origin;
    float along = max(dot(offset, heading), 0.0);
    float reach = osgSDF_bound.w + min(tangent * (along + osgSDF_bound.w), osgSDF_scene_maxPenumbra);
    return dot(offset, offset) - along * along < 1.01 * reach * reach;
}

// Fetches the texel's surface, and the light whose shadows are being cast.
bool osgSDF_mayBeShadowed(out osgSDF_SceneSurface surface, out osgSDF_Light light)
{
    surface = osgSDF_fetchSurface(osgSDF_ownTexel());
    light = osgSDF_lightAt(osgSDF_scene_light, surface.position);
    bool mayBe = osgSDF_has(surface, osgSDF_isSurface) && osgSDF_shinesOn(osgSDF_scene_light, light, surface.normal) &&
                 osgSDF_mayMeet(surface.position, light.toLight, osgSDF_scene_penumbraTangent);
    if (mayBe)
        osgSDF_fetchRest(osgSDF_ownTexel(), surface);
    return mayBe;
}

// For a mesh, whose scene space has the eye's units.
osgSDF_Ray osgSDF_meshRay(osgSDF_Ray inEye)
{
    return osgSDF_Ray(osgSDF_scenePoint(inEye.origin), normalize(osgSDF_sceneVector(inEye.direction)));
}

// Lengths of unit space in one of eye space, along a direction of that.
float osgSDF_unitsAlong(vec3 heading)
{
    return length(osgSDF_sceneVector(heading) * osgSDF_instance.rows) / osgSDF_instance.size;
}

vec3 osgSDF_unitPoint(vec3 inEye)
{
    return (osgSDF_scenePoint(inEye) - osgSDF_instance.center) * osgSDF_instance.rows / osgSDF_instance.size;
}

// Whether the ball of the highest sample meets the caster's box.
bool osgSDF_mayOcclude(osgSDF_SceneSurface surface)
{
    float radius = osgSDF_scene_occlusionRadius;
    vec3 point = osgSDF_unitPoint(surface.position + radius * surface.normal);
    return osgSDF_has(surface, osgSDF_isSurface) &&
           distance(point, clamp(point, osgSDF_view_boxMin, osgSDF_view_boxMax)) <
               0.96 * radius * osgSDF_unitsAlong(surface.normal);
}

// A surface of the scene, as if it were one of the caster's own.
osgSDF_Intersection osgSDF_asIntersection(osgSDF_SceneSurface surface)
{
    osgSDF_Ray scene = osgSDF_Ray(osgSDF_scenePoint(surface.position), vec3(0.0));
    osgSDF_Ray unit = osgSDF_Ray(osgSDF_unitPoint(surface.position), vec3(0.0));
    vec2 footprint = vec2(surface.footprint * osgSDF_unitsAlong(surface.normal), osgSDF_scene_footprintGrowth);
    vec3 gradient =
        osgSDF_normalized(inverse(osgSDF_instance.rows) * (mat3(osgSDF_view_eyeFromScene) * surface.normal));
    // A blend flattens the field by up to this much. Anything more is a stretch, above which values are distances.
    float rate = OSGSDF_ANY_LOOSE ? surface.gradientLength : clamp(surface.gradientLength, 0.7, 1.0);
    osgSDF_Intersection at = osgSDF_intersectionAt(osgSDF_Path(scene, unit, footprint, 0.0, 0.0, -1, -1), 0.0,
                                                   gradient * rate, vec4(0.0), vec3(0.0));
    at.bias += 0.5 * at.footprint.x;
    return at;
}
