// A large tree's field: finds the ray's cell, and runs the steps that are listed there.
// field/CellTree.h describes the words, and defines the OSGSDF_ constants that this file uses.

uniform int osgSDF_directory;

// The current solid's grid, and its steps for all that lies outside the cells.
int osgSDF_root = 0;
ivec2 osgSDF_outerSteps = ivec2(0);

void osgSDF_aimField(osgSDF_Ray ray)
{
    osgSDF_root = int(osgSDF_word(osgSDF_directory + 2 * osgSDF_solid).x);
    osgSDF_outerSteps = ivec2(osgSDF_word(osgSDF_directory + 2 * osgSDF_solid + 1));
}

// The current cell's steps.
int osgSDF_firstStep = 0;
int osgSDF_endStep = 0;

void osgSDF_useSteps(uvec2 cell)
{
    osgSDF_firstStep = int(cell.x >> OSGSDF_ADDRESS_SHIFT);
    osgSDF_endStep = osgSDF_firstStep + int(cell.y & OSGSDF_LENGTH_MASK);
}

// Unit space is mapped to the floats from 1 to 2, whose 23 bits of fraction then count cells with no conversion.
// Finds the cell that is not divided, and how many of those bits lie within it.
uvec2 osgSDF_cellAt(uvec3 at, out uint shift)
{
    // With the top ten bits of each axis in one word, one product gathers a level's two bits of each.
    uint bits = (at.x >> 11u & 0xffcu) | (at.y >> 1u & 0x3ff000u) | (at.z << 9u & 0xffc00000u);
    uvec2 cell = uvec2(uint(osgSDF_root) << OSGSDF_ADDRESS_SHIFT | OSGSDF_DIVIDED, 0u);
    for (uint level = 0u; level < 8u; level += 2u)
    {
        if (level == 0u || (cell.x & OSGSDF_KIND_MASK) == OSGSDF_DIVIDED)
        {
            cell =
                osgSDF_word(int((cell.x >> OSGSDF_ADDRESS_SHIFT) + ((bits << level & 0xc0300c00u) * 0x10101u >> 26u)));
            shift = 21u - level;
        }
    }
    // The test must come first: after a loop that tests last, Mesa 22's llvmpipe has wrong values in early lanes.
    while ((cell.x & OSGSDF_KIND_MASK) == OSGSDF_DIVIDED)
    {
        shift -= 2u;
        uvec3 index = at >> shift & 3u;
        cell = osgSDF_word(int((cell.x >> OSGSDF_ADDRESS_SHIFT) + index.x + 4u * index.y + 16u * index.z));
    }
    return cell;
}

// The normal and the offset that field/CellPlane.h packs.
vec4 osgSDF_planeOf(uvec2 cell)
{
    uvec4 fractions =
        uvec4(cell.y >> 9u, cell.y >> 4u, cell.y << 1u, cell.y << 6u) & uvec4(uvec3(0x7c0000u), 0x7f0000u);
    return uintBitsToFloat(fractions | uvec4(uvec3(0x40000000u), 0x40800000u)) - vec4(3.0, 3.0, 3.0, 6.0);
}

// Rays that have found their cell wait for those beside them that have not, so a seek is kept short.
const int osgSDF_cellsPerSeek = 3;

// Moves t past cells on the ray's own side of the surface. Returns true if it ends in one on the other side.
// If t is then short of cellEnd, the current steps hold up to there.
bool osgSDF_seekCell(osgSDF_Ray ray, float side, float end, inout float t, out float cellEnd)
{
    vec3 origin = 0.5 * ray.origin + 1.5;
    vec3 direction = 0.5 * ray.direction;
    uvec3 isAhead = ~uvec3(floatBitsToInt(direction) >> 31);
    vec3 perLength = uintBitsToFloat(floatBitsToUint(1.0 / max(abs(direction), 1e-20)) | (~isAhead & 0x80000000u));
    // Leaving each cell a little past its wall keeps rounding from putting the ray back in it.
    vec3 offsets = 1e-6 * abs(perLength) - origin * perLength;
    uint aheadBits = (isAhead.x & 3u) | (isAhead.y & 12u) | (isAhead.z & 48u);
    uint passable = side > 0.0 ? OSGSDF_EMPTY : OSGSDF_SOLID;
    uvec2 cell = uvec2(passable, 0u);
    cellEnd = t;
    for (int i = 0; i < osgSDF_cellsPerSeek && (cell.x & OSGSDF_KIND_MASK) == passable && cellEnd < end; ++i)
    {
        t = cellEnd;
        vec3 point = origin + t * direction;
        uvec3 at = floatBitsToUint(point);
        uint shift;
        cell = osgSDF_cellAt(at, shift);
        uint outer = ((cell.x & OSGSDF_IS_WIDE) != 0u ? ~1u : ~0u) << shift;
        // An empty cell stands for a box of them, which the ray leaves as it would the corner cell ahead.
        uint corner =
            ((~cell.y >> OSGSDF_LAST_EMPTY_SHIFT & aheadBits) | (cell.y >> OSGSDF_FIRST_EMPTY_SHIFT & ~aheadBits))
            << shift;
        uint moved = (cell.x == OSGSDF_EMPTY ? 3u : 0u) << shift;
        uvec3 last = (at & ~moved) | (uvec3(corner, corner >> 2u, corner >> 4u) & moved);
        vec3 exits = (uintBitsToFloat((last & outer) | (isAhead & ~outer))) * perLength + offsets;
        cellEnd = max(min(exits.x, min(exits.y, exits.z)), t + 1e-6);
        if (side > 0.0 && (cell.x & OSGSDF_KIND_MASK) == OSGSDF_CROSSED)
        {
            vec4 plane = osgSDF_planeOf(cell);
            vec3 center = uintBitsToFloat((at & outer) | -outer >> 1u);
            float height = dot(plane.xyz, point - center) - plane.w * (center.x - uintBitsToFloat(at.x & outer));
            t += max(height, 0.0) / max(-dot(plane.xyz, direction), 1e-20);
            cell.x = t < cellEnd ? cell.x : OSGSDF_EMPTY;
        }
        // From within, the empty cell that ends the march has no steps, so the last solid one's are kept.
        if (side < 0.0 && cell.x != OSGSDF_EMPTY)
            osgSDF_useSteps(cell);
    }
    uint kind = cell.x & OSGSDF_KIND_MASK;
    // A step across the surface can end in a solid cell, which does not know the surface.
    if (side > 0.0 && !(osgSDF_mustCross && kind == OSGSDF_SOLID))
        osgSDF_useSteps(cell);
    if (kind == passable)
        t = cellEnd;
    cellEnd = min(cellEnd, end);
    return kind != passable && kind != OSGSDF_CROSSED;
}

#if OSGSDF_ENDLESS
bool osgSDF_seek(osgSDF_Ray ray, float side, float end, inout float t, out float setEnd)
{
    vec3 perLength = 1.0 / mix(ray.direction, vec3(1e-20), equal(ray.direction, vec3(0.0)));
    vec3 entries = -ray.origin * perLength - 0.998 * abs(perLength);
    vec3 exits = -ray.origin * perLength + 0.998 * abs(perLength);
    float entry = max(entries.x, max(entries.y, entries.z));
    float exit = min(exits.x, min(exits.y, exits.z));
    bool isHit = false;
    if (t >= entry && t < exit)
    {
        isHit = osgSDF_seekCell(ray, side, min(end, exit), t, setEnd);
        // An empty cell ends where the cells do, but its box may not.
        t = min(t, exit);
    }
    else
    {
        osgSDF_firstStep = osgSDF_outerSteps.x;
        osgSDF_endStep = osgSDF_outerSteps.y;
        setEnd = t < entry && entry < exit ? min(entry, end) : end;
        t = osgSDF_firstStep == osgSDF_endStep ? setEnd : t;
    }
    return isHit;
}
#else
#define osgSDF_seek osgSDF_seekCell
#endif

#define OSGSDF_HAS(bit) ((word.x & (bit)) != 0u)
#define OSGSDF_LEAF (int(word.x >> OSGSDF_SLOT_SHIFT) * OSGSDF_TEXELS_PER_LEAF)
#define OSGSDF_KIND int(word.y & OSGSDF_PRIMITIVE_MASK)
#define OSGSDF_BLEND uintBitsToFloat(word.y & ~(OSGSDF_PRIMITIVE_MASK | OSGSDF_IS_CHAMFER))
#define OSGSDF_POLARITY (OSGSDF_ANY_NEGATED && OSGSDF_HAS(OSGSDF_IS_NEGATED) ? -1.0 : 1.0)
#define OSGSDF_SENSE (OSGSDF_ANY_INTERSECTS && OSGSDF_HAS(OSGSDF_INTERSECTS) ? -1.0 : 1.0)
#define OSGSDF_CHAMFERS (OSGSDF_ANY_CHAMFER && word.y >= OSGSDF_IS_CHAMFER)
#define OSGSDF_IS_BODY (OSGSDF_ANY_BODY && OSGSDF_KIND == int(OSGSDF_PRIMITIVE_MASK))

int osgSDF_blendKind(uvec2 word)
{
    return OSGSDF_ANY_EXPONENTIAL && OSGSDF_HAS(OSGSDF_IS_EXPONENTIAL) ? OSGSDF_EXPONENTIAL
           : OSGSDF_CHAMFERS                                           ? OSGSDF_CHAMFER
                                                                       : OSGSDF_QUADRATIC;
}

int osgSDF_firstFrame(int leaf)
{
    return int(osgSDF_number(leaf + 1).w) * OSGSDF_TEXELS_PER_LEAF;
}

int osgSDF_nextFrame(int frame)
{
    return osgSDF_number(frame + 3).w == 0.0 ? frame + OSGSDF_TEXELS_PER_FRAME : -1;
}

// The values that wait for a right operand. They are moved along, since an index would put them in slow memory.
#define OSGSDF_STACK(Type) Type waiting[OSGSDF_STACK_DEPTH + 1]
// GLSL 3.30 cannot continue a line.
// clang-format off
#define OSGSDF_PUSH for (int i = OSGSDF_STACK_DEPTH; i > 0; --i) waiting[i] = waiting[i - 1]
#define OSGSDF_POP for (int i = 0; i < OSGSDF_STACK_DEPTH; ++i) waiting[i] = waiting[i + 1]
// clang-format on
#define osgSDF_current waiting[0]

const uint osgSDF_stepFlags = OSGSDF_POPS | OSGSDF_STARTS | OSGSDF_INTERSECTS | OSGSDF_IS_EXPONENTIAL |
                              OSGSDF_IS_NEGATED | OSGSDF_IS_FRAMED | OSGSDF_IS_UPRIGHT;

vec4 osgSDF_fieldSpan(osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    OSGSDF_STACK(vec4);
    osgSDF_Ray stretch = osgSDF_advanced(ray, probe.t);
    for (int index = osgSDF_firstStep; index < osgSDF_endStep; ++index)
    {
        uvec2 word = osgSDF_word(index);
        vec4 operand;
        // The commonest step, a plain union with an upright leaf, is spared the tests that others need.
        if ((word.x & osgSDF_stepFlags) == OSGSDF_IS_UPRIGHT && !OSGSDF_CHAMFERS && !OSGSDF_IS_BODY)
        {
            operand =
                osgSDF_leafSpan(OSGSDF_KIND, OSGSDF_LEAF, 1.0, osgSDF_enterLeaf(OSGSDF_LEAF, true, stretch), probe);
            osgSDF_current = osgSDF_foldSpans(osgSDF_current, operand, 1.0, OSGSDF_BLEND, OSGSDF_QUADRATIC, probe);
            continue;
        }
        if (OSGSDF_STACK_DEPTH > 0 && OSGSDF_HAS(OSGSDF_POPS))
        {
            operand = osgSDF_current;
            OSGSDF_POP;
        }
        else
        {
            osgSDF_Ray inner = stretch;
            if (OSGSDF_ANY_FRAMED && OSGSDF_HAS(OSGSDF_IS_FRAMED))
            {
                inner = ray;
                for (int frame = osgSDF_firstFrame(OSGSDF_LEAF); frame >= 0; frame = osgSDF_nextFrame(frame))
                    inner = osgSDF_mirrorRay(frame, inner, probe.t, probe.planes);
                inner = osgSDF_advanced(inner, probe.t);
            }
            inner = osgSDF_enterLeaf(OSGSDF_LEAF, OSGSDF_HAS(OSGSDF_IS_UPRIGHT), inner);
            if (OSGSDF_IS_BODY)
                operand = osgSDF_bodySpan(OSGSDF_LEAF, OSGSDF_POLARITY, inner, probe);
            else
                operand = osgSDF_leafSpan(OSGSDF_KIND, OSGSDF_LEAF, OSGSDF_POLARITY, inner, probe);
        }

        if (OSGSDF_HAS(OSGSDF_STARTS))
            OSGSDF_PUSH;
        else
            operand =
                osgSDF_foldSpans(osgSDF_current, operand, OSGSDF_SENSE, OSGSDF_BLEND, osgSDF_blendKind(word), probe);
        osgSDF_current = operand;
    }
    return osgSDF_current;
}

osgSDF_Surface osgSDF_fieldSurface(vec3 point)
{
    OSGSDF_STACK(osgSDF_Surface);
    osgSDF_current = osgSDF_noSurface;
    for (int index = osgSDF_firstStep; index < osgSDF_endStep; ++index)
    {
        uvec2 word = osgSDF_word(index);
        osgSDF_Surface operand;
        if (OSGSDF_STACK_DEPTH > 0 && OSGSDF_HAS(OSGSDF_POPS))
        {
            operand = osgSDF_current;
            OSGSDF_POP;
        }
        else
        {
            osgSDF_Place place = osgSDF_Place(point, mat3(1.0));
            if (OSGSDF_ANY_FRAMED && OSGSDF_HAS(OSGSDF_IS_FRAMED))
                for (int frame = osgSDF_firstFrame(OSGSDF_LEAF); frame >= 0; frame = osgSDF_nextFrame(frame))
                    place = osgSDF_mirrorPlace(frame, place);
            if (OSGSDF_IS_BODY)
                operand = osgSDF_bodySurface(OSGSDF_LEAF, OSGSDF_POLARITY, place.point);
            else
                operand = osgSDF_leafSurface(OSGSDF_KIND, OSGSDF_LEAF, OSGSDF_POLARITY, OSGSDF_HAS(OSGSDF_IS_UPRIGHT),
                                             place.point);
            if (OSGSDF_ANY_FRAMED)
                operand = osgSDF_leaveFrame(operand, place);
        }

        if (OSGSDF_HAS(OSGSDF_STARTS))
        {
            OSGSDF_PUSH;
        }
        else
        {
            // Only a cut treats its operands differently.
            bool cuts = OSGSDF_ANY_NEGATED && OSGSDF_HAS(OSGSDF_CUTS);
            if (cuts && OSGSDF_HAS(OSGSDF_IS_SWAPPED))
            {
                osgSDF_Surface later = osgSDF_current;
                osgSDF_current = operand;
                operand = later;
            }
            operand =
                osgSDF_foldSurfaces(osgSDF_current, operand, OSGSDF_SENSE, OSGSDF_BLEND, osgSDF_blendKind(word), cuts);
        }
        osgSDF_current = operand;
    }
    return osgSDF_current;
}
