// Takes the fragments that a CutNode removes out of a mesh's draw. It is linked with the host's own shaders, whose main
// function has been renamed, or with fixed_function.glsl. See render/gpu/HostProgram.h.

#include "march/window_depth.glsl"
#include "passes/cut/removed.glsl"

void osgSDF_hostMain();

uniform vec2 osgSDF_samplePositions[32];

// `depths` are the window's depth and 1 / w there. The second is the more precise, unless the rays are parallel, as
// they also are in a perspective shadow map.
vec3 osgSDF_pointAt(vec2 windowPosition, vec2 depths)
{
    float entry;
    osgSDF_Ray ray = osgSDF_viewPath(windowPosition, entry).scene;
    vec4 plane = abs(dot(osgSDF_view_clipW.xyz, ray.direction)) <= 0.05 * length(osgSDF_view_clipW.xyz)
                     ? osgSDF_view_clipDepth - (depths.x - osgSDF_view_depthAtInfinity) * osgSDF_view_clipW
                     : osgSDF_view_clipW - vec4(0.0, 0.0, 0.0, 1.0 / depths.y);
    return osgSDF_advanced(ray, -dot(plane, vec4(ray.origin, 1.0)) / dot(plane.xyz, ray.direction)).origin;
}

void main()
{
#if OSGSDF_IS_PER_SAMPLE || OSGSDF_HAS_MULTISAMPLED_DEPTH
    // Both are linear in the window. The mesh is still shaded once for the pixel.
    mat2 slopes = mat2(dFdx(gl_FragCoord.zw), dFdy(gl_FragCoord.zw));
#endif
#if OSGSDF_IS_PER_SAMPLE
    int kept = 0;
    for (int i = 0; i < osgSDF_effects_depthSamples; ++i)
    {
        vec2 offset = osgSDF_samplePositions[i] - fract(gl_FragCoord.xy);
        kept |=
            osgSDF_isRemoved(osgSDF_pointAt(gl_FragCoord.xy + offset, gl_FragCoord.zw + slopes * offset)) ? 0 : 1 << i;
    }
    gl_SampleMask[0] = kept;
#elif OSGSDF_HAS_MULTISAMPLED_DEPTH
    vec2 offset = osgSDF_pass_within - fract(gl_FragCoord.xy);
    int kept = osgSDF_isRemoved(osgSDF_pointAt(gl_FragCoord.xy + offset, gl_FragCoord.zw + slopes * offset)) ? 0 : 1;
#else
    int kept = osgSDF_isRemoved(osgSDF_pointAt(gl_FragCoord.xy, gl_FragCoord.zw)) ? 0 : 1;
#endif
    osgSDF_hostMain();
    // This must come last, as in fragment.glsl.
    if (kept == 0)
        discard;
}
