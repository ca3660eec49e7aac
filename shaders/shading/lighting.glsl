// OpenGL's fixed-function lighting and fog, for each pixel (OpenGL 2.1 specification, sections 2.14.1 and 3.10),
// and the shadow maps of osgShadow.

#include "shading/appearance.glsl"
#include "shading/fractions.glsl"

#if OSGSDF_HAS_FIXED_FUNCTION
#define OSGSDF_LIGHT(member, Member) gl_LightSource[i].member
#define osgSDF_SceneAmbient gl_LightModel.ambient
#else
uniform vec4 osgSDF_SceneAmbient;
uniform vec4 osgSDF_LightPosition[8];
uniform vec4 osgSDF_LightAmbient[8];
uniform vec4 osgSDF_LightDiffuse[8];
uniform vec4 osgSDF_LightSpecular[8];
uniform vec3 osgSDF_LightAttenuation[8];
uniform vec3 osgSDF_LightSpotDirection[8];
uniform vec2 osgSDF_LightSpot[8];
#define OSGSDF_LIGHT(member, Member) osgSDF_Light##Member[i]
#endif

// The only clamp of a colour. GL clamps a mesh's lit colour before fog and blending, unless the host has turned
// GL_CLAMP_VERTEX_COLOR off. Then colour stays linear and unclamped all the way to the framebuffer.
vec3 osgSDF_clampColor(vec3 color)
{
    return osgSDF_host_clampsColor != 0 ? clamp(color, 0.0, 1.0) : color;
}

// GLSL's pow leaves 0 to the power 0 undefined, where GL's lighting makes it 1.
float osgSDF_power(float base, float exponent)
{
    return pow(max(base, 1e-30), exponent);
}

// A light, as one point sees it.
struct osgSDF_Light
{
    vec3 toLight;
    float range;
    // For distance and for a spotlight's cone.
    float attenuation;
};

bool osgSDF_isOn(int i)
{
    return (osgSDF_host_lightMask & (1 << i)) != 0;
}

osgSDF_Light osgSDF_lightAt(int i, vec3 point)
{
    vec4 position = OSGSDF_LIGHT(position, Position);
    osgSDF_Light light = osgSDF_Light(vec3(0.0), 1e30, 1.0);
    if (position.w == 0.0)
        light.toLight = normalize(position.xyz);
    else
    {
#if OSGSDF_HAS_FIXED_FUNCTION
        vec3 factors = vec3(gl_LightSource[i].constantAttenuation, gl_LightSource[i].linearAttenuation,
                            gl_LightSource[i].quadraticAttenuation);
        vec2 spot = vec2(gl_LightSource[i].spotCutoff, gl_LightSource[i].spotExponent);
#else
        vec3 factors = osgSDF_LightAttenuation[i];
        vec2 spot = osgSDF_LightSpot[i];
#endif
        light.toLight = position.xyz / position.w - point;
        light.range = length(light.toLight);
        light.toLight /= light.range;
        light.attenuation = 1.0 / dot(factors, vec3(1.0, light.range, light.range * light.range));
        if (spot.x != 180.0)
        {
            float cosine = -dot(light.toLight, normalize(OSGSDF_LIGHT(spotDirection, SpotDirection)));
            light.attenuation = cosine < cos(radians(spot.x)) ? 0.0 : light.attenuation * osgSDF_power(cosine, spot.y);
        }
    }
    return light;
}

bool osgSDF_shinesOn(int i, osgSDF_Light light, vec3 normal)
{
    return osgSDF_isOn(i) && light.attenuation > 0.0 && dot(light.toLight, normal) > 0.0;
}

vec3 osgSDF_blinnPhong(int i, osgSDF_Hit hit, vec3 toEye, float visibility)
{
    osgSDF_Light light = osgSDF_lightAt(i, hit.position);
    float cosine = max(dot(hit.normal, light.toLight), 0.0);
    vec3 color = cosine * OSGSDF_LIGHT(diffuse, Diffuse).rgb * hit.diffuse.rgb;
    if (hit.specular.rgb != vec3(0.0) && cosine > 0.0)
        color += osgSDF_power(dot(hit.normal, normalize(light.toLight + toEye)), hit.shininess) *
                 OSGSDF_LIGHT(specular, Specular).rgb * hit.specular.rgb;
    return light.attenuation * (OSGSDF_LIGHT(ambient, Ambient).rgb * hit.ambient.rgb + visibility * color);
}

#if OSGSDF_SHADOW_UNITS != 0
uniform sampler2DShadow osgSDF_shadowMaps[OSGSDF_SHADOW_MAP_COUNT];

float osgSDF_shadowTest(sampler2DShadow map, int unit, osgSDF_Hit hit)
{
    mat4 planes = mat4(gl_EyePlaneS[unit], gl_EyePlaneT[unit], gl_EyePlaneR[unit], gl_EyePlaneQ[unit]);
    vec4 onMap = vec4(hit.position, 1.0) * planes;
    // A normal offset of one texel keeps the surface from shadowing itself.
    vec2 at = onMap.xy / onMap.w;
    vec2 perLength = vec2(length(planes[0].xyz - at.x * planes[3].xyz), length(planes[1].xyz - at.y * planes[3].xyz));
    vec2 texel = abs(onMap.w) / (perLength * vec2(textureSize(map, 0)));
    return textureProj(map, onMap + vec4(hit.normal * length(texel), 0.0) * planes);
}
#define OSGSDF_TEST_MAP(i, unit) lit *= osgSDF_shadowTest(osgSDF_shadowMaps[i], unit, hit);
#endif

float osgSDF_shadowMapVisibility(osgSDF_Hit hit)
{
    float lit = 1.0;
#if OSGSDF_SHADOW_UNITS != 0
    OSGSDF_FOR_EACH_SHADOW_MAP(OSGSDF_TEST_MAP)
#endif
    return lit;
}

vec3 osgSDF_toViewer(vec3 point)
{
    return osgSDF_host_hasLocalViewer != 0 ? -normalize(point) : vec3(0.0, 0.0, 1.0);
}

// `visibility` has the fraction of each light that shadows.glsl lets through.
vec3 osgSDF_directLight(osgSDF_Hit hit, vec3 toEye, bool isShadowed, osgSDF_Fractions visibility)
{
    vec3 unlit = hit.emission.rgb + osgSDF_SceneAmbient.rgb * hit.ambient.rgb;
    vec3 color = unlit;
    for (int i = 0; i < osgSDF_host_lightCount; ++i)
        if (osgSDF_isOn(i))
            color += osgSDF_blinnPhong(i, hit, toEye, isShadowed ? osgSDF_fraction(visibility, i) : 1.0);
#if !OSGSDF_HAS_FIXED_FUNCTION
    color = osgSDF_host_exposure > 0.0 ? 1.0 - exp(-osgSDF_host_exposure * color) : color;
#endif
    if (osgSDF_host_hasLighting == 0)
    {
        color = hit.diffuse.rgb;
        unlit = osgSDF_SceneAmbient.rgb * color;
    }
    color = osgSDF_clampColor(color);
#if OSGSDF_SHADOW_UNITS != 0
    float lit = osgSDF_shadowMapVisibility(hit);
    vec3 bias = osgSDF_host_shadowWeights;
    color = color * (bias.x + lit * bias.y) + (1.0 - lit) * bias.z * unlit;
#endif
    return color;
}

// How far fog counts a point of eye space to be.
float osgSDF_fogRange(vec3 point)
{
    return osgSDF_host_hasRadialFog != 0 ? length(point) : abs(point.z);
}

float osgSDF_fogTransmittance(float range)
{
    float factor = 1.0;
#if OSGSDF_HAS_FIXED_FUNCTION
    int mode = osgSDF_host_fog;
    if (mode != 0)
    {
        float depth = gl_Fog.density * range;
        factor =
            clamp(mode == 1 ? (gl_Fog.end - range) * gl_Fog.scale : exp(mode == 2 ? -depth : -depth * depth), 0.0, 1.0);
    }
#endif
    return factor;
}

vec3 osgSDF_fogged(vec3 color, float range)
{
#if OSGSDF_HAS_FIXED_FUNCTION
    if (osgSDF_host_fog != 0)
        color = mix(gl_Fog.color.rgb, color, osgSDF_fogTransmittance(range));
#endif
    return color;
}
