// A LitScene's G-buffer: the surfaces that view rays meet, or that rays meet after some bounces. All is in eye space.
//
//   0  the position; the normal and the flags
//   1  the footprint and the gradient's length; the reflected ray; its roughness and weight; part of the next
//   2  after a bounce: the colour in full light, the colour in full shadow, and the environment along the ray

#include "march/path.glsl"
#include "passes/packing.glsl"
#include "shading/microfacets.glsl"

uniform usampler2D osgSDF_surfaces[3];

const uint osgSDF_isSurface = 1u << 28u;
const uint osgSDF_isMesh = 1u << 29u;
const uint osgSDF_isMirror = 1u << 30u;
// Its first two colours are linear light, and not those of the frame.
const uint osgSDF_isRadiance = 1u << 31u;

struct osgSDF_SceneSurface
{
    uint flags;
    vec3 position;
    vec3 normal;
    // The larger of a pixel's size and the position's error.
    float footprint;
    float gradientLength;
    vec3 heading;
    float roughness;
    float weight;
};

#define osgSDF_has(surface, flag) ((surface.flags & (flag)) != 0u)

ivec2 osgSDF_ownTexel()
{
    return ivec2(gl_FragCoord.xy);
}

// The texel's pixel.
vec2 osgSDF_texelInWindow()
{
    return osgSDF_pass_origin + min(floor(gl_FragCoord.xy) * osgSDF_scene_stride, osgSDF_pass_lastPixel) +
           osgSDF_pass_within;
}

// The first of the textures alone, which is enough to reject most texels.
osgSDF_SceneSurface osgSDF_fetchSurface(ivec2 texel)
{
    uvec4 first = texelFetch(osgSDF_surfaces[0], texel, 0);
    return osgSDF_SceneSurface(first.w & 0xf0000000u, uintBitsToFloat(first.xyz), osgSDF_unpackDirection(first.w, 14u),
                               0.0, 1.0, vec3(0.0), 0.0, 0.0);
}

void osgSDF_fetchRest(ivec2 texel, inout osgSDF_SceneSurface surface)
{
    uvec4 second = texelFetch(osgSDF_surfaces[1], texel, 0);
    surface.footprint = osgSDF_unpackShort(second.x);
    surface.gradientLength = osgSDF_unpackShort(second.x >> 16u);
    surface.heading = osgSDF_unpackDirection(second.y, 16u);
    surface.roughness = osgSDF_unpackShort(second.z);
    surface.weight = osgSDF_unpackShort(second.z >> 16u);
}

uint osgSDF_packShorts(float low, float high)
{
    return osgSDF_packShort(max(low, 0.0)) | osgSDF_packShort(max(high, 0.0)) << 16u;
}

// `colors` has the three of the third texture.
void osgSDF_packSurface(osgSDF_SceneSurface surface, mat3 colors, out uvec4 texels[3])
{
    texels[0] = uvec4(floatBitsToUint(surface.position), osgSDF_packDirection(surface.normal, 14u) | surface.flags);
    texels[1] =
        uvec4(osgSDF_packShorts(surface.footprint, surface.gradientLength), osgSDF_packDirection(surface.heading, 16u),
              osgSDF_packShorts(surface.roughness, surface.weight), osgSDF_packShorts(colors[2].z, 0.0));
    texels[2] = uvec4(osgSDF_packShorts(colors[0].x, colors[0].y), osgSDF_packShorts(colors[0].z, colors[1].x),
                      osgSDF_packShorts(colors[1].y, colors[1].z), osgSDF_packShorts(colors[2].x, colors[2].y));
}

mat3 osgSDF_unpackColors(uvec4 second, uvec4 third)
{
    vec4 lows = uintBitsToFloat((third & 0xffffu) << 15u);
    vec4 highs = uintBitsToFloat(third >> 16u << 15u);
    return mat3(lows.x, highs.x, lows.y, highs.y, lows.z, highs.z, lows.w, highs.w, osgSDF_unpackShort(second.w));
}

// The depth that keeps the nearest surface: it grows with a distance of either sign.
float osgSDF_orderOf(float distance)
{
    return 0.5 + 0.5 * distance / (abs(distance) + osgSDF_scene_size);
}

// For a view ray's surface. The view runs along Z, but may do so either way.
float osgSDF_viewOrderOf(vec3 position)
{
    return osgSDF_orderOf(position.z * sign(osgSDF_eyeVector(osgSDF_view_direction).z));
}

// A rough surface spreads its rays over a square of texels with this side, which blur.frag then averages (Keller and
// Heidrich, "Interleaved Sampling", 2001).
int osgSDF_periodOf(float roughness)
{
    return roughness < 0.07 ? 1 : roughness < 0.12 ? 2 : roughness < 0.22 ? 4 : 8;
}

vec3 osgSDF_roughReflection(vec3 heading, vec3 normal, float roughness)
{
    int period = osgSDF_periodOf(roughness);
    vec3 reflected = reflect(heading, normal);
    if (period > 1)
    {
        ivec2 cell = osgSDF_ownTexel() & period - 1;
        // The lobe's long tail is left out, since so few rays would show it as ghosts.
        float index = float(cell.x + period * cell.y);
        vec2 point = vec2(0.8 * (index + 0.5) / float(period * period), fract(0.618034 * index));
        vec3 spread = reflect(heading, osgSDF_basisAround(normal) * osgSDF_sampleGgx(roughness * roughness, point));
        reflected = dot(spread, normal) > 0.01 ? spread : reflected;
    }
    return reflected;
}

// In eye space, and of length 1.
osgSDF_Ray osgSDF_rayFrom(osgSDF_SceneSurface surface, vec3 heading)
{
    return osgSDF_Ray(surface.position + surface.normal * surface.footprint, heading);
}

vec3 osgSDF_sceneVector(vec3 inEye)
{
    return osgSDF_view_eyeNormalFromScene * inEye * osgSDF_view_inverseScale;
}

vec3 osgSDF_scenePoint(vec3 inEye)
{
    return osgSDF_sceneVector(inEye - osgSDF_eyePoint(vec3(0.0)));
}
