// A mesh's bounding volume hierarchy, as bricks/TriangleBvh.h describes it. Nodes are in depth-first order, each
// with the index of the next that is not below it, so a traversal needs no stack.

#include "passes/scene/caster.glsl"
#if OSGSDF_IS_CUT
#include "passes/cut/removed.glsl"
#else
#define osgSDF_isRemoved(point) false
#endif

uniform osgSDF_Buffer osgSDF_triangles;
uniform sampler2D osgSDF_meshTexture;

// Bounds a ray's work, so that no mesh can stall the driver.
const int osgSDF_maxVisits = 4000;

struct osgSDF_BvhNode
{
    vec3 low;
    vec3 high;
    int skip;
    // Only a leaf has triangles.
    int first;
    int end;
};

osgSDF_BvhNode osgSDF_nodeAt(int index)
{
    vec4 low = osgSDF_fetch(osgSDF_triangles, 2 * index);
    vec4 high = osgSDF_fetch(osgSDF_triangles, 2 * index + 1);
    // A leaf's next node is the following one, which leaves room for its count.
    bool isLeaf = low.w < 0.0;
    return osgSDF_BvhNode(low.xyz * osgSDF_mesh_stretch, high.xyz * osgSDF_mesh_stretch,
                          isLeaf ? index + 1 : int(low.w), int(high.w), int(high.w) + (isLeaf ? int(-low.w) : 0));
}

// `part` is 0 for the position and the normal, and 1 for the texture coordinates, the colour and its alpha.
vec4 osgSDF_vertexTexel(int triangle, int corner, int part)
{
    return osgSDF_fetch(osgSDF_triangles, 2 * osgSDF_mesh_nodeCount + 6 * triangle + 3 * part + corner);
}

// From `origin`.
mat3 osgSDF_cornersOf(int triangle, vec3 origin)
{
    return mat3(osgSDF_vertexTexel(triangle, 0, 0).xyz * osgSDF_mesh_stretch - origin,
                osgSDF_vertexTexel(triangle, 1, 0).xyz * osgSDF_mesh_stretch - origin,
                osgSDF_vertexTexel(triangle, 2, 0).xyz * osgSDF_mesh_stretch - origin);
}

// The barycentric weights at which a line through the origin meets a triangle. Two that share an edge compute the same
// product for it, so no ray slips between them.
vec3 osgSDF_weightsAlong(vec3 direction, mat3 corners)
{
    vec3 areas =
        direction * mat3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1]));
    float total = areas.x + areas.y + areas.z;
    return total == 0.0 ? vec3(-1.0) : areas / total;
}

#define osgSDF_isWithin(weights) (min(weights.x, min(weights.y, weights.z)) >= -1e-5)

struct osgSDF_TriangleHit
{
    // -1 for none.
    int triangle;
    float t;
    vec3 weights;
};

// The direction has length 1.
osgSDF_TriangleHit osgSDF_firstTriangle(osgSDF_Ray ray, float start, float end)
{
    osgSDF_TriangleHit hit = osgSDF_TriangleHit(-1, end, vec3(0.0));
    for (int index = 0, visits = 0; index < osgSDF_mesh_nodeCount && visits < osgSDF_maxVisits; ++visits)
    {
        osgSDF_BvhNode node = osgSDF_nodeAt(index);
        vec2 range = osgSDF_slabs(ray, node.low, node.high);
        bool isMet = max(range.x, start) <= min(range.y, hit.t);
        for (int i = node.first; isMet && i < node.end; ++i)
        {
            // From near the triangle, the products keep their precision.
            float near = max(range.x, start);
            mat3 corners = osgSDF_cornersOf(i, osgSDF_advanced(ray, near).origin);
            vec3 weights = osgSDF_weightsAlong(ray.direction, corners);
            float t = near + dot(corners * weights, ray.direction);
            if (osgSDF_isWithin(weights) && t > start && t < hit.t && !osgSDF_isRemoved(osgSDF_advanced(ray, t).origin))
                hit = osgSDF_TriangleHit(i, t, weights);
        }
        index = isMet ? index + 1 : node.skip;
    }
    return hit;
}

// The vertices' colour, and the texture's.
mat2x4 osgSDF_colorsAt(int triangle, vec3 weights, float level)
{
    vec2 onTexture = vec2(0.0);
    vec4 color = vec4(0.0);
    for (int corner = 0; corner < 3; ++corner)
    {
        vec4 texel = osgSDF_vertexTexel(triangle, corner, 1);
        onTexture += weights[corner] * texel.xy;
        color += weights[corner] * vec4(vec3(ivec3(texel.z) >> ivec3(0, 8, 16) & 255) / 255.0, texel.w);
    }
    return mat2x4(color, osgSDF_mesh_hasTexture != 0 ? textureLod(osgSDF_meshTexture, onTexture, level) : vec4(1.0));
}
