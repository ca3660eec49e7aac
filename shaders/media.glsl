// Clouds and fog: their density, the light in them, and the sum of both along a path.

uniform sampler3D osgSDF_billows;

// field/Cast.cpp writes these. Lengths are in unit space.
struct osgSDF_Medium
{
    float extinction;
    float softness;
    float patchiness;
    // The usual step along a path, and the first one towards a light.
    float stride;
    float lightStride;
    // Its field is known up to this far from zero.
    float reach;
    vec4 color;
    vec3 emission;
    // From unit space to the noise, in which a patch is 1 across, and how much that stretches a length.
    mat3x4 toPatches;
    float patchesPerLength;
};

osgSDF_Medium osgSDF_mediumAt(int solid)
{
    vec4 numbers = osgSDF_solidTexel(solid, 2);
    vec4 color = osgSDF_solidTexel(solid, 3);
    vec4 emission = osgSDF_solidTexel(solid, 4);
    vec4 drift = osgSDF_solidTexel(solid, 5);
    mat3x4 rows = mat3x4(osgSDF_solidTexel(solid, 6), osgSDF_solidTexel(solid, 7), osgSDF_solidTexel(solid, 8));
    for (int axis = 0; axis < 3; ++axis)
        rows[axis].w -= drift[axis] * osgSDF_time;
    color += (1.0 - color.a) * osgSDF_instanceColor;
    color.rgb += (1.0 - color.a) * osgSDF_host[1].rgb;
    return osgSDF_Medium(numbers.x, numbers.y, numbers.z, numbers.w, emission.w, osgSDF_solidTexel(solid, 0).w, color,
                         emission.rgb, rows, drift.w);
}

// render/Billows.cpp makes the texture, with this many patches along a side and this many texels along a patch.
const float osgSDF_patchesPerTile = 8.0;
const float osgSDF_texelsPerPatch = 8.0;

// Around 0, and within about a half of it. What is finer than `blur` is averaged, or it would shimmer.
float osgSDF_billow(vec3 patches, float blur)
{
    return textureLod(osgSDF_billows, patches / osgSDF_patchesPerTile, log2(blur * osgSDF_texelsPerPatch)).x - 0.5;
}

// The current solid's density, where 1 is the mean of its core. Below 0, it tells how far the point is from having any.
// A coarse one is for shadows: its edge is at least `blur` wide, and it has no fine detail.
float osgSDF_density(osgSDF_Medium medium, vec3 point, float blur, bool isCoarse)
{
    float edge = 1.0;
    float width = isCoarse ? max(medium.softness, blur) : medium.softness;
    if (width > 0.0)
        edge =
            smoothstep(-0.5, 0.5, -(osgSDF_valueAt(point, 0.25 * blur, medium.reach) + 0.5 * medium.softness) / width);
    if (medium.patchiness > 0.0 && (edge > 0.0 || !isCoarse))
    {
        // Turning the noise keeps its rows off the axes, and each scale from repeating with the others.
        const mat3 turn = mat3(0.6, 0.64, 0.48, -0.8, 0.48, 0.36, 0.0, -0.6, 0.8);
        vec3 patches = vec4(point, 1.0) * medium.toPatches * turn;
        blur *= 0.4 * medium.patchesPerLength;
        float hollow = 0.5 - osgSDF_billow(patches, blur);
        if (OSGSDF_ENDLESS == 1)
            hollow -= 0.7 * osgSDF_billow(0.29 * (turn * patches).yzx, 0.29 * blur);
        if (!isCoarse)
            hollow -= 0.3 * osgSDF_billow(4.3 * (patches * turn), 1.5 * blur);
        edge = (edge - medium.patchiness * 1.5 * max(hollow, 0.0)) / (1.0 - 0.7 * medium.patchiness);
    }
    return edge;
}

// The share of a lamp's light that reaches a point. Light that is scattered on the way is not all lost, so some of it
// fades more slowly (Wrenninge et al., "Oz: the great and volumetric", 2013).
float osgSDF_lampWithin(osgSDF_Medium medium, vec3 point, osgSDF_Lamp lamp)
{
    vec3 direction = osgSDF_eyeNormalFromScene * lamp.toLight;
    vec3 unit = osgSDF_unitDirection(direction);
    float end = lamp.range / length(vec4(direction, 0.0) * osgSDF_eyeFromScene);
    float depth = 0.0;
    float t = 0.0;
    for (float strides = 1.0 + osgSDF_zero; strides < 10.0; strides *= 3.0)
    {
        float step = min(strides * medium.lightStride, end - t);
        depth += step * max(osgSDF_density(medium, point + (t + 0.5 * step) * unit, max(step, 1e-9), true), 0.0);
        t += step;
    }
    depth *= medium.extinction;
    return 0.6 * exp(-depth) + 0.4 * exp(-0.2 * depth);
}

// The colour that a medium sends back along a path. It scatters most of all forwards, which lines a cloud with silver.
vec3 osgSDF_glow(osgSDF_Medium medium, vec3 point, vec3 inEye, vec3 heading)
{
#if OSGSDF_LIGHTING
    vec3 light = osgSDF_SceneAmbient.rgb;
    for (int i = OSGSDF_LIGHT_COUNT > 1 ? int(osgSDF_zero) : 0; i < OSGSDF_LIGHT_COUNT; ++i)
    {
        osgSDF_Lamp lamp = osgSDF_lampAt(i, inEye);
        if (!osgSDF_isOn(i) || lamp.share <= 0.0)
            continue;
        float phase = 1.0 + osgSDF_power(dot(heading, lamp.toLight), 8.0);
        light += lamp.share * (OSGSDF_LIGHT(ambient, Ambient).rgb +
                               OSGSDF_LIGHT(diffuse, Diffuse).rgb * phase * osgSDF_lampWithin(medium, point, lamp));
    }
    return medium.emission + medium.color.rgb * light;
#else
    return medium.color.rgb;
#endif
}
