// Takes the surfaces of a LitScene's meshes from the depth buffer, so that their own shaders do not matter. Scene space
// is eye space here.

#include "passes/scene/mesh_depth.glsl"
#include "passes/scene/surfaces.glsl"

layout(location = 0) out uvec4 osgSDF_texels[3];

vec3 osgSDF_pointAt(vec2 window, float depth)
{
    vec2 offset = window - osgSDF_view_referencePixel;
    vec4 through = osgSDF_view_point + offset.x * osgSDF_view_pointPerX + offset.y * osgSDF_view_pointPerY;
    osgSDF_Ray ray = osgSDF_Ray(through.xyz / through.w, osgSDF_view_direction + offset.x * osgSDF_view_directionPerX +
                                                             offset.y * osgSDF_view_directionPerY);
    return osgSDF_advanced(ray, osgSDF_stopAt(osgSDF_Path(ray, ray, vec2(0.0), 0.0, 0.0, -1, -1), depth)).origin;
}

// How the depth changes for a pixel along an axis. At an edge, the side that is more nearly in line with the pixel is
// the one on its own surface (Wu, "Accurate Normal Reconstruction from Depth Buffer", 2020).
float osgSDF_slopeAlong(ivec2 pixel, ivec2 axis, float depth)
{
    vec4 taps;
    for (int i = 0; i < 4; ++i)
    {
        ivec2 tap = pixel + axis * (i < 2 ? i - 2 : i - 1);
        taps[i] = all(lessThanEqual(uvec2(tap), uvec2(osgSDF_pass_lastPixel))) ? osgSDF_sceneDepthAt(tap, 0) - depth
                                                                               : float(i * i + 1) * 8.0;
    }
    vec2 bends = abs(2.0 * taps.yz - taps.xw) + 0.01 * abs(taps.yz);
    bool isSmooth = abs(taps.x + taps.w) < 0.3 * abs(taps.w - taps.x) + 4.0 * osgSDF_scene_depthStep &&
                    max(bends.x, bends.y) < 2.0 * min(bends.x, bends.y) + 4.0 * osgSDF_scene_depthStep;
    return isSmooth ? 0.25 * (taps.w - taps.x) : bends.x < bends.y ? -taps.y : taps.z;
}

void main()
{
    vec2 window = osgSDF_texelInWindow();
    ivec2 pixel = ivec2(window - osgSDF_pass_origin);
    float depth = osgSDF_sceneDepthAt(pixel, 0);
    if (!osgSDF_isOfScene(pixel, 0, depth) || depth <= 0.0 || depth >= 1.0)
        discard;
    vec2 slopes = vec2(osgSDF_slopeAlong(pixel, ivec2(1, 0), depth), osgSDF_slopeAlong(pixel, ivec2(0, 1), depth));
    vec3 position = osgSDF_pointAt(window, depth);
    // Longer sides keep the rounding of the depths out of the normal.
    float side = max(abs(slopes.x), abs(slopes.y)) * 16.0 < min(depth, 1.0 - depth) ? 8.0 : 0.5;
    vec3 normal =
        cross(osgSDF_normalized(osgSDF_pointAt(window + vec2(side, 0.0), depth + side * slopes.x) - position),
              osgSDF_normalized(osgSDF_pointAt(window + vec2(0.0, side), depth + side * slopes.y) - position));
    vec3 deeper = osgSDF_pointAt(window, depth - sign(depth - 0.5) * 8.0 * osgSDF_scene_depthStep) - position;
    vec2 offset = window - osgSDF_view_referencePixel;
    vec3 heading = osgSDF_view_direction + offset.x * osgSDF_view_directionPerX + offset.y * osgSDF_view_directionPerY;
    normal = osgSDF_normalized(normal) * (dot(normal, heading) > 0.0 ? -1.0 : 1.0);
    float footprint = max(osgSDF_scene_footprint * dot(osgSDF_view_clipW, vec4(position, 1.0)), 0.25 * length(deeper));

    uvec4 texels[3];
    osgSDF_packSurface(
        osgSDF_SceneSurface(osgSDF_isSurface | osgSDF_isMesh, position, normal, footprint, 1.0, normal, 1.0, 0.0),
        mat3(0.0), texels);
    osgSDF_texels[0] = texels[0];
    osgSDF_texels[1] = texels[1];
    osgSDF_texels[2] = texels[2];
    gl_FragDepth = osgSDF_viewOrderOf(position);
}
