// What a SensorNode sees, from a depth cube map about its origin (Williams, "Casting curved shadows on curved
// surfaces", 1978). The map's space is stretched to fit the occluders, which puts its texels near the horizon of flat
// ground.

#include "field/ray.glsl"

uniform samplerCubeShadow osgSDF_viewshed;

// In the map's space: the angle between the samples that look for the boundaries of what is hidden.
const float osgSDF_sampleAngle = 0.05;

float osgSDF_seenInMap(vec3 point)
{
    float along = max(abs(point.x), max(abs(point.y), abs(point.z)));
    float depth = (1.0 - osgSDF_sensor_nearest / along) / (1.0 - osgSDF_sensor_nearest);
    return texture(osgSDF_viewshed, vec4(point, min(depth, 1.0)));
}

// From 0 for a hidden point to 1.
float osgSDF_seen(vec3 scenePoint)
{
    return osgSDF_sensor_hasMap != 0 ? osgSDF_seenInMap(vec4(scenePoint, 1.0) * osgSDF_sensor_mapFromScene) : 1.0;
}

// How often a part of a ray passes between seen and hidden, and the mean t at which it does. Samples lie at about even
// angles from the sensor, as its texels do.
vec2 osgSDF_boundariesAlong(osgSDF_Ray ray, vec2 range)
{
    vec3 from = vec4(osgSDF_advanced(ray, range.x).origin, 1.0) * osgSDF_sensor_mapFromScene;
    vec3 to = vec4(osgSDF_advanced(ray, range.y).origin, 1.0) * osgSDF_sensor_mapFromScene;
    vec2 weights = inversesqrt(vec2(dot(from, from), dot(to, to)) + 1e-20);
    float steps = ceil(distance(from * weights.x, to * weights.y) / osgSDF_sampleAngle + 0.01);
    vec2 sum = vec2(0.0);
    float last = 0.0;
    for (float i = 0.0; i <= steps && osgSDF_sensor_hasMap != 0; ++i)
    {
        float fraction = i * weights.y / (i * weights.y + (steps - i) * weights.x);
        float seen = osgSDF_seenInMap(mix(from, to, fraction));
        sum += i > 0.0 ? abs(seen - last) * vec2(1.0, fraction) : vec2(0.0);
        last = seen;
    }
    return vec2(sum.x, mix(range.x, range.y, sum.y / max(sum.x, 1e-6)));
}
