// The rest of the map in march/height_map.glsl. A pass cannot read the texture that it writes, so this runs four times,
// to and from another: for the first level of maxima, for all levels from that, for the starts, and to copy those.

#include "march/rings.glsl"

out vec2 osgSDF_texel;

float osgSDF_highestOf(int column, int first, int end, bool arePlanes)
{
    float highest = -1e30;
    for (int row = first; row < end; ++row)
    {
        vec2 plane = texelFetch(osgSDF_heightMap, ivec2(column, row), 0).xy;
        if (arePlanes)
            plane.x += dot(abs(osgSDF_unpackSlopes(plane.y)),
                           vec2(0.5 * osgSDF_cellLengthAt(osgSDF_radiusOf(float(row + 1)))));
        highest = max(highest, plane.x);
    }
    return highest;
}

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
    int rings = osgSDF_heights_rings;
    osgSDF_texel = vec2(0.0);
    if (osgSDF_pass_stage == 0)
        osgSDF_texel.x = osgSDF_highestOf(at.x, 4 * at.y, min(4 * at.y + 4, rings), true);
    else if (osgSDF_pass_stage == 1)
    {
        int level = 1;
        while (level < osgSDF_topLevel && at.y >= osgSDF_firstRowOf(level + 1))
            ++level;
        ivec2 rows = at.y - osgSDF_firstRowOf(level) + ivec2(0, 1) << 2 * level - 2;
        osgSDF_texel.x = osgSDF_highestOf(at.x, rows.x, min(rows.y, (rings + 3) / 4), false);
    }
    else if (osgSDF_pass_stage == 2)
    {
        float slope = tan(osgSDF_heights_firstElevation + float(at.y) * osgSDF_heights_elevationStep);
        osgSDF_texel.x = osgSDF_searchColumn(at.x, 1.0, vec2(osgSDF_heights_eyeHeight, slope), osgSDF_radiusOf(0.01),
                                             osgSDF_topLevel);
    }
    else
        osgSDF_texel = texelFetch(osgSDF_heightMap, at - ivec2(0, osgSDF_firstRowOfStarts), 0).xy;
}
