// What the passes of shadows.frag and occlusion.frag have left.

#include "passes/upsampling.glsl"

uniform usampler2D osgSDF_visibility;
uniform usampler2D osgSDF_occlusion;

// A hit with no texel of its own, such as a sample's at an edge, takes the effects of those around it on the same
// surface. If there are none, it takes those of the nearest in depth.
osgSDF_Fractions osgSDF_readEffect(usampler2D image, int count, osgSDF_Intersection at)
{
    int stride = osgSDF_pass_effectStride;
    vec2 texels = (vec2(osgSDF_pixel()) + (OSGSDF_READS_HITS == 1 ? vec2(0.0) : osgSDF_withinPixel() - 0.5)) *
                  (1.0 / float(stride));
    osgSDF_Fractions fractions = osgSDF_noFractions;
    if (OSGSDF_READS_HITS == 1 && stride == osgSDF_pass_hitStride)
        fractions = texelFetch(image, ivec2(texels), 0).xy;
    else
    {
        osgSDF_Neighbours neighbours = osgSDF_neighboursOf(image, texels, stride, at);
        vec4 nearness = at.footprint.x / (neighbours.gaps + at.footprint.x);
        neighbours.weights += 1e-2 * nearness * nearness + 1e-20;
        for (int i = 0; i < count; ++i)
            osgSDF_setByte(fractions, i, osgSDF_interpolatedByte(neighbours, i, 255.0));
    }
    return fractions;
}

osgSDF_Fractions osgSDF_visibilityOf(osgSDF_Intersection at)
{
    return OSGSDF_SHADOWS != 0 ? osgSDF_readEffect(osgSDF_visibility, osgSDF_host_lightCount, at) : osgSDF_allOnes;
}

float osgSDF_occlusionOf(osgSDF_Intersection at)
{
    osgSDF_Fractions found =
        OSGSDF_AMBIENT_OCCLUSION == 1 ? osgSDF_readEffect(osgSDF_occlusion, 1, at) : osgSDF_noFractions;
    return found == osgSDF_noFractions ? 1.0 : osgSDF_fraction(found, 0);
}
