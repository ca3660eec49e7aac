// The host's textures that have a TexGen, as OpenGL's fixed function applies them after lighting (OpenGL 2.1
// specification, sections 2.11.4 and 3.8.13).

#include "shading/lighting.glsl"

// As render/gpu/HostTextures.cpp counts them.
const int osgSDF_objectLinear = 0;
const int osgSDF_eyeLinear = 1;
const int osgSDF_sphereMap = 2;
const int osgSDF_normalMap = 3;
// osgFX::Cartoon's vertex program looks up the cosine to the light.
const int osgSDF_toonMap = 5;
const int osgSDF_modulate = 0;
const int osgSDF_replace = 1;
const int osgSDF_decal = 2;
const int osgSDF_blend = 3;

#define osgSDF_unitOf(i) ((i) == 0 ? OSGSDF_FIRST_TEXTURE_UNIT : OSGSDF_SECOND_TEXTURE_UNIT)

// `point` is in scene space. The mode's bits from 3 on tell which of S, T, R and Q are generated.
vec3 osgSDF_texGen(int unit, int mode, vec3 point, vec3 normal)
{
    vec4 inEye = vec4(osgSDF_eyePoint(point), 1.0);
    vec4 local = vec4(osgSDF_effects_localFromScene.xyz + osgSDF_effects_localFromScene.w * point, 1.0);
    vec4 made = vec4(reflect(normalize(inEye.xyz), normal), 1.0);
    int kind = mode & 7;
    if (kind == osgSDF_objectLinear)
        made = local * mat4(gl_ObjectPlaneS[unit], gl_ObjectPlaneT[unit], gl_ObjectPlaneR[unit], gl_ObjectPlaneQ[unit]);
    if (kind == osgSDF_eyeLinear)
        made = inEye * mat4(gl_EyePlaneS[unit], gl_EyePlaneT[unit], gl_EyePlaneR[unit], gl_EyePlaneQ[unit]);
    if (kind == osgSDF_sphereMap)
        made.xy = 0.5 + 0.5 * made.xy / length(made.xyz + vec3(0.0, 0.0, 1.0));
    if (kind == osgSDF_normalMap)
        made.xyz = normal;
    if (kind == osgSDF_toonMap)
        made.x = clamp(dot(normal, osgSDF_lightAt(0, inEye.xyz).toLight), 0.01, 0.99);
    made =
        gl_TextureMatrix[unit] * mix(vec4(0.0, 0.0, 0.0, 1.0), made, notEqual(ivec4(8, 16, 32, 64) & mode, ivec4(0)));
    return made.xyz / made.w;
}

// The coordinates, and how they change across the pixel's footprint and along it.
mat3 osgSDF_texCoords(int i, osgSDF_Intersection at, vec3 normal)
{
    int unit = osgSDF_unitOf(i);
    int mode = int(osgSDF_host_texGenModes[i]);
    osgSDF_Footprint footprint = osgSDF_footprintOf(at);
    mat3 sceneFromUnit = inverse(osgSDF_instance.rows) * osgSDF_instance.size;
    vec3 center = osgSDF_texGen(unit, mode, at.position, normal);
    return mat3(center, osgSDF_texGen(unit, mode, at.position + footprint.across * sceneFromUnit, normal) - center,
                osgSDF_texGen(unit, mode, at.position + footprint.along * sceneFromUnit, normal) - center);
}

vec4 osgSDF_lookUp(sampler1D image, mat3 at)
{
    return textureGrad(image, at[0].x, at[1].x, at[2].x);
}

vec4 osgSDF_lookUp(sampler2D image, mat3 at)
{
    return textureGrad(image, at[0].xy, at[1].xy, at[2].xy);
}

vec4 osgSDF_lookUp(sampler3D image, mat3 at)
{
    return textureGrad(image, at[0], at[1], at[2]);
}

vec4 osgSDF_lookUp(samplerCube image, mat3 at)
{
    return textureGrad(image, at[0], at[1], at[2]);
}

vec3 osgSDF_texEnv(int i, vec3 color, vec4 texel)
{
    int mode = int(osgSDF_host_texEnvModes[i]);
    return mode == osgSDF_modulate  ? color * texel.rgb
           : mode == osgSDF_replace ? texel.rgb
           : mode == osgSDF_decal   ? mix(color, texel.rgb, texel.a)
           : mode == osgSDF_blend   ? mix(color, gl_TextureEnvColor[osgSDF_unitOf(i)].rgb, texel.rgb)
                                    : osgSDF_clampColor(color + texel.rgb);
}

uniform OSGSDF_FIRST_SAMPLER osgSDF_firstTexture;
#if OSGSDF_SECOND_TEXTURE
uniform OSGSDF_SECOND_SAMPLER osgSDF_secondTexture;
#endif

vec3 osgSDF_textured(vec3 color, osgSDF_Intersection at, osgSDF_Hit hit)
{
    vec3 normal = hit.normal;
    // Cartoon's texture does the lighting.
    if ((int(osgSDF_host_texGenModes[0]) & 7) == osgSDF_toonMap)
        color = hit.diffuse.rgb * gl_LightSource[0].diffuse.rgb;
    color = osgSDF_texEnv(0, color, osgSDF_lookUp(osgSDF_firstTexture, osgSDF_texCoords(0, at, normal)));
#if OSGSDF_SECOND_TEXTURE
    color = osgSDF_texEnv(1, color, osgSDF_lookUp(osgSDF_secondTexture, osgSDF_texCoords(1, at, normal)));
#endif
    return color;
}
