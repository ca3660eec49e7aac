// The second pass of smoothing: each sample interpolates the three pixel centres around it, or else marches.

uniform usampler2D osgSDF_centers;
// The viewport's first pixel, and its size less 1.
uniform ivec4 osgSDF_centersArea;
// Negative if there was no first pass.
uniform float osgSDF_largestDepthStep;

const float osgSDF_largestColorStep = 8.0 / 255.0;

// Returns whether the centres around the sample agree. It has then been written, unless they all missed.
bool osgSDF_interpolate(out bool isMissed)
{
    vec2 offset = gl_SamplePosition - 0.5;
    ivec2 pixel = ivec2(gl_FragCoord.xy) - osgSDF_centersArea.xy;
    ivec2 next = pixel + ivec2(offset.x < 0.0 ? -1 : 1, offset.y < 0.0 ? -1 : 1);
    bool isInArea = all(lessThanEqual(uvec2(next), uvec2(osgSDF_centersArea.zw)));
    next = isInArea ? next : pixel;
    uvec2 own = texelFetch(osgSDF_centers, pixel, 0).xy;
    uvec2 beside = texelFetch(osgSDF_centers, ivec2(next.x, pixel.y), 0).xy;
    uvec2 above = texelFetch(osgSDF_centers, ivec2(pixel.x, next.y), 0).xy;
    isMissed = isInArea && osgSDF_centerKind(own | beside | above) == osgSDF_centerMissed;
    // This spares most samples the rest.
    if (OSGSDF_CELLS == 0 && isMissed)
        discard;

    vec4 center = osgSDF_unpackCenter(own);
    vec4 perX = osgSDF_unpackCenter(beside) - center;
    vec4 perY = osgSDF_unpackCenter(above) - center;
    vec4 steps = abs(perX) + abs(perY);
    vec4 between = center + abs(offset.x) * perX + abs(offset.y) * perY;
    gl_FragDepth = between.w;
    osgSDF_output = vec4(osgSDF_centerColor(between), osgSDF_frontAlpha);
    return isMissed ||
           (isInArea && osgSDF_centerKind(own & beside & above) == osgSDF_centerHit &&
            steps.w <= osgSDF_largestDepthStep && max(steps.r, max(steps.g, steps.b)) <= osgSDF_largestColorStep);
}

void main()
{
    bool isMissed = false;
    if (osgSDF_largestDepthStep < 0.0 || !osgSDF_interpolate(isMissed))
        osgSDF_drawAt(floor(gl_FragCoord.xy) + gl_SamplePosition);
    // For a pruned tree it must come last, as in draw.glsl.
    if (isMissed)
        discard;
}
