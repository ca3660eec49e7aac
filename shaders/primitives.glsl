// The primitives. This file also compiles as C++: no swizzles, no out parameters, and an f on each literal.
//
// Each function returns the unit gradient in xyz and the exact signed distance in w, so each has Lipschitz constant 1.
// Every argument is a length: scaling them all scales the distance, which lets the tape fold scales into the numbers.

// Keeps 0 / 0 out of a gradient at a centre or on an axis.
#define OSGSDF_TINY 1e-30f

float osgSDF_side(float x)
{
    return x < 0.0f ? -1.0f : 1.0f;
}

// Turns a profile's (radial slope, axial slope, distance) about the Z axis.
vec4 osgSDF_revolve(vec3 p, float radial, vec3 profile)
{
    float slope = profile.x / max(radial, OSGSDF_TINY);
    return vec4(p.x * slope, p.y * slope, profile.y, profile.z);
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
    vec3 beyond = abs(p) - vec3(coreX, coreY, coreZ);
    float face = max(beyond.x, max(beyond.y, beyond.z));
    vec3 outward = vec3(beyond.x == face ? 1.0f : 0.0f, beyond.x != face && beyond.y == face ? 1.0f : 0.0f,
                        beyond.x != face && beyond.y != face ? 1.0f : 0.0f);
    vec4 outside = osgSDF_sphere(max(beyond, 0.0f), 0.0f);
    bool isOutside = face > 1e-12f;
    return vec4((isOutside ? outside.x : outward.x) * osgSDF_side(p.x),
                (isOutside ? outside.y : outward.y) * osgSDF_side(p.y),
                (isOutside ? outside.z : outward.z) * osgSDF_side(p.z), (isOutside ? outside.w : face) - rounding);
}

// A rectangle, turned about the axis and grown by the rounding.
vec4 osgSDF_cylinder(vec3 p, float coreRadius, float coreHalfHeight, float rounding)
{
    float radial = length(vec2(p.x, p.y));
    float wall = radial - coreRadius;
    float cap = abs(p.z) - coreHalfHeight;
    float face = max(wall, cap);
    vec4 outside = osgSDF_sphere(vec3(max(wall, 0.0f), max(cap, 0.0f), 0.0f), 0.0f);
    bool isOutside = face > 1e-12f;
    float onWall = wall > cap ? 1.0f : 0.0f;
    return osgSDF_revolve(p, radial,
                          vec3(isOutside ? outside.x : onWall, (isOutside ? outside.y : 1.0f - onWall) * osgSDF_side(p.z),
                               (isOutside ? outside.w : face) - rounding));
}

vec4 osgSDF_capsule(vec3 p, float radius, float halfHeight)
{
    return osgSDF_sphere(vec3(p.x, p.y, p.z - clamp(p.z, -halfHeight, halfHeight)), radius);
}

// A trapezium, turned about the axis. The nearest point is on a cap or on the slanted side.
vec4 osgSDF_cone(vec3 p, float baseRadius, float topRadius, float halfHeight)
{
    float radial = length(vec2(p.x, p.y));
    vec2 slant = vec2(topRadius - baseRadius, max(2.0f * halfHeight, 1e-12f));
    float inverseLength = inversesqrt(dot(slant, slant) + OSGSDF_TINY);
    vec2 along = slant * inverseLength;
    vec2 fromBase = vec2(radial - baseRadius, p.z + halfHeight);
    float wall = fromBase.x * along.y - fromBase.y * along.x;
    float cap = abs(p.z) - halfHeight;

    // Measuring along and across each edge keeps the gradient exact on the surface, where an offset has no direction.
    float run = dot(fromBase, along);
    float pastEnd = run - clamp(run, 0.0f, dot(slant, along));
    float pastRim = max(radial - (p.z < 0.0f ? baseRadius : topRadius), 0.0f);
    vec4 fromWall = osgSDF_sphere(vec3(wall, pastEnd, 0.0f), 0.0f);
    bool isInside = max(max(wall, cap), radial - max(baseRadius, topRadius)) <= 1e-12f;
    bool nearCap = isInside ? cap > wall : cap > 0.0f && pastRim == 0.0f;
    vec4 fromCap = osgSDF_sphere(vec3(pastRim, cap, 0.0f), 0.0f);
    float across = isInside ? 1.0f : fromWall.x;
    float ahead = isInside ? 0.0f : fromWall.y;
    return osgSDF_revolve(
        p, radial,
        vec3(nearCap ? (isInside ? 0.0f : fromCap.x) : across * along.y + ahead * along.x,
             nearCap ? (isInside ? 1.0f : fromCap.y) * osgSDF_side(p.z) : ahead * along.y - across * along.x,
             isInside ? max(wall, cap) : (nearCap ? fromCap.w : fromWall.w)));
}

// The distance to a circle, less a constant. Inside, it is only a bound once minorRadius passes majorRadius.
vec4 osgSDF_torus(vec3 p, float majorRadius, float minorRadius)
{
    float radial = length(vec2(p.x, p.y));
    vec4 tube = osgSDF_sphere(vec3(radial - majorRadius, p.z, 0.0f), minorRadius);
    return osgSDF_revolve(p, radial, vec3(tube.x, tube.y, tube.w));
}
