// Prefilters an environment into the atlas of shading/atlas.glsl. Each sample reads a mipmap of about its own solid
// angle (Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling", 2008).

#include "shading/atlas.glsl"
#include "shading/microfacets.glsl"

uniform sampler2D osgSDF_panorama;

out vec4 osgSDF_texel;

// A Fibonacci lattice.
vec2 osgSDF_latticePoint(int i, int count)
{
    return vec2((float(i) + 0.5) / float(count), fract(0.618034 * float(i)));
}

vec3 osgSDF_radianceOver(vec3 direction, float solidAngle)
{
    float side = float(textureSize(osgSDF_panorama, 0).x);
    float level = 0.5 * log2(max(solidAngle * side * side / (4.0 * osgSDF_pi), 1.0));
    return textureLod(osgSDF_panorama, 0.5 + 0.5 * osgSDF_octahedral(direction), level).rgb;
}

// The mean over a lobe around `normal`, as seen head on. With an alpha of 1, that is the cosine lobe.
vec3 osgSDF_prefiltered(vec3 normal, float alpha, int count)
{
    mat3 basis = osgSDF_basisAround(normal);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; ++i)
    {
        vec3 halfway = osgSDF_sampleGgx(alpha, osgSDF_latticePoint(i, count));
        vec3 toLight = reflect(vec3(0.0, 0.0, -1.0), halfway);
        float density = 0.25 * osgSDF_ggx(alpha, dot(halfway.xy, halfway.xy));
        if (toLight.z > 0.0)
            sum += toLight.z * vec4(osgSDF_radianceOver(basis * toLight, 2.0 / (density * float(count))), 1.0);
    }
    return sum.rgb / sum.a;
}

// The share of a white environment that the specular lobe reflects is x f0 + y.
vec2 osgSDF_splitSum(float NdotV, float alpha)
{
    const int count = 512;
    vec3 toEye = vec3(sqrt(1.0 - NdotV * NdotV), 0.0, NdotV);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < count; ++i)
    {
        vec3 halfway = osgSDF_sampleGgx(alpha, osgSDF_latticePoint(i, count));
        float NdotL = reflect(-toEye, halfway).z;
        float VdotH = dot(toEye, halfway);
        float weight = osgSDF_schlickWeight(VdotH);
        if (NdotL > 0.0)
            sum += vec2(1.0 - weight, weight) *
                   (4.0 * osgSDF_smithVisibility(alpha, NdotL, NdotV) * NdotL * VdotH / halfway.z);
    }
    return sum / max(sum.x + sum.y, float(count));
}

void main()
{
    int index = -1;
    vec2 p = vec2(0.0);
    for (int i = 0; i <= osgSDF_tableTile; ++i)
    {
        vec3 tile = osgSDF_atlasTile(i);
        vec2 offset = gl_FragCoord.xy - tile.xy - 0.5 * tile.z;
        bool isWithin = max(abs(offset.x), abs(offset.y)) < 0.5 * tile.z;
        index = isWithin ? i : index;
        p = isWithin ? offset / (0.5 * tile.z - 1.0) : p;
    }
    osgSDF_texel = vec4(0.0);
    if (index == osgSDF_tableTile)
    {
        vec2 at = clamp(0.5 + 0.5 * p, 0.004, 1.0);
        osgSDF_texel.xy = osgSDF_splitSum(at.x, at.y * at.y);
    }
    else if (index > 0)
    {
        float roughness = min(osgSDF_roughnessOfTile(index), 1.0);
        osgSDF_texel.rgb = osgSDF_prefiltered(osgSDF_directionOf(p), roughness * roughness,
                                              index == 1  ? 32
                                              : index < 4 ? 128
                                                          : 384);
    }
    else if (index == 0)
        osgSDF_texel.rgb = osgSDF_radianceOver(osgSDF_directionOf(p), 0.0);
}
