// What an intersection looks like: the host's material, with the shape's colours and materials laid over it.

#include "march/intersection.glsl"

// docs/rendering.md promises this struct to hosts.
struct osgSDF_Hit
{
    // In eye space. The normal has length 1, and points out of the solid unless lighting is two-sided.
    vec3 position;
    vec3 normal;
    vec4 ambient;
    vec4 diffuse;
    vec4 specular;
    vec4 emission;
    float shininess;
    // How much of it is a metallic-roughness material. The rest describe that part, and `diffuse` is its base colour.
    float physical;
    float metallic;
    float roughness;
    float transmission;
    float ior;
};

struct osgSDF_Appearance
{
    osgSDF_Hit hit;
    float reflectivity;
    float rim;
};

#include "shading/footprint.glsl"
#if OSGSDF_MAYBE_HAS_MATERIALS
#include "shading/material.glsl"
#endif

bool osgSDF_isBackFace(osgSDF_Intersection at)
{
    return at.isInnerWall && osgSDF_host_isTwoSided != 0;
}

// As in osgSDF_Hit.
vec3 osgSDF_eyeNormalOf(osgSDF_Intersection at)
{
    // A flattened shape's gradient can be too small to square.
    vec3 normal = (at.normal * 1e9) * osgSDF_view_eyeNormalFromScene;
    return normal * ((osgSDF_isBackFace(at) ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-36)));
}

// The direction of the ray that has met the surface, in eye space.
vec3 osgSDF_headingOf(osgSDF_Intersection at)
{
    return osgSDF_normalized(osgSDF_eyeVector(at.ray.direction * inverse(osgSDF_instance.rows)));
}

osgSDF_Appearance osgSDF_appearanceOf(osgSDF_Intersection at)
{
    bool isBack = osgSDF_isBackFace(at);
    osgSDF_Hit hit;
    hit.position = osgSDF_eyePoint(at.position);
    hit.normal = osgSDF_eyeNormalOf(at);
    hit.ambient = isBack ? osgSDF_host_backAmbient : osgSDF_host_frontAmbient;
    hit.diffuse = isBack ? osgSDF_host_backDiffuse : osgSDF_host_frontDiffuse;
    hit.specular = isBack ? osgSDF_host_backSpecular : osgSDF_host_frontSpecular;
    hit.emission = isBack ? osgSDF_host_backEmission : osgSDF_host_frontEmission;
    hit.shininess = isBack ? osgSDF_host_backShininess : osgSDF_host_frontShininess;
    bool isOverridden = osgSDF_host_overridesMaterial != 0;
    vec4 own = isOverridden ? vec4(0.0) : at.color;
    hit.ambient.rgb = own.rgb + (1.0 - own.a) * hit.ambient.rgb;
    hit.diffuse.rgb = own.rgb + (1.0 - own.a) * hit.diffuse.rgb;
    hit.physical = hit.metallic = hit.transmission = 0.0;
    hit.roughness = 1.0;
    hit.ior = 1.5;

    osgSDF_Appearance appearance = osgSDF_Appearance(hit, 0.0, 0.0);
#if OSGSDF_MAYBE_HAS_MATERIALS
    osgSDF_Footprint footprint = osgSDF_footprintOf(at);
    for (int i = 0; i < (OSGSDF_HAS_MATERIALS == 0 || isOverridden ? 0 : at.materials.z > 0.0 ? 2 : 1); ++i)
        osgSDF_addMaterial(appearance, hit, i == 0 ? at.materials.x : at.materials.y,
                           i == 0 ? 1.0 - at.materials.z : at.materials.z, footprint);
#endif
    return appearance;
}
