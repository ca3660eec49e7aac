// How much a surface reflects, and what a reflected ray shows when it meets nothing.

#include "shading/lighting.glsl"
#include "shading/tone_mapping.glsl"
#if OSGSDF_MAYBE_HAS_PHYSICAL
#include "shading/physical.glsl"
#endif

#if OSGSDF_MAYBE_HAS_ENVIRONMENT
uniform samplerCube osgSDF_environment;
#endif

// For a Reflectivity, in the colours of the frame.
vec3 osgSDF_environmentColor(vec3 heading)
{
    vec3 color = osgSDF_effects_background;
#if OSGSDF_MAYBE_HAS_ENVIRONMENT
    if (OSGSDF_HAS_ENVIRONMENT == 1)
        color = textureLod(osgSDF_environment, heading * osgSDF_effects_cubeFromEye, 0.0).rgb;
#endif
#if OSGSDF_MAYBE_HAS_PHYSICAL
    if (osgSDF_effects_mirrorsAtlas != 0)
        color = osgSDF_toneMapped(osgSDF_atlasRadiance(heading, 0.0));
#endif
    return color;
}

// Along a ray, a colour is premultiplied, and its alpha is the transmittance.
const vec4 osgSDF_transparent = vec4(0.0, 0.0, 0.0, 1.0);

vec4 osgSDF_over(vec4 front, vec4 back)
{
    return vec4(front.rgb + front.a * back.rgb, front.a * back.a);
}

// Schlick's approximation (1994). It fades out below the f0 of water, so that a matte surface has no rim.
float osgSDF_fresnelSchlick(float f0, float cosine)
{
    return OSGSDF_REFLECTS == 1 ? f0 + (1.0 - f0) * min(50.0 * f0, 1.0) * osgSDF_power(1.0 - abs(cosine), 5.0) : 0.0;
}
