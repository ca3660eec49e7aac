// Records a node's walls and media in its part of the fragment atlas, for merge.frag.

#include "passes/scene_depth.glsl"
#include "shading/layers.glsl"

flat in ivec2 osgSDF_pixelFromTexel;

layout(location = 0) out uvec4 osgSDF_pairs[OSGSDF_SLOTS / 2];

uniform sampler2D osgSDF_coarseLayers;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy) + osgSDF_pixelFromTexel;
    for (int i = 0; i < OSGSDF_SLOTS / 2; ++i)
        osgSDF_pairs[i] = uvec4(0u);
    bool isWanted = osgSDF_pass_hasEdges == 0 || texelFetch(osgSDF_coarseLayers, pixel, 0).a < 0.0;
    if (isWanted)
    {
        float entry;
        osgSDF_Path path = osgSDF_viewPath(osgSDF_windowPositionOf(pixel), entry);
        float wallEnd = osgSDF_endAtScene(path, osgSDF_sceneDepthAt(pixel, osgSDF_pass_depthSample));
        if (path.start < path.end)
        {
            bool hasGrazed = false;
            osgSDF_Layers layers = osgSDF_layersAlong(path, wallEnd, osgSDF_viewRayKind, hasGrazed);
            layers.fragments[0] = layers.count == 0
                                      ? uvec2(0u)
                                      : osgSDF_packFragment(layers.latest, layers.latestDepth, layers.isLatestSpread);
            for (int i = 0; i < OSGSDF_SLOTS / 2; ++i)
                osgSDF_pairs[i] = uvec4(layers.fragments[2 * i], layers.fragments[2 * i + 1]);
        }
    }
    // This must come last, as in fragment.glsl.
    if (!isWanted)
        discard;
}
