// A large tree's field: finds the ray's cell, and runs the steps that are listed there.
// field/CellTree.h describes the words, and defines the OSGSDF_ constants that this file uses.

uniform int osgSDF_root;

// The current cell's steps.
int osgSDF_firstStep = 0;
int osgSDF_endStep = 0;

uvec2 osgSDF_cellOf(int block, ivec3 at)
{
    return osgSDF_word(block + (at.x & 3) + 4 * (at.y & 3) + 16 * (at.z & 3));
}

// Moves t past the cells on the ray's own side of the surface. Returns true if it ends in one on the other side.
bool osgSDF_seekCell(vec3 origin, vec3 direction, float side, float end, inout float t, out float cellEnd)
{
    const float finest = float(1 << (OSGSDF_MAX_LEVEL - 1));
    vec3 ahead = step(0.0, direction);
    vec3 perLength = (2.0 * ahead - 1.0) / max(abs(direction), 1e-20);
    // Leaving each cell a little past its wall keeps rounding from putting the ray back in it.
    vec3 toWall = ((2.0 * ahead - 1.0) * 1e-6 - 1.0 - origin) * perLength;
    uint passable = side > 0.0 ? OSGSDF_EMPTY : OSGSDF_SOLID;
    uvec2 cell = uvec2(passable, 0u);
    for (cellEnd = t; (cell.x & OSGSDF_KIND_MASK) == passable && cellEnd < end;)
    {
        t = cellEnd;
        ivec3 at = clamp(ivec3((origin + t * direction + 1.0) * finest), 0, (1 << OSGSDF_MAX_LEVEL) - 1);
        int shift = OSGSDF_MAX_LEVEL - 2;
        cell = osgSDF_cellOf(osgSDF_root, at >> shift);
        // The test must come first: after a loop that tests last, Mesa 22's llvmpipe has wrong values in early lanes.
        while ((cell.x & OSGSDF_KIND_MASK) == OSGSDF_DIVIDED)
        {
            shift -= 2;
            cell = osgSDF_cellOf(int(cell.x >> OSGSDF_ADDRESS_SHIFT), at >> shift);
        }
        shift += (cell.x & OSGSDF_IS_WIDE) != 0u ? 1 : 0;

        vec3 exits = (vec3(at >> shift) + ahead) * (float(1 << shift) / finest) * perLength + toWall;
        cellEnd = max(min(exits.x, min(exits.y, exits.z)), t + 1e-6);
        // From within, the empty cell that ends the march has no steps, so the last solid one's are kept.
        if (cell.y != 0u)
        {
            osgSDF_firstStep = int(cell.x >> OSGSDF_ADDRESS_SHIFT);
            osgSDF_endStep = osgSDF_firstStep + int(cell.y);
        }
    }
    uint kind = cell.x & OSGSDF_KIND_MASK;
    if (kind == passable)
        t = end;
    cellEnd = min(cellEnd, end);
    return kind != passable && kind != OSGSDF_CROSSED;
}

#define OSGSDF_HAS(bit) ((word.x & (bit)) != 0u)
#define OSGSDF_LEAF (int(word.x >> OSGSDF_SLOT_SHIFT) * OSGSDF_TEXELS_PER_LEAF)
#define OSGSDF_KIND int(word.y & OSGSDF_PRIMITIVE_MASK)
#define OSGSDF_BLEND uintBitsToFloat(word.y & ~OSGSDF_PRIMITIVE_MASK)
#define OSGSDF_POLARITY (OSGSDF_ANY_NEGATED && OSGSDF_HAS(OSGSDF_IS_NEGATED) ? -1.0 : 1.0)
#define OSGSDF_SENSE (OSGSDF_ANY_INTERSECTS && OSGSDF_HAS(OSGSDF_INTERSECTS) ? -1.0 : 1.0)
#define OSGSDF_EXPONENTIAL (OSGSDF_ANY_EXPONENTIAL && OSGSDF_HAS(OSGSDF_IS_EXPONENTIAL))

int osgSDF_firstFrame(int leaf)
{
    return int(osgSDF_number(leaf + 1).w) * OSGSDF_TEXELS_PER_LEAF;
}

int osgSDF_nextFrame(int frame)
{
    return osgSDF_number(frame + 3).w == 0.0 ? frame + OSGSDF_TEXELS_PER_FRAME : -1;
}

vec3 osgSDF_fieldSpan(osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    vec3 waiting[OSGSDF_STACK_DEPTH];
    int depth = 0;
    vec3 current = vec3(0.0);
    for (int index = osgSDF_firstStep; index < osgSDF_endStep; ++index)
    {
        uvec2 word = osgSDF_word(index);
        vec3 operand;
        if (OSGSDF_HAS(OSGSDF_POPS))
        {
            operand = current;
            current = waiting[--depth];
        }
        else
        {
            osgSDF_Ray inner = ray;
            if (OSGSDF_ANY_FRAMED && OSGSDF_HAS(OSGSDF_IS_FRAMED))
                for (int frame = osgSDF_firstFrame(OSGSDF_LEAF); frame >= 0; frame = osgSDF_nextFrame(frame))
                    inner = osgSDF_mirrorRay(frame, inner, probe);
            operand = osgSDF_leafSpan(OSGSDF_KIND, OSGSDF_LEAF, OSGSDF_HAS(OSGSDF_IS_UPRIGHT), OSGSDF_POLARITY, inner, probe);
        }

        if (!OSGSDF_HAS(OSGSDF_STARTS))
            operand = osgSDF_foldSpans(current, operand, OSGSDF_SENSE, OSGSDF_BLEND, OSGSDF_EXPONENTIAL, probe);
        else if (index != osgSDF_firstStep)
            waiting[depth++] = current;
        current = operand;
    }
    return current;
}

osgSDF_Surface osgSDF_fieldSurface(vec3 point)
{
    osgSDF_Surface waiting[OSGSDF_STACK_DEPTH];
    int depth = 0;
    osgSDF_Surface current = osgSDF_Surface(vec4(0.0), vec4(0.0), vec4(0.0));
    for (int index = osgSDF_firstStep; index < osgSDF_endStep; ++index)
    {
        uvec2 word = osgSDF_word(index);
        osgSDF_Surface operand;
        if (OSGSDF_HAS(OSGSDF_POPS))
        {
            operand = current;
            current = waiting[--depth];
        }
        else
        {
            osgSDF_Place place = osgSDF_Place(point, mat3(1.0));
            if (OSGSDF_ANY_FRAMED && OSGSDF_HAS(OSGSDF_IS_FRAMED))
                for (int frame = osgSDF_firstFrame(OSGSDF_LEAF); frame >= 0; frame = osgSDF_nextFrame(frame))
                    place = osgSDF_mirrorPlace(frame, place);
            operand = osgSDF_leafSurface(OSGSDF_KIND, OSGSDF_LEAF, OSGSDF_HAS(OSGSDF_IS_UPRIGHT), OSGSDF_POLARITY, place.point);
            if (OSGSDF_ANY_FRAMED)
                operand = osgSDF_leaveFrame(operand, place);
        }

        if (!OSGSDF_HAS(OSGSDF_STARTS))
        {
            if (OSGSDF_HAS(OSGSDF_IS_SWAPPED))
            {
                osgSDF_Surface later = current;
                current = operand;
                operand = later;
            }
            operand = osgSDF_foldSurfaces(current, operand, OSGSDF_SENSE, OSGSDF_BLEND, OSGSDF_EXPONENTIAL,
                                          OSGSDF_ANY_NEGATED && OSGSDF_HAS(OSGSDF_CUTS));
        }
        else if (index != osgSDF_firstStep)
        {
            waiting[depth++] = current;
        }
        current = operand;
    }
    return current;
}
