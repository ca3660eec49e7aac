// The primitives. This file also compiles as C++: no swizzles, no out parameters, and an f on each literal.
//
// Each function returns the unit gradient in xyz and the exact signed distance in w, so each has Lipschitz constant 1.
// Every argument is a length: scaling them all scales the distance, which lets the tape fold scales into the numbers.

// Keeps 0 / 0 out of a gradient at a centre or on an axis.
#define OSGSDF_TINY 1e-30f
// An offset whose square is less than this is too short to have a direction.
#define OSGSDF_TOUCHING 1e-24f

float osgSDF_side(float x)
{
    return x < 0.0f ? -1.0f : 1.0f;
}

// A profile is (slope along x, slope along y, distance) in a plane.
vec3 osgSDF_disc(vec2 p, float radius)
{
    float squared = dot(p, p);
    float inverse = inversesqrt(squared + OSGSDF_TINY);
    return vec3(p.x * inverse, p.y * inverse, squared * inverse - radius);
}

// The distance from the Z axis.
vec4 osgSDF_radial(vec3 p)
{
    vec3 disc = osgSDF_disc(vec2(p.x, p.y), 0.0f);
    return vec4(disc.x, disc.y, 0.0f, disc.z);
}

// Turns a profile, taken at (radial.w, p.z), about the Z axis.
vec4 osgSDF_revolve(vec4 radial, vec3 profile)
{
    return vec4(radial.x * profile.x, radial.y * profile.x, profile.y, profile.z);
}

vec4 osgSDF_sphere(vec3 p, float radius)
{
    float squared = dot(p, p);
    float inverse = inversesqrt(squared + OSGSDF_TINY);
    return vec4(p * inverse, squared * inverse - radius);
}

// A core of the given half sides, grown by the rounding. Outside the core the nearest point is p clamped to it;
// inside, it is on the nearest face.
vec4 osgSDF_box(vec3 p, float coreX, float coreY, float coreZ, float rounding)
{
    vec3 offset = p - vec3(clamp(p.x, -coreX, coreX), clamp(p.y, -coreY, coreY), clamp(p.z, -coreZ, coreZ));
    vec4 nearest = osgSDF_sphere(offset, rounding);
    if (dot(offset, offset) < OSGSDF_TOUCHING)
    {
        vec3 beyond = abs(p) - vec3(coreX, coreY, coreZ);
        float face = max(beyond.x, max(beyond.y, beyond.z));
        float onX = beyond.x == face ? 1.0f : 0.0f;
        float onY = beyond.y == face ? 1.0f - onX : 0.0f;
        nearest = vec4(onX * osgSDF_side(p.x), onY * osgSDF_side(p.y), (1.0f - onX - onY) * osgSDF_side(p.z),
                       face - rounding);
    }
    return nearest;
}

// A rectangle, turned about the axis and grown by the rounding.
vec4 osgSDF_cylinder(vec3 p, float coreRadius, float coreHalfHeight, float rounding)
{
    vec4 radial = osgSDF_radial(p);
    float wall = radial.w - coreRadius;
    vec2 offset = vec2(max(wall, 0.0f), p.z - clamp(p.z, -coreHalfHeight, coreHalfHeight));
    vec3 profile = osgSDF_disc(offset, rounding);
    if (dot(offset, offset) < OSGSDF_TOUCHING)
    {
        float cap = abs(p.z) - coreHalfHeight;
        profile = vec3(wall > cap ? 1.0f : 0.0f, wall > cap ? 0.0f : osgSDF_side(p.z), max(wall, cap) - rounding);
    }
    return osgSDF_revolve(radial, profile);
}

vec4 osgSDF_capsule(vec3 p, float radius, float halfHeight)
{
    return osgSDF_sphere(vec3(p.x, p.y, p.z - clamp(p.z, -halfHeight, halfHeight)), radius);
}

// A trapezium, turned about the axis. The nearest point is on a cap or on the slanted side.
vec4 osgSDF_cone(vec3 p, float baseRadius, float topRadius, float halfHeight)
{
    vec4 radial = osgSDF_radial(p);
    vec3 slant = osgSDF_disc(vec2(topRadius - baseRadius, max(2.0f * halfHeight, 1e-12f)), 0.0f);
    vec2 fromBase = vec2(radial.w - baseRadius, p.z + halfHeight);
    float wall = fromBase.x * slant.y - fromBase.y * slant.x;
    float cap = abs(p.z) - halfHeight;

    // Measuring along and across each edge keeps the gradient exact on the surface, where an offset has no direction.
    float run = fromBase.x * slant.x + fromBase.y * slant.y;
    float pastRim = max(radial.w - (p.z < 0.0f ? baseRadius : topRadius), 0.0f);
    vec3 fromWall = osgSDF_disc(vec2(wall, run - clamp(run, 0.0f, slant.z)), 0.0f);
    bool isInside = max(max(wall, cap), radial.w - max(baseRadius, topRadius)) <= 1e-12f;
    bool nearCap = isInside ? cap > wall : cap > 0.0f && pastRim == 0.0f;
    float across = isInside ? 1.0f : fromWall.x;
    float ahead = isInside ? 0.0f : fromWall.y;
    return osgSDF_revolve(radial, vec3(nearCap ? 0.0f : across * slant.y + ahead * slant.x,
                                       nearCap ? osgSDF_side(p.z) : ahead * slant.y - across * slant.x,
                                       nearCap ? cap : (isInside ? wall : fromWall.z)));
}

// The distance to a circle, less a constant. Inside, it is only a bound once minorRadius passes majorRadius.
vec4 osgSDF_torus(vec3 p, float majorRadius, float minorRadius)
{
    vec4 radial = osgSDF_radial(p);
    return osgSDF_revolve(radial, osgSDF_disc(vec2(radial.w - majorRadius, p.z), minorRadius));
}

// Where a line from the torus's value at p may end at p + travel, if it is to stay below the field (x) or above it (y).
vec2 osgSDF_torusBounds(vec3 p, vec3 travel, float majorRadius, float minorRadius)
{
    vec4 radial = osgSDF_radial(p);
    vec3 profile = osgSDF_disc(vec2(radial.w - majorRadius, p.z), minorRadius);
    vec3 end = p + travel;
    // The profile lies above its tangent, and the distance from the axis between its own tangent and its chord.
    float outward = profile.x < 0.0f ? osgSDF_radial(end).w - radial.w : radial.x * travel.x + radial.y * travel.y;
    // No point is farther from the circle than from the one point of it that was nearest to p.
    vec3 nearest = vec3(radial.x * majorRadius, radial.y * majorRadius, 0.0f);
    return vec2(profile.z + profile.x * outward + profile.y * travel.z,
                radial.w == 0.0f ? profile.z + length(travel) : length(end - nearest) - minorRadius);
}
