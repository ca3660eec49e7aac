// From linear light to the colours of the host's frame, and back.

// The sRGB transfer functions (IEC 61966-2-1).
vec3 osgSDF_linearOf(vec3 srgb)
{
    return mix(pow((max(srgb, 0.0) + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, lessThan(srgb, vec3(0.04045)));
}

vec3 osgSDF_srgbOf(vec3 linear)
{
    return mix(1.055 * pow(max(linear, 1e-9), vec3(1.0 / 2.4)) - 0.055, 12.92 * linear,
               lessThan(linear, vec3(0.0031308)));
}

// Light that is not clamped is left for the host to map. The other values are osgSDF::ToneMapping's.
#define osgSDF_toneCurve (osgSDF_host_clampsColor == 0 ? 2 : osgSDF_effects_toneMapping)

float osgSDF_leastOf(vec3 color)
{
    return min(color.r, min(color.g, color.b));
}

float osgSDF_mostOf(vec3 color)
{
    return max(color.r, max(color.g, color.b));
}

// The first part of Khronos' PBR Neutral curve (Lalish, 2024), which takes off the 4% that a dielectric reflects.
vec3 osgSDF_withToe(vec3 color)
{
    float least = osgSDF_leastOf(color);
    return color - (least < 0.08 ? least - 6.25 * least * least : 0.04);
}

// The second part compresses highlights, and takes them towards white.
vec3 osgSDF_withShoulder(vec3 color)
{
    float peak = max(osgSDF_mostOf(color), 0.76);
    float newPeak = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3(newPeak), color * (newPeak / peak), 1.0 / (0.15 * (peak - newPeak) + 1.0));
}

vec3 osgSDF_encoded(vec3 color)
{
    color = osgSDF_host_clampsColor != 0 ? clamp(color, 0.0, 1.0) : color;
    return osgSDF_host_hasLinearTarget != 0 ? color : osgSDF_srgbOf(color);
}

vec3 osgSDF_toneMapped(vec3 radiance)
{
    vec3 color = max(radiance * osgSDF_effects_exposure, 0.0);
    if (osgSDF_toneCurve == 0)
        color = osgSDF_withShoulder(osgSDF_withToe(color));
    // Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
    if (osgSDF_toneCurve == 1)
        color = color * (0.9036 * color + 0.018) / (color * (0.8748 * color + 0.354) + 0.14);
    return osgSDF_encoded(color);
}

// The light that a colour of the frame stands for, such as a mesh's. It keeps that colour in a mirror or behind glass,
// unless it is bright enough for the shoulder, which has no inverse for pure colours.
vec3 osgSDF_radianceOf(vec3 color)
{
    color = max(osgSDF_host_hasLinearTarget != 0 ? color : osgSDF_linearOf(color), 0.0);
    float least = osgSDF_leastOf(color);
    color += osgSDF_toneCurve != 0 ? 0.0 : least < 0.04 ? 0.4 * sqrt(least) - least : 0.04;
    return color / osgSDF_effects_exposure;
}

// The inverse of that.
vec3 osgSDF_frameColorOf(vec3 radiance)
{
    vec3 color = max(radiance * osgSDF_effects_exposure, 0.0);
    return osgSDF_encoded(osgSDF_toneCurve == 0 ? osgSDF_withToe(color) : color);
}

// The same two for a premultiplied colour, whose alpha is the transmittance.
vec4 osgSDF_radianceOf(vec4 color)
{
    return vec4(osgSDF_radianceOf(color.rgb / max(1.0 - color.a, 1e-4)) * (1.0 - color.a), color.a);
}

vec4 osgSDF_frameColorOf(vec4 radiance)
{
    return vec4(osgSDF_frameColorOf(radiance.rgb / max(1.0 - radiance.a, 1e-4)) * (1.0 - radiance.a), radiance.a);
}
