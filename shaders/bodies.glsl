// What all leaves that have a body share. Such a leaf's arguments are its scale, the inverse of that, its Lipschitz
// constant and its kind. Then come the corners of its box, with its level and its work, and then its own numbers.

// A value that is too high to matter.
const float osgSDF_far = 1e9;

// The size of a pixel at the hit.
float osgSDF_hitPixel = 0.0;

int osgSDF_bodyAt(int leaf)
{
    return leaf + 8;
}

osgSDF_Table osgSDF_tableOf(int leaf, float pixel)
{
    return osgSDF_Table(osgSDF_bodyAt(leaf), pixel * osgSDF_number(leaf + 1).x, osgSDF_number(leaf + 6).w);
}

// How far the ray has to go before the body can matter.
float osgSDF_bodyEntry(int leaf, osgSDF_Ray ray, float margin)
{
    vec3 perLength = 1.0 / mix(ray.direction, vec3(1e-19), lessThan(abs(ray.direction), vec3(1e-19)));
    vec3 toMin = (osgSDF_number(leaf + 6).xyz - margin - ray.origin) * perLength;
    vec3 toMax = (osgSDF_number(leaf + 7).xyz + margin - ray.origin) * perLength;
    vec3 entries = min(toMin, toMax);
    vec3 exits = max(toMin, toMax);
    float entry = max(max(entries.x, 0.0), max(entries.y, entries.z));
    return entry <= min(exits.x, min(exits.y, exits.z)) ? entry : 1e30;
}

bool osgSDF_isNearBody(int leaf, vec3 point)
{
    vec3 past = max(osgSDF_number(leaf + 6).xyz - point, point - osgSDF_number(leaf + 7).xyz);
    return max(past.x, max(past.y, past.z)) <= 2.0 * osgSDF_hitPixel + 8.0 * osgSDF_noise;
}
