// Resamples an environment's source into an octahedral map, whose mipmaps atlas.frag reads.

#include "shading/atlas.glsl"
#include "shading/panorama.glsl"

out vec4 osgSDF_radiance;

void main()
{
    // An image can be much finer than the map, and its sun must not fall between samples.
    int side = osgSDF_pass_stage >= osgSDF_panoramaSource ? 3 : 1;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < side * side; ++i)
    {
        vec2 at = floor(gl_FragCoord.xy) + (vec2(i % side, i / side) + 0.5) / float(side);
        sum += osgSDF_sourceRadiance(osgSDF_pass_stage,
                                     osgSDF_directionOf(2.0 * at / (osgSDF_pass_lastPixel + 1.0) - 1.0));
    }
    osgSDF_radiance = vec4(sum / float(side * side), 1.0);
}
