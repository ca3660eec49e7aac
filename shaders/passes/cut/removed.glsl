// Whether a CutNode takes a point away.

#include "field/value.glsl"

// The point is in the scene space of what is being cut. A face that is flush with the cutter goes, and gets a cap.
bool osgSDF_isRemoved(vec3 scenePoint)
{
    vec3 point = vec4(scenePoint, 1.0) * osgSDF_cut_unitFromScene;
    float value = 1.0;
    if (max(abs(point.x), max(abs(point.y), abs(point.z))) < 0.999)
        value = osgSDF_valueAt(0, point, 0.0, 1.0, false);
    // The rasteriser moves vertices by a little of a pixel.
    float pixel = osgSDF_view_footprint * abs(dot(osgSDF_view_clipW, vec4(scenePoint, 1.0)));
    return value * osgSDF_cut_keptSide <
           2.0 * osgSDF_view_epsilon + 0.02 * pixel * length(osgSDF_cut_unitFromScene[0].xyz);
}
