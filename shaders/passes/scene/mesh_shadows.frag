// The shadow that one mesh casts from one light on the scene's surfaces. Its penumbra is that of shading/shadows.glsl:
// the least distance from the ray to a surface, for the length that the ray has come. Seen from the ray's origin, that
// is the distance to the nearest projected edge.

#include "passes/scene/fractions.glsl"
#include "passes/scene/triangles.glsl"

// The ends are in a space where the ray is the Z axis. Only the part between two heights counts.
float osgSDF_edgeClearance(vec3 from, vec3 to, vec2 heights, float lightDistance, float tangent)
{
    vec2 cuts = (heights - from.z) / (to.z == from.z ? 1e-20 : to.z - from.z);
    cuts = vec2(max(min(cuts.x, cuts.y), 0.0), min(max(cuts.x, cuts.y), 1.0));
    vec3 a = mix(from, to, cuts.x);
    vec3 b = mix(from, to, cuts.y);
    vec2 widths = max(tangent * min(vec2(a.z, b.z), lightDistance - vec2(a.z, b.z)), 1e-20);
    vec2 start = a.xy / widths.x;
    vec2 side = b.xy / widths.y - start;
    float nearest = clamp(-dot(start, side) / max(dot(side, side), 1e-20), 0.0, 1.0);
    return cuts.x <= cuts.y ? length(start + nearest * side) : 1.0;
}

float osgSDF_meshVisibility(osgSDF_Ray ray, float lightDistance, float tangent, float footprint)
{
    mat3 basis = osgSDF_basisAround(ray.direction);
    // Until the first, the cone is under a pixel wide.
    vec2 heights = vec2(footprint / max(tangent, 1e-6), 0.99 * lightDistance);
    float least = 1.0;
    float passed = 1.0;
    for (int index = 0, visits = 0; index < osgSDF_mesh_nodeCount && visits < osgSDF_maxVisits && least * passed > 0.02;
         ++visits)
    {
        osgSDF_BvhNode node = osgSDF_nodeAt(index);
        // A node that could make little difference is left out.
        vec2 range = osgSDF_coneSlabs(ray, node.low, node.high, max(least - 0.02, 0.0) * tangent);
        bool isMet = range.x <= min(range.y, lightDistance);
        for (int i = node.first; isMet && i < node.end; ++i)
        {
            mat3 corners = transpose(basis) * osgSDF_cornersOf(i, ray.origin);
            vec3 weights = osgSDF_weightsAlong(vec3(0.0, 0.0, 1.0), corners);
            float t = (corners * weights).z;
            bool isHit = osgSDF_isWithin(weights) && t > 0.0 && t < lightDistance;
#if OSGSDF_IS_CUT
            // The part of the triangle that is nearest to the ray stands for all of it.
            vec3 within = max(weights, 1e-6);
            if ((!isHit && tangent == 0.0) ||
                osgSDF_isRemoved(ray.origin + basis * (corners * within) / (within.x + within.y + within.z)))
                continue;
#endif
            if (isHit)
            {
                float opacity = 1.0;
                if (osgSDF_mesh_isBlended != 0)
                {
                    mat2x4 colors = osgSDF_colorsAt(i, weights, 0.0);
                    opacity = mix(osgSDF_host_frontDiffuse.a, colors[0].a, osgSDF_mesh_colorWeight) * colors[1].a;
                }
                passed *= 1.0 - opacity;
            }
            else if (tangent > 0.0)
                least = min(min(least, osgSDF_edgeClearance(corners[0], corners[1], heights, lightDistance, tangent)),
                            min(osgSDF_edgeClearance(corners[1], corners[2], heights, lightDistance, tangent),
                                osgSDF_edgeClearance(corners[2], corners[0], heights, lightDistance, tangent)));
        }
        index = isMet ? index + 1 : node.skip;
    }
    return passed > 0.02 ? passed * smoothstep(0.02, 1.0, least) : 0.0;
}

void main()
{
    osgSDF_SceneSurface surface;
    osgSDF_Light light;
    float visibility = 1.0;
    if (osgSDF_mayBeShadowed(surface, light))
    {
        // The cone stays above the surface that it leaves.
        float tangent = osgSDF_mesh_isBlended != 0
                            ? 0.0
                            : min(0.8 * dot(surface.normal, light.toLight), osgSDF_scene_penumbraTangent);
        visibility = osgSDF_meshVisibility(osgSDF_meshRay(osgSDF_rayFrom(surface, light.toLight)), light.range, tangent,
                                           surface.footprint);
    }
    osgSDF_writeVisibility(visibility);
}
