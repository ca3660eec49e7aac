// Tints the opaque surfaces within a sensor's shape as seen or unseen, and draws the line where the shape meets them.

#include "field/value.glsl"
#include "passes/output.glsl"
#include "passes/scene_depth.glsl"
#include "passes/sensor/viewshed.glsl"

vec4 osgSDF_premultiplied(vec4 color)
{
    return vec4(color.rgb, 1.0) * color.a;
}

void main()
{
    ivec2 pixel = osgSDF_pixel();
#if OSGSDF_IS_PER_SAMPLE
    float depth = osgSDF_sceneDepthAt(pixel, gl_SampleID);
#else
    float depth = osgSDF_sceneDepthAt(pixel, osgSDF_pass_depthSample);
#endif
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_windowPositionOf(pixel), entry);
    float t = osgSDF_stopAt(path, depth);
    vec3 point = osgSDF_advanced(path.unit, t).origin;
    float footprint = osgSDF_pixelAt(path, t);
    float value = 1.0;
    if (all(lessThan(abs(point), vec3(0.999))))
        for (int object = 0; object < osgSDF_effects_objectCount; ++object)
            value = min(value, osgSDF_valueAt(object, point, footprint, 1.0, false));
    // Across an outline of the scene, the derivative means nothing.
    float pixels = value / clamp(length(vec2(dFdx(value), dFdy(value))), 0.1 * footprint, 4.0 * footprint);
    float line =
        osgSDF_sensor_hasGroundLine != 0 ? clamp(0.5 * osgSDF_sensor_lineWidth + 0.5 - abs(pixels), 0.0, 1.0) : 0.0;
    // The depth map's bias lets the sensor see a little way round a ridge, but no surface that faces away is seen.
    mat2x3 slopes = mat2x3(dFdx(point), dFdy(point));
    vec3 normal = normalize(cross(slopes[0], slopes[1]));
    vec3 fromSensor =
        normalize(vec4(point, 1.0) * osgSDF_sensor_mapFromScene * inverse(mat3(osgSDF_sensor_mapFromScene)));
    float rounding = abs(osgSDF_stopAt(path, depth - osgSDF_host_depthError * depth) - t);
    bool facesAway = osgSDF_sensor_hasMap != 0 && length(slopes[0]) + length(slopes[1]) < 12.0 * footprint &&
                     dot(faceforward(normal, path.unit.direction, normal), fromSensor) > rounding / footprint + 0.002;
    vec4 color = vec4(0.0);
    if (value < 1.0 && (value < 0.0 || line > 0.0))
    {
        // Rounding may have put the point below its surface, which would then hide it.
        float seen = facesAway ? 0.0 : osgSDF_seen(point - rounding * path.unit.direction);
        color =
            mix(osgSDF_premultiplied(osgSDF_sensor_unseenColor), osgSDF_premultiplied(osgSDF_sensor_seenColor), seen);
        color *= float(value < 0.0);
        color = mix(color, vec4(osgSDF_sensor_lineColor.rgb, 1.0), line * seen * osgSDF_sensor_lineColor.a);
    }
    osgSDF_output = color;
    // This must come last, as in fragment.glsl.
    if (color == vec4(0.0))
        discard;
}
