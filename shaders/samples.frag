// The second pass of smoothing: each sample interpolates the three pixel centres around it, or else marches.

uniform usampler2D osgSDF_centers;
// The viewport's first pixel, and its size less 1.
uniform ivec4 osgSDF_centersArea;
// Negative if there was no first pass.
uniform float osgSDF_largestDepthStep;

const float osgSDF_largestColorStep = 8.0 / 255.0;

// Writes or discards the sample and returns true, if the centres around it agree.
bool osgSDF_interpolate()
{
    vec2 offset = gl_SamplePosition - 0.5;
    ivec2 pixel = ivec2(gl_FragCoord.xy) - osgSDF_centersArea.xy;
    ivec2 next = pixel + ivec2(offset.x < 0.0 ? -1 : 1, offset.y < 0.0 ? -1 : 1);
    bool isInArea = all(lessThanEqual(uvec2(next), uvec2(osgSDF_centersArea.zw)));
    next = isInArea ? next : pixel;
    uvec2 own = texelFetch(osgSDF_centers, pixel, 0).xy;
    uvec2 beside = texelFetch(osgSDF_centers, ivec2(next.x, pixel.y), 0).xy;
    uvec2 above = texelFetch(osgSDF_centers, ivec2(pixel.x, next.y), 0).xy;
    if (isInArea && osgSDF_centerKind(own | beside | above) == osgSDF_centerMissed)
        discard;

    vec4 center = osgSDF_unpackCenter(own);
    vec4 perX = osgSDF_unpackCenter(beside) - center;
    vec4 perY = osgSDF_unpackCenter(above) - center;
    vec4 steps = abs(perX) + abs(perY);
    vec4 between = center + abs(offset.x) * perX + abs(offset.y) * perY;
    gl_FragDepth = between.w;
    osgSDF_output = vec4(osgSDF_centerColor(between), osgSDF_frontAlpha);
    return isInArea && osgSDF_centerKind(own & beside & above) == osgSDF_centerHit &&
           steps.w <= osgSDF_largestDepthStep && max(steps.r, max(steps.g, steps.b)) <= osgSDF_largestColorStep;
}

void main()
{
    if (osgSDF_largestDepthStep < 0.0 || !osgSDF_interpolate())
        osgSDF_drawAt(floor(gl_FragCoord.xy) + gl_SamplePosition);
}
