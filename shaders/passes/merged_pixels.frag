// On a multisampled target, merge.frag first runs for pixel centres. Stage 0 then marks the pixels at edges with a
// negative alpha, so that it runs again for each of their samples. Stage 1 blends the others into the frame.

#include "passes/coarse_layers.glsl"
#include "passes/output.glsl"
#include "passes/pixels.glsl"

bool osgSDF_isEdge(ivec2 pixel, vec4 own)
{
    // Two diagonal neighbours lie beyond any edge that crosses the pixel.
    osgSDF_Quad corners = osgSDF_Quad(max(pixel - 1, 0), min(pixel + 1, ivec2(osgSDF_pass_lastPixel)), vec4(0.0));
    mat4 colors = mat4(osgSDF_fetchQuad(osgSDF_coarseLayers, corners));
    float across = osgSDF_spreadOf(colors);
    colors[0] = own;
    return max(across, osgSDF_spreadOf(colors)) > osgSDF_pass_tolerance;
}

void main()
{
    ivec2 pixel = osgSDF_pixel();
    vec4 own = texelFetch(osgSDF_coarseLayers, pixel, 0);
    osgSDF_output = osgSDF_pass_stage == 0 && osgSDF_isEdge(pixel, own) ? vec4(-1.0) : own;
    if (osgSDF_pass_stage == 1 && own.a <= 0.0)
        discard;
}
