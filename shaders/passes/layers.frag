// Blends a node's translucent parts over the scene. Each ray ends at the depth that the scene has left there.
//
// A large node draws them to coarser textures first. Each finer pass interpolates where it can, and marches the rest.

#include "passes/coarse_layers.glsl"
#include "passes/output.glsl"
#include "passes/scene_depth.glsl"
#include "shading/layers.glsl"

uniform usampler2D osgSDF_edges;

// Those of the coarse rays around that end at about the same depth stand for this one, unless they differ much. All of
// them do if they look alike, and end on both sides of it.
bool osgSDF_interpolate(ivec2 pixel, float depth, out vec4 color)
{
    int stride = osgSDF_pass_coarseStride;
    osgSDF_Quad quad = osgSDF_quadAround(osgSDF_inTexels(pixel, stride), stride);
    mat4 colors = mat4(osgSDF_fetchQuad(osgSDF_coarseLayers, quad));
    ivec4 corners = ivec4(quad.first, quad.last) * stride;
    vec4 theirs = vec4(osgSDF_sceneDepthAt(corners.xy, 0), osgSDF_sceneDepthAt(corners.zy, 0),
                       osgSDF_sceneDepthAt(corners.xw, 0), osgSDF_sceneDepthAt(corners.zw, 0));
    float spread = osgSDF_spreadOf(colors);
    bool isBetween = any(lessThanEqual(theirs, vec4(depth))) && any(greaterThanEqual(theirs, vec4(depth)));
    if (!isBetween || (spread > 4.0 && theirs != vec4(depth)))
    {
        float entry;
        quad.weights =
            (quad.weights + 0.01) * osgSDF_endAlike(osgSDF_viewPath(osgSDF_windowPositionOf(pixel), entry), depth,
                                                    theirs, osgSDF_pass_depthTolerance * float(stride));
        quad.weights /= max(dot(quad.weights, vec4(1.0)), 1e-9);
        vec4 mean = colors * quad.weights;
        spread = quad.weights == vec4(0.0)
                     ? 1e3
                     : osgSDF_spreadOf(
                           mat4(quad.weights.x > 0.0 ? colors[0] : mean, quad.weights.y > 0.0 ? colors[1] : mean,
                                quad.weights.z > 0.0 ? colors[2] : mean, quad.weights.w > 0.0 ? colors[3] : mean));
    }
    color = colors * quad.weights;
    return spread <= osgSDF_pass_tolerance;
}

vec4 osgSDF_marchLayers(ivec2 pixel, float depth)
{
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_windowPositionOf(pixel), entry);
    vec4 color = vec4(0.0);
    if (path.start < path.end)
    {
        float wallEnd = osgSDF_endAtScene(path, depth);
        bool hasGrazed = false;
        vec4 sum = osgSDF_composite(path, wallEnd, osgSDF_viewRayKind, hasGrazed);
        color = hasGrazed && sum == osgSDF_transparent && osgSDF_pass_stride == 1 ? osgSDF_uncertainLayers
                                                                                  : vec4(sum.rgb, 1.0 - sum.a);
    }
    return color;
}

void main()
{
    ivec2 pixel = osgSDF_pixel();
    vec4 color = vec4(0.0);
    if (osgSDF_pass_hasEdges == 0 || texelFetch(osgSDF_edges, pixel, 0).x == uint(OSGSDF_IS_PER_SAMPLE))
    {
#if OSGSDF_MAYBE_IS_PER_SAMPLE
        float depth = osgSDF_sceneDepthAt(pixel, OSGSDF_IS_PER_SAMPLE == 1 ? gl_SampleID : osgSDF_pass_depthSample);
#else
        float depth = osgSDF_sceneDepthAt(pixel, osgSDF_pass_depthSample);
#endif
        if (osgSDF_pass_coarseStride == 1)
            color = texelFetch(osgSDF_coarseLayers, pixel, 0);
        else if (osgSDF_pass_coarseStride == 0 || !osgSDF_interpolate(pixel, depth, color))
            color = osgSDF_marchLayers(pixel, depth);
    }
    osgSDF_output = color;
    // This must come last, as in fragment.glsl.
    if (color == vec4(0.0) && osgSDF_pass_stride == 0)
        discard;
}
