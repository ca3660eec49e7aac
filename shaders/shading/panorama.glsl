// The sources of an environment, as linear radiance. Z is up, but for a cube map.

#include "shading/tone_mapping.glsl"
#include "shared/tables.glsl"

#include "shared/noise.glsl"

uniform sampler2D osgSDF_panorama;
uniform samplerCube osgSDF_environment;

// As render/passes/Environment.cpp counts them. A source in sRGB has the next number.
const int osgSDF_studioSource = 0;
const int osgSDF_skySource = 1;
const int osgSDF_panoramaSource = 2;
const int osgSDF_cubeSource = 4;

// A rectangle with soft edges that faces the origin from a distance of 1.
float osgSDF_softbox(vec3 direction, vec3 center, vec2 halfSize)
{
    center = normalize(center);
    vec3 across = normalize(vec3(-center.y, center.x, 0.0));
    vec2 on = vec2(dot(direction, across), dot(direction, cross(center, across))) / max(dot(direction, center), 1e-3);
    vec2 inside = smoothstep(0.0, 0.04, halfSize - abs(on));
    return inside.x * inside.y * (1.0 - 0.25 * dot(on / halfSize, on / halfSize) * inside.x * inside.y);
}

// A grey cyclorama with a warm key light, a cool fill, a strip behind and a panel overhead.
vec3 osgSDF_studio(vec3 d)
{
    vec3 walls = mix(vec3(0.16, 0.155, 0.15), vec3(0.30, 0.31, 0.33), smoothstep(-0.25, 0.05, d.z)) *
                 (1.0 - 0.55 * smoothstep(0.1, 0.8, d.z)) * (1.0 + 0.3 * d.y);
    return walls + vec3(7.0, 6.6, 6.0) * osgSDF_softbox(d, vec3(-0.7, -0.6, 0.65), vec2(0.3, 0.22)) +
           vec3(1.7, 1.9, 2.3) * osgSDF_softbox(d, vec3(0.9, -0.45, 0.3), vec2(0.22, 0.36)) +
           vec3(4.5) * osgSDF_softbox(d, vec3(0.55, 0.8, 0.45), vec2(0.08, 0.42)) +
           vec3(1.8) * osgSDF_softbox(d, vec3(0.0, 0.2, 1.0), vec2(0.5, 0.25));
}

// A fair day, with no sun: a light of the scene is that.
vec3 osgSDF_sky(vec3 d)
{
    const vec3 haze = vec3(0.66, 0.76, 0.88);
    float up = max(d.z, 0.0);
    vec3 color = mix(vec3(0.07, 0.21, 0.58), haze, exp(-7.0 * up));
    if (up > 0.0)
    {
        vec2 onDeck = 2.1 * d.xy / (up + 0.13) + vec2(7.3, 2.9);
        // The gradient and the value.
        vec3 cloud = vec3(0.0);
        for (float scale = 1.0, weight = 1.0; scale < 30.0; scale *= 2.1, weight *= 0.52)
        {
            onDeck = mat2(0.8, 0.6, -0.6, 0.8) * onDeck;
            vec2 at = onDeck * scale;
            cloud +=
                weight * (osgSDF_noiseCell(osgSDF_lattice(ivec2(floor(at)), 3.0), fract(at)) - vec3(0.0, 0.0, 0.5));
        }
        // The thicker it is, the greyer is its underside.
        vec3 shade =
            mix(vec3(1.05, 1.03, 1.0), vec3(0.52, 0.57, 0.66), smoothstep(0.12, 0.6, cloud.z + 0.06 * cloud.x));
        color = mix(color, shade, smoothstep(0.04, 0.26, cloud.z) * smoothstep(0.0, 0.13, up));
    }
    return mix(color, vec3(0.17, 0.16, 0.13), smoothstep(0.02, 0.3, -d.z));
}

// The middle of a panorama lies along +Y.
vec3 osgSDF_sourceRadiance(int source, vec3 d)
{
    vec3 color = source == osgSDF_studioSource ? osgSDF_studio(d) : source == osgSDF_skySource ? osgSDF_sky(d) : d;
    if (source >= osgSDF_cubeSource)
        color = textureLod(osgSDF_environment, d, 0.0).rgb;
    else if (source >= osgSDF_panoramaSource)
    {
        float border = 0.5 / float(textureSize(osgSDF_panorama, 0).y);
        vec2 at = 0.5 + vec2(0.5 * atan(d.x, d.y + 1e-20), asin(clamp(d.z, -1.0, 1.0))) / 3.14159265;
        color = textureLod(osgSDF_panorama, vec2(at.x, clamp(at.y, border, 1.0 - border)), 0.0).rgb;
    }
    // The atlas holds half floats.
    return clamp(source > osgSDF_skySource && (source & 1) == 1 ? osgSDF_linearOf(color) : color, 0.0, 6e4);
}
