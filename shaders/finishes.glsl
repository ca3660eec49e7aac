// Lays a part's own material over the scene's. field/Palette.cpp writes the finishes.

// A pixel's patch of the surface: its middle, two of its sides, and the normal.
struct osgSDF_Patch
{
    vec3 point;
    vec3 across;
    vec3 along;
    vec3 normal;
};

osgSDF_Patch osgSDF_patchOf(osgSDF_Trace trace)
{
    vec3 normal = osgSDF_normalized(trace.gradient);
#if OSGSDF_CLIP_PLANES != 0
    normal = trace.isCap ? osgSDF_normalized(inverse(osgSDF_instance.rows) * trace.normal) : normal;
#endif
    vec3 across = normalize(cross(normal, trace.ray.direction + vec3(1e-4, 2e-4, 3e-4))) * trace.footprint.x;
    vec3 along = cross(normal, across) / max(abs(dot(normal, trace.ray.direction)), 1e-3);
    // A face often lies exactly between two layers of a pattern, so it is read from just below.
    return osgSDF_Patch(trace.ray.origin - normal * (0.05 * trace.lift + 8.0 * osgSDF_noise), across, along, normal);
}

osgSDF_Patch osgSDF_enterPatch(osgSDF_Patch outer, float finish, int at)
{
    mat3x4 rows =
        mat3x4(osgSDF_finishTexel(finish, at), osgSDF_finishTexel(finish, at + 1), osgSDF_finishTexel(finish, at + 2));
    vec3 across = vec4(outer.across, 0.0) * rows;
    vec3 along = vec4(outer.along, 0.0) * rows;
    vec3 normal = osgSDF_normalized(cross(osgSDF_normalized(across), osgSDF_normalized(along)));
    return osgSDF_Patch(vec4(outer.point, 1.0) * rows, across, along,
                        normal * sign(dot(normal, vec4(outer.normal, 0.0) * rows)));
}

#if OSGSDF_PATTERNS
// The share of the pattern's colour. `kind` counts as osgSDF::Pattern does.
float osgSDF_pattern(float kind, osgSDF_Patch seen)
{
    vec3 width = max(sqrt(seen.across * seen.across + seen.along * seen.along), 1e-7);
    // A square wave, averaged over the pixel. Once a period is down to a pixel, only its mean is left.
    vec3 toEdge = 0.5 - abs(mod(seen.point + 0.5, 2.0) - 1.0);
    vec3 wave = clamp(2.0 * toEdge / width, -1.0, 1.0) * (1.0 - smoothstep(0.6, 1.4, width));
    float share = 0.5 - 0.5 * wave.x * (kind == 1.0 ? wave.y * wave.z : 1.0);
    if (kind == 3.0)
    {
        float pixel = max(width.x, max(width.y, width.z));
        share = 0.5;
        for (float scale = 1.0; scale < 200.0 && scale * pixel < 1.0; scale *= 2.0)
            share += (osgSDF_solidNoise(seen.point * scale + 0.37 * scale, scale).w - 0.5) * 1.2 * pow(scale, -0.7) *
                     (1.0 - smoothstep(0.4, 1.0, scale * pixel));
    }
    return clamp(share, 0.0, 1.0);
}
#endif

#if OSGSDF_TEXTURES
uniform sampler2D osgSDF_textures[OSGSDF_TEXTURES];

// Seen from outside, the image is upright on the sides, and is mirrored on no face.
vec3 osgSDF_projected(sampler2D image, osgSDF_Patch seen)
{
    vec3 weights = pow(abs(seen.normal), vec3(8.0));
    vec3 way = mix(vec3(1.0), vec3(-1.0), lessThan(seen.normal, vec3(0.0)));
    mat3x2 x = mat3x2(0.0, 0.0, way.x, 0.0, 0.0, 1.0);
    mat3x2 y = mat3x2(-way.y, 0.0, 0.0, 0.0, 0.0, 1.0);
    mat3x2 z = mat3x2(way.z, 0.0, 0.0, 1.0, 0.0, 0.0);
    return mat3(textureGrad(image, x * seen.point + 0.5, x * seen.across, x * seen.along).rgb,
                textureGrad(image, y * seen.point + 0.5, y * seen.across, y * seen.along).rgb,
                textureGrad(image, z * seen.point + 0.5, z * seen.across, z * seen.along).rgb) *
           weights / dot(weights, vec3(1.0));
}
#endif

// The reflectivity and the rim of the last hit. osgSDF_Hit can get no new members, since hosts may construct one.
vec2 osgSDF_gloss = vec2(0.0);

// Moves the hit a share of the way to one finish. `plain` is the hit with none.
void osgSDF_addFinish(inout osgSDF_Hit hit, osgSDF_Hit plain, float finish, float share, osgSDF_Patch seen)
{
    vec4 specular = osgSDF_finishTexel(finish, 0);
    vec4 emission = osgSDF_finishTexel(finish, 1);
    vec4 numbers = osgSDF_finishTexel(finish, 2);
    hit.specular.rgb += share * specular.a * (specular.rgb - plain.specular.rgb);
    hit.emission.rgb += share * emission.a * (emission.rgb - plain.emission.rgb);
    hit.shininess += numbers.x < 0.0 ? 0.0 : share * (numbers.x - plain.shininess);
    osgSDF_gloss += share * numbers.yz;

    // The colour is multiplied by the first, and the second is added.
    vec3 factor = vec3(1.0);
    vec3 paint = vec3(0.0);
#if OSGSDF_TEXTURES
    int image = int(osgSDF_finishTexel(finish, 4).x);
    osgSDF_Patch onImage = osgSDF_enterPatch(seen, finish, 8);
    factor = OSGSDF_TEXTURE_CHOICE;
#endif
#if OSGSDF_PATTERNS
    vec4 pattern = osgSDF_finishTexel(finish, 3);
    float covered = pattern.w == 0.0 ? 0.0 : osgSDF_pattern(pattern.w, osgSDF_enterPatch(seen, finish, 5));
    paint = factor * covered * pattern.rgb;
    factor *= 1.0 - covered;
#endif
    hit.ambient.rgb += share * ((factor - 1.0) * plain.ambient.rgb + paint);
    hit.diffuse.rgb += share * ((factor - 1.0) * plain.diffuse.rgb + paint);
}

osgSDF_Hit osgSDF_finished(osgSDF_Hit plain, osgSDF_Trace trace)
{
    osgSDF_Hit hit = plain;
    osgSDF_Patch seen = osgSDF_patchOf(trace);
    osgSDF_gloss = vec2(0.0);
    for (int i = 0; i < (trace.finishes.z > 0.0 ? 2 : 1); ++i)
        osgSDF_addFinish(hit, plain, i == 0 ? trace.finishes.x : trace.finishes.y,
                         i == 0 ? 1.0 - trace.finishes.z : trace.finishes.z, seen);
    return hit;
}
