// A sampled distance field: an octree of bricks, which osgSDF/src/bricks/BrickOctree.h bakes, 60 to a row of the image.
// A brick has 5 x 5 x 5 samples, and then for each octant the index of a brick with half the spacing, or 0.
//
// Table: the corner of the root brick, and its side; the image's first row of bricks, the number of rows from there to
// their colours, half the thickness of sheets, and the period with which the field repeats, or 0; and a length
// that no feature is thinner than, by which a step may pass the end of its cell.

// The cube of eight samples around a point.
struct osgSDF_BrickCell
{
    uint column;
    uint row;
    // The point, from 0 to 1.
    vec3 within;
    float spacing;
    // From the root brick to a point outside it.
    vec3 beyond;
};

osgSDF_BrickCell osgSDF_brickCell(vec3 p, int at, osgSDF_Image image)
{
    vec4 root = osgSDF_number(at);
    vec4 more = osgSDF_number(at + 1);
    if (more.w > 0.0f)
        p = p - vec3(floor(p.x / more.w + 0.5f), floor(p.y / more.w + 0.5f), floor(p.z / more.w + 0.5f)) * more.w;
    vec3 given = (p - osgSDF_xyz(root)) * (1.0f / root.w);
    vec3 q = vec3(clamp(given.x, 0.0f, 0.999999f), clamp(given.y, 0.0f, 0.999999f), clamp(given.z, 0.0f, 0.999999f));

    osgSDF_BrickCell cell;
    cell.beyond = (given - q) * root.w;
    // In a float from 1 to 2, each bit of the fraction picks an octant. Integers spare the GPU its slow conversions.
    uint x = floatBitsToUint(q.x + 1.0f);
    uint y = floatBitsToUint(q.y + 1.0f);
    uint z = floatBitsToUint(q.z + 1.0f);
    uint firstRow = uint(more.x);
    cell.column = 0u;
    cell.row = firstRow;
    uint level = 0u;
    for (uint child = 1u; child != 0u && level < 16u;)
    {
        uint shift = 22u - level;
        uint octant = (x >> shift & 1u) | (y >> (shift - 1u) & 2u) | (z >> (shift - 2u) & 4u);
        child = uint(osgSDF_texel(image, ivec2(cell.column + 125u + octant, cell.row)).x);
        if (child != 0u)
        {
            cell.column = 133u * (child % 60u);
            cell.row = firstRow + child / 60u;
            ++level;
        }
    }
    uint shift = 21u - level;
    cell.column += (x >> shift & 3u) + 5u * (y >> shift & 3u) + 25u * (z >> shift & 3u);
    vec3 first = vec3(uintBitsToFloat(x >> shift << shift), uintBitsToFloat(y >> shift << shift),
                      uintBitsToFloat(z >> shift << shift));
    cell.within = (q - (first - vec3(1.0f))) * uintBitsToFloat((129u + level) << 23u);
    cell.spacing = root.w * uintBitsToFloat((125u - level) << 23u);
    return cell;
}

// One corner of a cell: the offset from it to the point, and its trilinear weight.
vec4 osgSDF_brickCorner(osgSDF_BrickCell cell, int corner)
{
    vec3 offset = cell.within - vec3(float(corner & 1), float(corner >> 1 & 1), float(corner >> 2));
    return vec4(offset, (1.0f - abs(offset.x)) * (1.0f - abs(offset.y)) * (1.0f - abs(offset.z)));
}

vec4 osgSDF_brickTexel(osgSDF_BrickCell cell, int corner, uint row, osgSDF_Image image)
{
    uint column = uint((corner & 1) + 5 * (corner >> 1 & 1) + 25 * (corner >> 2));
    return osgSDF_texel(image, ivec2(cell.column + column, cell.row + row));
}

// The gradient and the value, and the least that any sample of the cell rises along a direction.
struct osgSDF_BrickValue
{
    vec4 field;
    float leastRise;
};

// Each sample is extrapolated along half of its gradient, and the results are blended trilinearly. That is exact for
// any quadratic, and the blended gradients give a continuous normal.
//
// The distance to a thin sheet has a kink between the samples, but its square has none. So with sheets, the square of
// the distance to their middle is interpolated.
osgSDF_BrickValue osgSDF_brickValue(osgSDF_BrickCell cell, vec3 direction, float sheet, osgSDF_Image image)
{
    osgSDF_BrickValue result;
    result.leastRise = 1e30f;
    float value = 0.0f;
    float rise = 0.0f;
    vec3 gradient = vec3(0.0f);
    for (int corner = 0; corner < 8; ++corner)
    {
        vec4 texel = osgSDF_brickTexel(cell, corner, 0u, image);
        vec4 offset = osgSDF_brickCorner(cell, corner);
        uint bits = floatBitsToUint(texel.y);
        // Each part goes into the fraction of a float from 1 to 2, which needs no conversion.
        vec3 own = vec3(uintBitsToFloat((bits & 0x1ffu) | 0x3f800000u) * 8388608.0f - 8388863.0f,
                        uintBitsToFloat((bits & 0x3fe00u) | 0x3f800000u) * 16384.0f - 16639.0f,
                        uintBitsToFloat((bits >> 9u & 0x3fe00u) | 0x3f800000u) * 16384.0f - 16639.0f);
        result.leastRise = min(result.leastRise, dot(own, direction));
        float factor = sheet > 0.0f ? offset.w * abs(texel.x + sheet) : offset.w;
        value += (texel.x + sheet) * factor;
        rise += factor * dot(own, osgSDF_xyz(offset));
        gradient = gradient + own * factor;
    }
    float unit = (sheet > 0.0f ? 2.0f : 1.0f) / 255.0f;
    result.leastRise *= 1.0f / 255.0f;
    value += 0.5f * cell.spacing * unit * rise;
    gradient = gradient * unit;
    if (sheet > 0.0f)
    {
        float middle = sqrt(abs(value));
        gradient = gradient * (1.0f / max(max(2.0f * middle, length(gradient)), 1e-20f));
        value = osgSDF_side(value) * middle - sheet;
    }
    float outside = length(cell.beyond);
    result.field = vec4(outside > 0.0f ? cell.beyond * (1.0f / outside) : gradient, value + outside);
    result.leastRise = outside > 0.0f ? -1.0f : result.leastRise;
    return result;
}

vec4 osgSDF_bricks(vec3 p, osgSDF_Table table, osgSDF_Image image)
{
    osgSDF_BrickCell cell = osgSDF_brickCell(p, table.at, image);
    return osgSDF_brickValue(cell, vec3(0.0f), osgSDF_number(table.at + 1).z, image).field;
}

// Within its cell, the field falls about as fast as the steepest sample says. Beyond, it follows the true distance.
// That makes a concave bound, so its chord is one too.
vec2 osgSDF_bricksLine(vec3 p, vec3 travel, float sense, osgSDF_Table table, osgSDF_Image image)
{
    osgSDF_BrickCell cell = osgSDF_brickCell(p, table.at, image);
    float extent = length(travel);
    vec3 direction = travel * (1.0f / max(extent, 1e-30f));
    osgSDF_BrickValue here = osgSDF_brickValue(cell, direction * sense, osgSDF_number(table.at + 1).z, image);
    vec3 ahead = vec3(direction.x > 0.0f ? 1.0f - cell.within.x : cell.within.x,
                      direction.y > 0.0f ? 1.0f - cell.within.y : cell.within.y,
                      direction.z > 0.0f ? 1.0f - cell.within.z : cell.within.z);
    float exit = min(ahead.x / max(abs(direction.x), 1e-6f),
                     min(ahead.y / max(abs(direction.y), 1e-6f), ahead.z / max(abs(direction.z), 1e-6f)));
    float inCell = min(extent, cell.spacing * exit + osgSDF_number(table.at + 2).x);
    float start = sense * here.field.w;
    return vec2(start, start + (here.leastRise - 0.05f) * inCell - 1.1f * (extent - inCell));
}

// From 0 to 255.
vec3 osgSDF_brickColor(vec4 texel)
{
    uint bits = uint(texel.x);
    return vec3(float(bits & 255u), float(bits >> 8u & 255u), float(bits >> 16u));
}

vec3 osgSDF_bricksColor(vec3 p, OSGSDF_UNUSED vec4 field, osgSDF_Table table, osgSDF_Image image)
{
    osgSDF_BrickCell cell = osgSDF_brickCell(p, table.at, image);
    vec3 color = vec3(0.0f);
    for (int corner = 0; corner < 8; ++corner)
    {
        vec4 texel = osgSDF_brickTexel(cell, corner, uint(osgSDF_number(table.at + 1).y), image);
        color = color + osgSDF_brickColor(texel) * (osgSDF_brickCorner(cell, corner).w / 255.0f);
    }
    return color;
}

// Premultiplied. Beside the index of its first octant, a brick has that of a brick of colours, or 0. A texel of that
// has red, green and blue, and then their weight.
vec4 osgSDF_bricksColorLayer(vec3 p, osgSDF_Table table, osgSDF_Image image)
{
    osgSDF_BrickCell cell = osgSDF_brickCell(p, table.at, image);
    uint within = cell.column % 133u;
    uint colors = uint(osgSDF_texel(image, ivec2(cell.column - within + 125u, cell.row)).y);
    cell.column = 133u * (colors % 60u) + within;
    cell.row = uint(osgSDF_number(table.at + 1).x) + colors / 60u;
    vec3 color = vec3(0.0f);
    float coverage = 0.0f;
    for (int corner = 0; corner < 8 && colors != 0u; ++corner)
    {
        vec4 texel = osgSDF_brickTexel(cell, corner, 0u, image);
        float weight = osgSDF_brickCorner(cell, corner).w / 255.0f;
        color = color + osgSDF_brickColor(texel) * weight;
        coverage += texel.y * weight;
    }
    return vec4(color, coverage);
}
