// Where a path meets a surface, and the paths that leave from there. opaque.glsl finds one, and passes/hits.glsl stores
// it.

#include "march/path.glsl"

#include "march/objects.glsl"

struct osgSDF_Intersection
{
    bool isHit;
    // The second is as in osgSDF_March. Reflections count for the first too.
    bool hasGrazed;
    float grazedAt;
    int object;
    float t;
    // In scene space. The normal points out of the solid, and is not of length 1.
    vec3 position;
    vec3 normal;
    // Seen from inside the solid; on a clip plane.
    bool isInnerWall;
    bool isCap;
    // As in osgSDF_Surface.
    vec4 color;
    vec3 materials;
    // In unit space: the ray from here on, the field's gradient, and the size of a pixel and its growth.
    osgSDF_Ray ray;
    vec3 gradient;
    vec2 footprint;
    float epsilon;
    // A ray that starts this far above the surface does not meet it again by an error.
    float bias;
};

osgSDF_Intersection osgSDF_noIntersection(osgSDF_Path path)
{
    return osgSDF_Intersection(false, false, osgSDF_never, 0, 0.0, vec3(0.0), vec3(0.0), false, false, vec4(0.0),
                               vec3(0.0), path.unit, vec3(0.0), vec2(0.0), 0.0, 0.0);
}

// On the outer wall of the first object.
osgSDF_Intersection osgSDF_intersectionAt(osgSDF_Path path, float t, vec3 gradient, vec4 color, vec3 materials)
{
    float pixel = osgSDF_pixelAt(path, t);
    float epsilon = osgSDF_epsilonAt(path.unit, t);
    osgSDF_Intersection at = osgSDF_Intersection(true, false, osgSDF_never, 0, t, osgSDF_advanced(path.scene, t).origin,
                                                 gradient, false, false, color, materials,
                                                 osgSDF_advanced(path.unit, t), gradient, vec2(pixel, path.footprint.y),
                                                 epsilon, (OSGSDF_ANY_LOOSE ? 2.0 : 0.5) * pixel + 8.0 * epsilon);
#if OSGSDF_MAYBE_IS_INSTANCED
    at.normal = osgSDF_instance.rows * at.normal;
    at.color += (1.0 - at.color.a) * osgSDF_instanceColor;
#endif
    return at;
}

// A secondary ray's path, from an origin in unit space. The direction is in scene space.
osgSDF_Path osgSDF_secondaryPath(vec3 origin, vec3 direction, vec2 footprint)
{
    osgSDF_Ray scene = osgSDF_Ray(origin, direction);
#if OSGSDF_MAYBE_IS_INSTANCED
    scene.origin = osgSDF_instance.center + osgSDF_instance.size * (origin * inverse(osgSDF_instance.rows));
#endif
    osgSDF_Ray unit = osgSDF_Ray(origin, osgSDF_unitDirection(scene.direction));
    float end = OSGSDF_IS_ENDLESS == 1 ? osgSDF_view_horizonRadius : length(origin) + 2.0;
    osgSDF_Path path = osgSDF_Path(scene, unit, abs(footprint), 0.0, end, -1, -1);
    osgSDF_clipByHost(path);
    return path;
}

vec3 osgSDF_originAbove(osgSDF_Intersection at)
{
    return at.ray.origin + osgSDF_normalized(at.gradient) * at.bias;
}

// `heading` is in eye space.
osgSDF_Path osgSDF_pathFrom(osgSDF_Intersection at, vec3 heading)
{
    return osgSDF_secondaryPath(osgSDF_originAbove(at), osgSDF_view_eyeNormalFromScene * heading, at.footprint);
}

osgSDF_Path osgSDF_withinBox(osgSDF_Path path)
{
    vec2 range = osgSDF_boxRange(path.unit, osgSDF_view_boxMin, osgSDF_view_boxMax);
    path.start = max(path.start, range.x);
    path.end = min(path.end, range.y);
    return path;
}
