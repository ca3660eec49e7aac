// Draws a rectangle around the pixels that a box can cover, shadow or occlude, as Unreal's distance-field shadows do
// (Wright, "Dynamic Occlusion with Signed Distance Fields", 2015). The fan's last four vertices add nothing.

#include "passes/instance_vertex.glsl"

// As Footprint counts.
#define OSGSDF_IN_SHADOW 2
#define OSGSDF_IN_OCCLUSION 3
#define OSGSDF_IN_ATLAS 4

vec2 osgSDF_corner()
{
    return vec2(gl_VertexID == 1 || gl_VertexID == 2, gl_VertexID >= 2);
}

// At the far plane, so that a depth test can reject the texels that have no surface.
vec4 osgSDF_clipPositionOf(vec2 texel)
{
    return vec4(texel * osgSDF_scene_ndcFromTexel.xy + osgSDF_scene_ndcFromTexel.zw, 1.0, 1.0);
}

#if OSGSDF_FOOTPRINT == OSGSDF_IN_ATLAS
flat out ivec2 osgSDF_pixelFromTexel;

void main()
{
    ivec4 entry = ivec4(osgSDF_fetch(osgSDF_order, osgSDF_pass_firstInstance + gl_InstanceID));
    osgSDF_placeInstance(entry.w);
    ivec3 x = entry.xyz & 4095;
    ivec3 y = entry.xyz >> 12;
    osgSDF_pixelFromTexel = ivec2(x.z - x.x, y.z - y.x);
    gl_Position = osgSDF_clipPositionOf(vec2(x.x, y.x) + osgSDF_corner() * vec2(x.y, y.y));
}
#else

#if OSGSDF_HAS_FIXED_FUNCTION
#define osgSDF_lightPosition gl_LightSource[osgSDF_scene_light].position
#else
uniform vec4 osgSDF_LightPosition[8];
#define osgSDF_lightPosition osgSDF_LightPosition[osgSDF_scene_light]
#endif

// The sphere around the box, in eye space, with which a fragment rejects most rays.
flat out vec4 osgSDF_bound;

vec3 osgSDF_boundsCenter()
{
    return -(vec4(0.0, 0.0, 0.0, 1.0) * osgSDF_scene_boundsFromEye) * inverse(mat3(osgSDF_scene_boundsFromEye));
}

// How far a box goes along `direction` until it has left the scene's bounds, if it grows by `spread` times that.
float osgSDF_sweepLength(vec3 center, mat3 halfSides, vec3 direction, float spread)
{
    vec3 rates = vec4(direction, 0.0) * osgSDF_scene_boundsFromEye;
    vec3 room = 1.0 - sign(rates) * (vec4(center, 1.0) * osgSDF_scene_boundsFromEye);
    for (int axis = 0; axis < 3; ++axis)
        room += abs(vec4(halfSides[axis], 0.0) * osgSDF_scene_boundsFromEye);
    mat3 rows = mat3(osgSDF_scene_boundsFromEye);
    vec3 perLength = vec3(length(rows[0]), length(rows[1]), length(rows[2]));
    room /= max(abs(rates) - spread * perLength, 1e-20);
    float farthest = distance(center, osgSDF_boundsCenter()) + length(1.0 / perLength);
    return clamp(min(room.x, min(room.y, room.z)), 0.0, farthest);
}

void main()
{
    mat3 axes = osgSDF_placeInstance(osgSDF_instanceToDraw()) * osgSDF_instance.size;
    vec3 halfSize = 0.5 * (osgSDF_view_boxMax - osgSDF_view_boxMin);
    vec3 inScene = osgSDF_instance.center + axes * (osgSDF_view_boxMin + halfSize);
    axes *= mat3(halfSize.x, 0.0, 0.0, 0.0, halfSize.y, 0.0, 0.0, 0.0, halfSize.z);
    mat3 eyeFromScene = transpose(mat3(osgSDF_view_eyeFromScene));
    vec3 center = vec4(inScene, 1.0) * osgSDF_view_eyeFromScene;
    mat3 halfSides = eyeFromScene * axes;
    mat3 products = transpose(halfSides) * halfSides;
    osgSDF_bound = vec4(center, sqrt(dot(abs(products[0]) + abs(products[1]) + abs(products[2]), vec3(1.0))));

    // The footprint is the hull of two boxes. The second is the first, scaled and moved. Each is grown by a ball.
    vec3 shift = vec3(0.0);
    float scale = 1.0;
    vec2 growth = vec2(OSGSDF_FOOTPRINT == OSGSDF_IN_OCCLUSION ? 2.0 * osgSDF_scene_occlusionRadius : 0.0);
    // Rays that have been reflected can reach the box from any pixel.
    bool isEverywhere = osgSDF_pass_bounce > 0;
#if OSGSDF_FOOTPRINT == OSGSDF_IN_SHADOW
    vec4 light = osgSDF_lightPosition;
    vec3 away = light.w == 0.0 ? -light.xyz : center - light.xyz / light.w;
    float range = light.w == 0.0 ? 1e30 : length(away);
    float spread = osgSDF_scene_penumbraTangent + osgSDF_bound.w / range;
    away = normalize(away);
    float reach = osgSDF_sweepLength(center, halfSides, away, spread);
    isEverywhere = isEverywhere || range < 2.0 * osgSDF_bound.w;
    shift = away * reach;
    scale = 1.0 + reach / range;
    growth = min(osgSDF_scene_penumbraTangent * (vec2(0.0, reach) + 2.0 * osgSDF_bound.w), osgSDF_scene_maxPenumbra) *
             vec2(1.0, scale);
#endif

    // From eye space, about the box's centre.
    mat3x4 toClip = mat3x4(osgSDF_view_clipX, osgSDF_view_clipY, osgSDF_view_clipW);
    mat3 clipFromEye = transpose(mat3(toClip)) * osgSDF_view_eyeNormalFromScene * osgSDF_view_inverseScale;
    vec3 first = vec4(inScene, 1.0) * toClip;
    vec3 second = first + clipFromEye * shift;
    vec2 along = (second.xy * first.z - first.xy * second.z) * osgSDF_scene_texelFromNdc.xy;
    along = dot(along, along) > 1e-20 && OSGSDF_FOOTPRINT == OSGSDF_IN_SHADOW ? normalize(along) : vec2(1.0, 0.0);
    mat2 turn = mat2(along.x, -along.y, along.y, along.x);
    vec2 low = vec2(1e30);
    vec2 high = vec2(-1e30);
    int ahead = 0;
    const int corners = OSGSDF_FOOTPRINT == OSGSDF_IN_SHADOW ? 16 : 8;
    vec3 lengths = sqrt(max(vec3(products[0][0], products[1][1], products[2][2]), 1e-30));
    for (int i = 0; i < corners; ++i)
    {
        vec3 signs = 2.0 * vec3(i & 1, i >> 1 & 1, i >> 2 & 1) - 1.0;
        vec3 corner = halfSides * (signs * (i < 8 ? 1.0 + growth.x / lengths : scale + growth.y / lengths));
        vec3 clip = (i < 8 ? first : second) + clipFromEye * corner;
        vec2 texel =
            turn * (clip.xy / max(clip.z, 1e-20) * osgSDF_scene_texelFromNdc.xy + osgSDF_scene_texelFromNdc.zw);
        ahead += clip.z > 0.0 ? 1 : 0;
        low = min(low, texel);
        high = max(high, texel);
    }
    float limit = 2.0 * length(osgSDF_scene_lastTexel + 1.0);
    low = isEverywhere || ahead < corners ? vec2(-limit) : clamp(low - osgSDF_scene_margin, -limit, limit);
    high = isEverywhere || ahead < corners ? vec2(limit) : clamp(high + osgSDF_scene_margin, -limit, limit);
    gl_Position = osgSDF_clipPositionOf(mix(low, high, osgSDF_corner()) * turn);
    if (osgSDF_instance.size == 0.0 || (ahead == 0 && !isEverywhere))
        gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
