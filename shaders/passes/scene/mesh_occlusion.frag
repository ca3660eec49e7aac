// How near one mesh comes to the samples of ambient occlusion above the scene's surfaces. See node_occlusion.frag.

#include "passes/scene/fractions.glsl"
#include "passes/scene/triangles.glsl"
#include "shading/shortfall.glsl"

vec3 osgSDF_nearestOnEdge(vec3 from, vec3 to)
{
    vec3 side = to - from;
    return from + side * clamp(-dot(from, side) / max(dot(side, side), 1e-30), 0.0, 1.0);
}

vec3 osgSDF_shorter(vec3 a, vec3 b)
{
    return dot(b, b) < dot(a, a) ? b : a;
}

// The point of a triangle that is nearest to the origin.
vec3 osgSDF_nearestOn(mat3 corners)
{
    vec3 weights = osgSDF_weightsAlong(cross(corners[1] - corners[0], corners[2] - corners[0]), corners);
    return osgSDF_isWithin(weights) ? corners * weights
                                    : osgSDF_shorter(osgSDF_nearestOnEdge(corners[0], corners[1]),
                                                     osgSDF_shorter(osgSDF_nearestOnEdge(corners[1], corners[2]),
                                                                    osgSDF_nearestOnEdge(corners[2], corners[0])));
}

// The offset to about the nearest point, or else `nearest` itself. It may be `slack` too long.
vec3 osgSDF_nearestTo(vec3 point, vec3 nearest, float slack)
{
    float reach = length(nearest) - slack;
    for (int index = 0, visits = 0; index < osgSDF_mesh_nodeCount && visits < osgSDF_maxVisits; ++visits)
    {
        osgSDF_BvhNode node = osgSDF_nodeAt(index);
        vec3 offset = clamp(point, node.low, node.high) - point;
        bool isNear = reach > 0.0 && dot(offset, offset) < reach * reach;
        for (int i = node.first; isNear && i < node.end; ++i)
        {
            vec3 own = osgSDF_nearestOn(osgSDF_cornersOf(i, point));
            if (dot(own, own) < dot(nearest, nearest) && !osgSDF_isRemoved(point + own))
                nearest = own;
            reach = length(nearest) - slack;
        }
        index = isNear ? index + 1 : node.skip;
    }
    return nearest;
}

void main()
{
    osgSDF_SceneSurface surface = osgSDF_fetchSurface(osgSDF_ownTexel());
    mat2x4 clearances = osgSDF_allClear;
    if (osgSDF_mayOcclude(surface))
    {
        osgSDF_fetchRest(osgSDF_ownTexel(), surface);
        osgSDF_Ray up = osgSDF_meshRay(osgSDF_rayFrom(surface, surface.normal));
        float step = osgSDF_scene_occlusionRadius / float(osgSDF_occlusionSamples);
        vec3 nearest = up.origin;
        // Between the normal's first two crossings, samples are taken to be inside the mesh.
        vec2 inside = vec2(-1.0);
        float clearance = 0.0;
        for (int i = osgSDF_occlusionSamples; i > 0 && clearance < 0.98; --i)
        {
            float height = step * float(i);
            vec3 point = osgSDF_advanced(up, height).origin;
            if (height > inside.x && height < inside.y)
                clearance = 0.0;
            else
            {
                // The last sample's nearest point is likely to be near this one's.
                nearest =
                    point + osgSDF_nearestTo(point, osgSDF_shorter(up.origin - point, nearest - point), 0.1 * height);
                clearance = distance(nearest, point) / height;
            }
            for (int crossing = 0; i == osgSDF_occlusionSamples && clearance < 0.98 && crossing < 2; ++crossing)
            {
                float t = osgSDF_firstTriangle(up, max(inside.y, 0.0) + 0.01 * step, height).t;
                inside = vec2(inside.y, t < height ? t : 2.0 * height);
                clearance = crossing == 1 && height > inside.x && height < inside.y ? 0.0 : clearance;
            }
            osgSDF_setClearance(clearances, i, clearance);
        }
    }
    osgSDF_writeClearances(clearances);
}
