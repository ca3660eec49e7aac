// What GL's fixed function does to a fragment: sections 3.9.16, 3.10 and 3.11 of the OpenGL 3.3 compatibility profile.
// Its vertex stage and its alpha test still run. render/gpu/HostProgram.cpp writes the textures' part.

#include "generated/samplers.glsl"

void osgSDF_hostMain()
{
    vec4 primary = gl_Color;
    vec4 previous = primary;
#include "generated/textures.glsl"
#if OSGSDF_ADDS_SECONDARY
    previous.rgb += gl_SecondaryColor.rgb;
#endif
#if OSGSDF_FOG
    float range = abs(gl_FogFragCoord);
    float thickness = gl_Fog.density * range;
    float clearness = OSGSDF_FOG == 1   ? (gl_Fog.end - range) * gl_Fog.scale
                      : OSGSDF_FOG == 2 ? exp(-thickness)
                                        : exp(-thickness * thickness);
    previous.rgb = mix(gl_Fog.color.rgb, min(previous.rgb, 1.0), clamp(clearness, 0.0, 1.0));
#endif
    gl_FragColor = previous;
}
