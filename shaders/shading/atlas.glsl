// The environment atlas, which passes/atlas.frag fills. It has a tile for each of eight roughnesses, then one of the
// irradiance over pi, and then the table of the split-sum approximation (Karis, "Real Shading in Unreal Engine 4",
// 2013). The first nine are octahedral maps, with a border of one texel.

const vec2 osgSDF_atlasSize = vec2(1024.0, 768.0);
const int osgSDF_irradianceTile = 8;
const int osgSDF_tableTile = 9;

// Its corner and its side.
vec3 osgSDF_atlasTile(int i)
{
    return i == 0   ? vec3(0.0, 0.0, 768.0)
           : i == 1 ? vec3(768.0, 0.0, 256.0)
           : i < 4  ? vec3(512 + 128 * i, 256.0, 128.0)
                    : vec3(768 + 64 * (i & 3), 320 + 64 * (i >> 2), 64.0);
}

float osgSDF_roughnessOfTile(int i)
{
    return pow(float(i) / 7.0, 1.25);
}

// Between a direction and the square [-1, 1].
vec2 osgSDF_octahedral(vec3 v)
{
    v /= abs(v.x) + abs(v.y) + abs(v.z);
    return v.z < 0.0 ? (1.0 - abs(v.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(v.xy, vec2(0.0))) : v.xy;
}

vec3 osgSDF_directionOf(vec2 p)
{
    // Beyond each edge, the map goes on as it came, turned about the edge's middle.
    p = abs(p.x) > 1.0 ? vec2(2.0 * sign(p.x) - p.x, -p.y) : p;
    p = abs(p.y) > 1.0 ? vec2(-p.x, 2.0 * sign(p.y) - p.y) : p;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3(p + min(z, 0.0) * sign(p), z));
}

uniform sampler2D osgSDF_atlas;

vec3 osgSDF_readTile(int i, vec2 p)
{
    vec3 tile = osgSDF_atlasTile(i);
    return textureLod(osgSDF_atlas, (tile.xy + 0.5 * tile.z + p * (0.5 * tile.z - 1.0)) / osgSDF_atlasSize, 0.0).rgb;
}
