// Whether a point of the cutter's unit space lies in the meshes that it cuts, as bricks/Enclosure.h decides that.
// render/data/CutMeshes.h describes both buffers.

#include "field/ray.glsl"

uniform osgSDF_Buffer osgSDF_cutMeshes;
uniform osgSDF_UintBuffer osgSDF_cutTriangles;

// As MeshKind counts.
const float osgSDF_groundMesh = 1.0;
const float osgSDF_openMesh = 2.0;

// Two triangles that share an edge get exactly opposite results, since both take its ends in the same order.
float osgSDF_edgeFunction(vec2 a, vec2 b)
{
    bool isSwapped = a.x > b.x || (a.x == b.x && a.y > b.y);
    vec4 ends = isSwapped ? vec4(b, a) : vec4(a, b);
    float area = ends.x * ends.w - ends.y * ends.z;
    area = area == 0.0 ? 1e-30 : area;
    return isSwapped ? -area : area;
}

// The signed crossings of a line: ahead of its origin, and behind it if `looksBack`. The mesh's box is the unit cube.
ivec2 osgSDF_crossings(int address, int nodeCount, osgSDF_Ray line, bool looksBack)
{
    vec3 across =
        normalize(cross(line.direction, abs(line.direction.x) < 0.6 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    mat3 basis = mat3(across, cross(line.direction, across), line.direction);
    // A node's corners are fractions of the floats from 1 to 2, so they need no conversion.
    vec3 perLength = 1.0 / mix(line.direction, vec3(1e-12), lessThan(abs(line.direction), vec3(1e-12)));
    vec3 origin = line.origin + 1.0;
    float start = looksBack ? -1e30 : 0.0;
    ivec2 count = ivec2(0);
    for (int index = 0, visits = 0; index < nodeCount && visits < 20000; ++visits)
    {
        uvec4 node = osgSDF_fetch(osgSDF_cutTriangles, address + index);
        vec3 low = (uintBitsToFloat((node.xyz & 0xffffu) << 7u | 0x3f800000u) - origin) * perLength;
        vec3 high = (uintBitsToFloat(node.xyz >> 16u << 7u | 0x3f800000u) - origin) * perLength;
        vec3 entries = min(low, high);
        vec3 exits = max(low, high);
        bool isMet = max(max(entries.x, entries.y), max(entries.z, start)) <= min(exits.x, min(exits.y, exits.z));
        int triangles = int(node.w & 3u);
        for (int i = 0; isMet && i < triangles; ++i)
        {
            int at = address + nodeCount + 3 * (int(node.w >> 2u) + i);
            mat3 corners;
            for (int k = 0; k < 3; ++k)
                corners[k] = (uintBitsToFloat(osgSDF_fetch(osgSDF_cutTriangles, at + k).xyz) - line.origin) * basis;
            vec3 areas = vec3(osgSDF_edgeFunction(corners[1].xy, corners[2].xy),
                              osgSDF_edgeFunction(corners[2].xy, corners[0].xy),
                              osgSDF_edgeFunction(corners[0].xy, corners[1].xy));
            int facing = int(all(greaterThan(areas, vec3(0.0)))) - int(all(lessThan(areas, vec3(0.0))));
            count += (corners * areas).z * float(facing) > 0.0 ? ivec2(facing, 0) : ivec2(0, -facing);
        }
        index = isMet || triangles > 0 ? index + 1 : int(node.w >> 2u);
    }
    return count;
}

const int osgSDF_unknownWinding = 3;

// `grid` is an eighth of the address at which it ends, and its side.
int osgSDF_windingAt(vec3 point, ivec2 grid)
{
    ivec3 cell = min(ivec3(point * float(grid.y)), grid.y - 1);
    int index = (cell.z * grid.y + cell.y) * grid.y + cell.x - grid.y * grid.y * grid.y;
    return grid.y == 0 ? osgSDF_unknownWinding
                       : int(osgSDF_fetch(osgSDF_cutTriangles, 8 * grid.x + (index >> 6))[index >> 4 & 3] >>
                                 uint(2 * (index & 15)) &
                             3u);
}

bool osgSDF_isEnclosed(vec3 point)
{
    int up = 0;
    int ground = 0;
    int down = 0;
    for (int mesh = 0; mesh < osgSDF_cut_meshCount; ++mesh)
    {
        vec3 local = vec4(point, 1.0) * mat3x4(osgSDF_fetch(osgSDF_cutMeshes, 6 * mesh),
                                               osgSDF_fetch(osgSDF_cutMeshes, 6 * mesh + 1),
                                               osgSDF_fetch(osgSDF_cutMeshes, 6 * mesh + 2));
        vec4 line = osgSDF_fetch(osgSDF_cutMeshes, 6 * mesh + 3);
        if (line.w >= osgSDF_groundMesh || all(lessThan(abs(local - 0.5), vec3(0.5))))
        {
            ivec4 place = ivec4(osgSDF_fetch(osgSDF_cutMeshes, 6 * mesh + 4));
            ivec2 count = ivec2(osgSDF_windingAt(local, ivec2(osgSDF_fetch(osgSDF_cutMeshes, 6 * mesh + 5).xy)), 0);
            if (count.x == osgSDF_unknownWinding)
                count = place.z *
                        osgSDF_crossings(8 * place.x, place.y, osgSDF_Ray(local, line.xyz), line.w == osgSDF_openMesh);
            up += count.x;
            ground += line.w == osgSDF_groundMesh ? count.x : 0;
            down += line.w == osgSDF_openMesh ? count.y : line.w == osgSDF_groundMesh ? 0 : count.x;
        }
    }
    return up > 0 ? ground > 0 || down > 0 : up < 0 && down < 0;
}
