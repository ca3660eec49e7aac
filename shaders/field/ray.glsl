// Rays, for all programs: with a field or without.

// In place of a t.
const float osgSDF_never = 1e30;

// A ray has the same t in every space that it is transformed to.
struct osgSDF_Ray
{
    vec3 origin;
    vec3 direction;
};

osgSDF_Ray osgSDF_advanced(osgSDF_Ray ray, float t)
{
    return osgSDF_Ray(ray.origin + t * ray.direction, ray.direction);
}

// Where a ray enters a box, and where it leaves.
vec2 osgSDF_slabs(osgSDF_Ray ray, vec3 low, vec3 high)
{
    vec3 perLength = 1.0 / mix(ray.direction, vec3(1e-19), lessThan(abs(ray.direction), vec3(1e-19)));
    vec3 entries = min((low - ray.origin) * perLength, (high - ray.origin) * perLength);
    vec3 exits = max((low - ray.origin) * perLength, (high - ray.origin) * perLength);
    return vec2(max(entries.x, max(entries.y, entries.z)), min(exits.x, min(exits.y, exits.z)));
}

// The same from t = 0 on, for a box that grows by `tangent` times t on each side. So it holds a cone around the ray.
vec2 osgSDF_coneSlabs(osgSDF_Ray ray, vec3 low, vec3 high, float tangent)
{
    mat2x3 rates = mat2x3(tangent + ray.direction, tangent - ray.direction);
    mat2x3 gaps = mat2x3(low - ray.origin, ray.origin - high);
    vec3 entries = vec3(0.0);
    vec3 exits = vec3(osgSDF_never);
    for (int i = 0; i < 2; ++i)
    {
        bvec3 isClosing = greaterThan(rates[i], vec3(0.0));
        vec3 times = gaps[i] / max(abs(rates[i]), 1e-15);
        entries = max(entries, mix(vec3(0.0), times, isClosing));
        exits = min(exits, mix(-times, exits, isClosing));
    }
    return vec2(max(entries.x, max(entries.y, entries.z)), min(exits.x, min(exits.y, exits.z)));
}

// Bounds the rounding error of a value. In an endless shape, that grows with the distance from the origin.
float osgSDF_epsilonAt(osgSDF_Ray ray, float t)
{
    return osgSDF_view_epsilon * (OSGSDF_IS_ENDLESS == 1 ? max(1.0, 0.125 * length(ray.origin) + 0.5 * abs(t)) : 1.0);
}
