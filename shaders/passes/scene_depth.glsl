// The copy of the host's depth buffer, at which translucent rays end.

#include "march/window_depth.glsl"
#include "passes/pixels.glsl"

#if OSGSDF_HAS_MULTISAMPLED_DEPTH
uniform sampler2DMS osgSDF_sceneDepth;
#else
uniform sampler2D osgSDF_sceneDepth;
#endif

float osgSDF_sceneDepthAt(ivec2 pixel, int index)
{
    ivec2 inWindow = ivec2(osgSDF_pass_origin) + min(pixel, ivec2(osgSDF_pass_lastPixel));
    return osgSDF_pass_hasSceneDepth == 0 ? 1.0 : texelFetch(osgSDF_sceneDepth, inWindow, index).x;
}

// Ends the path at a depth. Returns where its walls end: one that lies on an opaque surface would z-fight with it.
float osgSDF_endAtScene(inout osgSDF_Path path, float depth)
{
    float rounding = depth < 1.0 ? osgSDF_host_depthError * depth : 0.0;
    float stop = min(osgSDF_stopAt(path, depth - rounding), osgSDF_stopAt(path, depth + rounding));
    path.end = min(path.end, stop);
    return stop - 0.5 * osgSDF_pixelAt(path, path.end);
}

// 1 for each of four depths that ends the path within so many pixels of where `depth` does, and else 0.
vec4 osgSDF_endAlike(osgSDF_Path path, float depth, vec4 others, float pixels)
{
    float stop = clamp(osgSDF_stopAt(path, depth), path.start, path.end);
    vec2 stops = stop + vec2(-pixels, pixels) * osgSDF_pixelAt(path, stop);
    vec2 depths = vec2(osgSDF_depthAt(osgSDF_advanced(path.scene, max(stops.x, path.start)).origin),
                       osgSDF_depthAt(osgSDF_advanced(path.scene, stops.y).origin));
    // Depth may grow either way. Any that is off the path's ends is as good as another.
    float sense = depths.y < depths.x ? -1.0 : 1.0;
    depths = vec2(stops.x <= path.start ? -1e30 : sense * depths.x, stops.y >= path.end ? 1e30 : sense * depths.y);
    return path.start < path.end ? step(depths.x, sense * others) * step(sense * others, vec4(depths.y)) : vec4(1.0);
}
