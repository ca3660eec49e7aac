// What is seen through glass. The ray is marched through the solid's walls, and then over the copies of the scene's
// depth and colour (after McGuire and Mara, "Efficient GPU Screen-Space Ray Tracing", 2014).

#include "march/opaque.glsl"
#include "passes/scene_depth.glsl"
#include "shading/surface_color.glsl"

uniform sampler2D osgSDF_sceneColor;

// In the window, with the depth in z. `point` is in scene space.
vec3 osgSDF_projected(vec3 point)
{
    vec3 clip = vec4(point, 1.0) * mat3x4(osgSDF_view_clipX, osgSDF_view_clipY, osgSDF_view_clipW);
    return vec3(clip.xy / clip.z * osgSDF_scene_texelFromNdc.xy + osgSDF_scene_texelFromNdc.zw, osgSDF_depthAt(point));
}

bool osgSDF_isInView(vec2 window)
{
    return all(lessThan(abs(window - osgSDF_scene_texelFromNdc.zw), abs(osgSDF_scene_texelFromNdc.xy)));
}

// Steps grow from a twentieth of the node to a thousand times its size, and the last is bisected.
vec3 osgSDF_sceneRadiance(osgSDF_Ray ray, float roughness)
{
    vec3 start = osgSDF_projected(ray.origin);
    float away = osgSDF_depthAt(ray.origin + 0.01 * osgSDF_normalized(osgSDF_view_direction) * length(ray.direction));
    float sense = away < start.z ? -1.0 : 1.0;
    // The t and the depth up to which the ray has met nothing.
    vec2 clear = vec2(0.0, start.z);
    float past = osgSDF_never;
    vec2 window = start.xy;
    float t = 0.05;
    float thickness = 0.0;
    for (int i = 0, halvings = 0; i < 48 && halvings < 7 && t < 1000.0; ++i)
    {
        vec3 point = osgSDF_advanced(ray, t).origin;
        vec3 at = osgSDF_projected(point);
        bool isInView = dot(osgSDF_view_clipW, vec4(point, 1.0)) > 0.0 && osgSDF_isInView(at.xy);
        float depth =
            isInView && osgSDF_pass_hasSceneDepth != 0 ? texelFetch(osgSDF_sceneDepth, ivec2(at.xy), 0).x : 1.0;
        bool isBehind = sense * depth < sense * at.z && depth > 0.0 && depth < 1.0;
        // What is well in front of all of this step only hides the ray. Bisection keeps the step's thickness.
        thickness = past < osgSDF_never ? thickness : 3.0 * abs(at.z - clear.y);
        bool isHidden = isBehind && sense * (at.z - depth) > thickness;
        bool isPast = !isInView || (isBehind && !isHidden);
        window = isInView ? at.xy : window;
        clear = isPast ? clear : vec2(t, at.z);
        past = isPast ? t : isHidden ? osgSDF_never : past;
        halvings = past < osgSDF_never ? halvings + 1 : 0;
        t = past < osgSDF_never ? 0.5 * (clear.x + past) : 1.45 * t;
    }
    float pixels = 2.0 * roughness * roughness * distance(window, start.xy) +
                   0.5 * roughness * roughness * length(ray.direction) /
                       (osgSDF_view_footprint * dot(osgSDF_view_clipW, vec4(ray.origin, 1.0)));
    vec2 size = vec2(textureSize(osgSDF_sceneColor, 0));
    vec3 color = vec3(0.0);
    for (int i = 0; i < 4; ++i)
    {
        vec2 offset = 0.5 * pixels * (vec2(i & 1, i >> 1) - 0.5);
        color += 0.25 * textureLod(osgSDF_sceneColor, (window + offset) / size, log2(max(0.5 * pixels, 1.0))).rgb;
    }
    // The picture has nothing for a ray that turns back towards the eye.
    vec3 heading = osgSDF_normalized(osgSDF_eyeVector(ray.direction));
    float forward = dot(heading, osgSDF_normalized(osgSDF_eyeVector(osgSDF_view_direction)));
    return mix(osgSDF_atlasRadiance(heading, 7.0 * osgSDF_power(roughness, 0.8)), osgSDF_radianceOf(color),
               smoothstep(0.0, 0.4, forward));
}

// `march` has ended at a wall, which `hit` describes, with its normal against the ray.
vec3 osgSDF_refractedRadiance(osgSDF_Path path, osgSDF_March march, osgSDF_Hit hit)
{
    int object = march.tape.object;
    vec3 heading = osgSDF_normalized(osgSDF_eyeVector(path.scene.direction));
    float side = march.side;
    for (int wall = osgSDF_effects_zero; wall < 8 && march.isHit; ++wall)
    {
        osgSDF_Intersection at = osgSDF_intersectionOf(path, march, false, -1);
        vec3 normal = osgSDF_eyeNormalOf(at) * side;
        vec3 refracted = refract(heading, normal, side > 0.0 ? 1.0 / hit.ior : hit.ior);
        // Beyond the critical angle, all of the ray is reflected.
        heading = refracted == vec3(0.0) ? reflect(heading, normal) : refracted;
        side = refracted == vec3(0.0) ? side : -side;
        at.bias *= side;
        path = osgSDF_pathFrom(at, heading);
        march = osgSDF_newMarch(path, object, 0.0, osgSDF_objectRange(path, object).y);
        march.side = side;
        march.mustCross = true;
        if (march.t < march.end)
            osgSDF_march(march);
    }
    return osgSDF_sceneRadiance(path.scene, hit.roughness);
}
