// One Material of a shape, with its filtered pattern and texture. tree/Materials.cpp writes the records.

#include "shading/tone_mapping.glsl"

osgSDF_Footprint osgSDF_transformed(osgSDF_Footprint outer, mat3x4 rows)
{
    vec3 across = vec4(outer.across, 0.0) * rows;
    vec3 along = vec4(outer.along, 0.0) * rows;
    vec3 normal = osgSDF_normalized(cross(osgSDF_normalized(across), osgSDF_normalized(along)));
    return osgSDF_Footprint(vec4(outer.point, 1.0) * rows, across, along,
                            normal * sign(dot(normal, vec4(outer.normal, 0.0) * rows)));
}

#if OSGSDF_MAYBE_HAS_PATTERNS
#include "shared/tables.glsl"

#include "shared/noise.glsl"

// The weight of the pattern's colour. `kind` is 1 for a checker, 2 for stripes and 3 for noise.
float osgSDF_pattern(float kind, osgSDF_Footprint at)
{
    vec3 width = max(sqrt(at.across * at.across + at.along * at.along), 1e-7);
    // A box-filtered square wave. Once a period is down to a pixel, only its mean is left.
    vec3 toEdge = 0.5 - abs(mod(at.point + 0.5, 2.0) - 1.0);
    vec3 wave = clamp(2.0 * toEdge / width, -1.0, 1.0) * (1.0 - smoothstep(0.6, 1.4, width));
    float weight = 0.5 - 0.5 * wave.x * (kind == 1.0 ? wave.y * wave.z : 1.0);
    if (kind == 3.0)
    {
        float pixel = max(width.x, max(width.y, width.z));
        weight = 0.5;
        for (float scale = 1.0; scale < 200.0 && scale * pixel < 1.0; scale *= 2.0)
            weight += (osgSDF_solidNoise(at.point * scale + 0.37 * scale, scale).w - 0.5) * 1.2 * pow(scale, -0.7) *
                      (1.0 - smoothstep(0.4, 1.0, scale * pixel));
    }
    return clamp(weight, 0.0, 1.0);
}
#endif

#if OSGSDF_TEXTURES
#if OSGSDF_PACKS_TEXTURES
uniform sampler2DArray osgSDF_packedTextures;
#define osgSDF_Texture int
#define osgSDF_textureGrad(image, at, dx, dy) textureGrad(osgSDF_packedTextures, vec3(at, image), dx, dy)
#else
uniform sampler2D osgSDF_textures[OSGSDF_TEXTURES];
#define osgSDF_Texture sampler2D
#define osgSDF_textureGrad textureGrad
#endif

// Triplanar mapping. Seen from outside, the image is upright on the sides, and is mirrored on no face.
vec3 osgSDF_triplanar(osgSDF_Texture image, osgSDF_Footprint at)
{
    vec3 weights = pow(abs(at.normal), vec3(8.0));
    vec3 signs = mix(vec3(1.0), vec3(-1.0), lessThan(at.normal, vec3(0.0)));
    mat3x2 x = mat3x2(0.0, 0.0, signs.x, 0.0, 0.0, 1.0);
    mat3x2 y = mat3x2(-signs.y, 0.0, 0.0, 0.0, 0.0, 1.0);
    mat3x2 z = mat3x2(signs.z, 0.0, 0.0, 1.0, 0.0, 0.0);
    return mat3(osgSDF_textureGrad(image, x * at.point + 0.5, x * at.across, x * at.along).rgb,
                osgSDF_textureGrad(image, y * at.point + 0.5, y * at.across, y * at.along).rgb,
                osgSDF_textureGrad(image, z * at.point + 0.5, z * at.across, z * at.along).rgb) *
           weights / dot(weights, vec3(1.0));
}
#define OSGSDF_TRY_TEXTURE(i) image == i ? osgSDF_triplanar(osgSDF_textures[i], onImage):
#endif

// Moves `sum` by `weight` from `plain`, the hit with no material, towards the hit with this one.
void osgSDF_addMaterial(inout osgSDF_Appearance sum, osgSDF_Hit plain, float material, float weight,
                        osgSDF_Footprint at)
{
    vec4 specular = osgSDF_material_specular(material);
    vec4 emission = osgSDF_material_emission(material);
    float shininess = osgSDF_material_shininess(material);
    sum.hit.specular.rgb += weight * specular.a * (specular.rgb - plain.specular.rgb);
    sum.hit.emission.rgb += weight * emission.a * (emission.rgb - plain.emission.rgb);
    sum.hit.shininess += shininess < 0.0 ? 0.0 : weight * (shininess - plain.shininess);
    sum.reflectivity += weight * osgSDF_material_reflectivity(material);
    sum.rim += weight * osgSDF_material_rim(material);
    float physical =
        OSGSDF_HAS_PHYSICAL == 1 && osgSDF_host_hasLighting != 0 ? osgSDF_material_physical(material) : 0.0;
    if (physical * weight > 0.0)
    {
        sum.hit.physical += weight;
        float share = weight / sum.hit.physical;
        sum.hit.metallic = mix(sum.hit.metallic, osgSDF_material_metallic(material), share);
        sum.hit.roughness = mix(sum.hit.roughness, osgSDF_material_roughness(material), share);
        sum.hit.transmission = mix(sum.hit.transmission, osgSDF_material_transmission(material), share);
        sum.hit.ior = mix(sum.hit.ior, osgSDF_material_ior(material), share);
    }

    // The colour becomes colour * factor + added.
    vec3 factor = vec3(1.0);
    vec3 added = vec3(0.0);
#if OSGSDF_TEXTURES
    int image = osgSDF_material_texture(material);
    osgSDF_Footprint onImage = osgSDF_transformed(at, osgSDF_material_textureFromUnit(material));
#if OSGSDF_PACKS_TEXTURES
    factor = image >= 0 ? osgSDF_triplanar(image, onImage) : vec3(1.0);
#else
    factor = OSGSDF_FOR_EACH_TEXTURE(OSGSDF_TRY_TEXTURE) vec3(1.0);
#endif
    factor = physical > 0.0 ? osgSDF_linearOf(factor) : factor;
#endif
#if OSGSDF_MAYBE_HAS_PATTERNS
    float kind = osgSDF_material_pattern(material);
    float coverage =
        kind == 0.0 ? 0.0 : osgSDF_pattern(kind, osgSDF_transformed(at, osgSDF_material_patternFromUnit(material)));
    added = factor * coverage * osgSDF_material_patternColor(material);
    factor *= 1.0 - coverage;
#endif
    sum.hit.ambient.rgb += weight * ((factor - 1.0) * plain.ambient.rgb + added);
    sum.hit.diffuse.rgb += weight * ((factor - 1.0) * plain.diffuse.rgb + added);
}
