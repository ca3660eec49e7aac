// A sensor's edge lines and spokes, as far as it sees them and the scene does not hide them.

#include "passes/output.glsl"
#include "passes/scene_depth.glsl"
#include "passes/sensor/viewshed.glsl"

in vec3 osgSDF_linePoint;
noperspective in float osgSDF_aside;

void main()
{
    ivec2 pixel = osgSDF_pixel();
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_windowPositionOf(pixel), entry);
    float t = dot(osgSDF_linePoint - path.scene.origin, path.scene.direction);
    float stop = osgSDF_stopAt(path, osgSDF_sceneDepthAt(pixel, 0));
    float coverage = clamp(0.5 * osgSDF_sensor_lineWidth + 0.5 - abs(osgSDF_aside), 0.0, 1.0) *
                     float(t < stop + osgSDF_sensor_lineWidth * osgSDF_pixelAt(path, t));
    osgSDF_output =
        vec4(osgSDF_sensor_lineColor.rgb, 1.0) * (osgSDF_sensor_lineColor.a * coverage * osgSDF_seen(osgSDF_linePoint));
}
