// A LitScene's environment, wherever the depth buffer is still clear. Scene space is eye space here.

#include "passes/output.glsl"
#include "shading/panorama.glsl"
#include "shading/physical.glsl"

void main()
{
    vec2 offset = gl_FragCoord.xy - osgSDF_view_referencePixel;
    vec3 heading =
        normalize(osgSDF_view_direction + offset.x * osgSDF_view_directionPerX + offset.y * osgSDF_view_directionPerY);
    // A source has more detail than the atlas. The studio's lamps are kept out of the picture by blurring them.
    vec3 radiance = osgSDF_pass_stage == osgSDF_studioSource
                        ? osgSDF_atlasRadiance(heading, 3.0)
                        : osgSDF_sourceRadiance(osgSDF_pass_stage, normalize(heading * osgSDF_effects_atlasFromEye)) *
                              osgSDF_effects_environmentIntensity;
    // Interleaved gradient noise (Jimenez, 2014) hides the bands of a smooth sky.
    float dither = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)))) - 0.5;
    osgSDF_output = vec4(osgSDF_toneMapped(radiance) + (osgSDF_host_hasLinearTarget != 0 ? 0.0 : dither / 255.0), 1.0);
    gl_FragDepth = osgSDF_scene_clearDepth;
}
