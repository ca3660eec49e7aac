// OpenGL's fixed-function lighting and fog, for each pixel (OpenGL 2.1 specification, sections 2.14.1 and 3.10),
// and the shadows of osgShadow.

#if OSGSDF_FIXED_FUNCTION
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

float osgSDF_power(float base, float exponent)
{
    // GLSL's pow leaves 0 to the power 0 undefined, where GL's lighting makes it 1.
    return pow(max(base, 1e-30), exponent);
}

// How much of positional light i arrives along `toLight`, from `range` away.
float osgSDF_lightReaching(int i, vec3 toLight, float range)
{
#if OSGSDF_FIXED_FUNCTION
    vec3 attenuation = vec3(gl_LightSource[i].constantAttenuation, gl_LightSource[i].linearAttenuation,
                            gl_LightSource[i].quadraticAttenuation);
    vec2 spot = vec2(gl_LightSource[i].spotCutoff, gl_LightSource[i].spotExponent);
#else
    vec3 attenuation = osgSDF_LightAttenuation[i];
    vec2 spot = osgSDF_LightSpot[i];
#endif
    float share = 1.0 / dot(attenuation, vec3(1.0, range, range * range));
    if (spot.x == 180.0)
        return share;
    float aim = -dot(toLight, normalize(OSGSDF_LIGHT(spotDirection, SpotDirection)));
    return aim < cos(radians(spot.x)) ? 0.0 : share * osgSDF_power(aim, spot.y);
}

// A light, as one point sees it.
struct osgSDF_Lamp
{
    vec3 toLight;
    float range;
    float share;
};

bool osgSDF_isOn(int i)
{
    return (osgSDF_lightMask & (1 << i)) != 0;
}

osgSDF_Lamp osgSDF_lampAt(int i, vec3 point)
{
    vec4 position = OSGSDF_LIGHT(position, Position);
    osgSDF_Lamp lamp = osgSDF_Lamp(vec3(0.0), 1e30, 1.0);
    if (position.w == 0.0)
    {
        lamp.toLight = normalize(position.xyz);
    }
    else
    {
        lamp.toLight = position.xyz / position.w - point;
        lamp.range = length(lamp.toLight);
        lamp.toLight /= lamp.range;
        lamp.share = osgSDF_lightReaching(i, lamp.toLight, lamp.range);
    }
    return lamp;
}

#if OSGSDF_SHADOWS
// How much of each light the node's own parts let through to the hit that is being lit.
float osgSDF_passing[8];
#define OSGSDF_PASSING (isShadowed ? osgSDF_passing[i] : 1.0)
#else
#define OSGSDF_PASSING 1.0
#endif

vec3 osgSDF_light(int i, osgSDF_Hit hit, vec3 toEye, float passing)
{
    osgSDF_Lamp lamp = osgSDF_lampAt(i, hit.position);
    float facing = max(dot(hit.normal, lamp.toLight), 0.0);
    vec3 color = facing * OSGSDF_LIGHT(diffuse, Diffuse).rgb * hit.diffuse.rgb;
    if (hit.specular.rgb != vec3(0.0) && facing > 0.0)
        color += osgSDF_power(dot(hit.normal, normalize(lamp.toLight + toEye)), hit.shininess) *
                 OSGSDF_LIGHT(specular, Specular).rgb * hit.specular.rgb;
    return lamp.share * (OSGSDF_LIGHT(ambient, Ambient).rgb * hit.ambient.rgb + passing * color);
}

#ifdef OSGSDF_SHADOW_UNITS
const int osgSDF_shadowUnits[] = int[](OSGSDF_SHADOW_UNITS);
uniform sampler2DShadow osgSDF_shadowMaps[osgSDF_shadowUnits.length()];

float osgSDF_shadowTest(sampler2DShadow map, int unit, osgSDF_Hit hit)
{
    mat4 planes = mat4(gl_EyePlaneS[unit], gl_EyePlaneT[unit], gl_EyePlaneR[unit], gl_EyePlaneQ[unit]);
    vec4 onMap = vec4(hit.position, 1.0) * planes;
    // Looking up from a texel above the surface keeps the surface from shadowing itself.
    vec2 at = onMap.xy / onMap.w;
    vec2 perLength = vec2(length(planes[0].xyz - at.x * planes[3].xyz), length(planes[1].xyz - at.y * planes[3].xyz));
    vec2 texel = abs(onMap.w) / (perLength * vec2(textureSize(map, 0)));
    return textureProj(map, onMap + vec4(hit.normal * length(texel), 0.0) * planes);
}
#endif

vec3 osgSDF_toViewer(vec3 point)
{
    return osgSDF_hasLocalViewer ? -normalize(point) : vec3(0.0, 0.0, 1.0);
}

vec3 osgSDF_surfaceColor(osgSDF_Hit hit, vec3 toEye, bool isShadowed)
{
#if OSGSDF_LIGHTING
    vec3 unlit = hit.emission.rgb + osgSDF_SceneAmbient.rgb * hit.ambient.rgb;
    vec3 color = unlit;
    for (int i = 0; i < OSGSDF_LIGHT_COUNT; ++i)
        if (osgSDF_isOn(i))
            color += osgSDF_light(i, hit, toEye, OSGSDF_PASSING);
#else
    vec3 color = hit.diffuse.rgb;
    vec3 unlit = osgSDF_SceneAmbient.rgb * color;
#endif
    color = clamp(color, 0.0, 1.0);

#ifdef OSGSDF_SHADOW_UNITS
    // Each of osgShadow's techniques darkens in its own way; the bias says how the one in use does.
    float lit = OSGSDF_SHADOW_PRODUCT;
    color = color * (osgSDF_shadowBias.x + lit * osgSDF_shadowBias.y) + (1.0 - lit) * osgSDF_shadowBias.z * unlit;
#endif
    return color;
}

// How far fog counts a point of eye space to be.
float osgSDF_fogRange(vec3 point)
{
    return OSGSDF_RADIAL_FOG == 1 ? length(point) : abs(point.z);
}

// The share of a colour that is left at that range.
float osgSDF_clearness(float range)
{
    float clear = 1.0;
#if OSGSDF_FOG
    float depth = gl_Fog.density * range;
    clear = OSGSDF_FOG == 1 ? (gl_Fog.end - range) * gl_Fog.scale : exp(OSGSDF_FOG == 2 ? -depth : -depth * depth);
#endif
    return clamp(clear, 0.0, 1.0);
}

vec3 osgSDF_fogged(vec3 color, float range)
{
#if OSGSDF_FOG
    color = mix(gl_Fog.color.rgb, color, osgSDF_clearness(range));
#endif
    return color;
}
