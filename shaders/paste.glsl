// What makes a formula of a user's GLSL. solids/PasteBody.cpp writes the numbers: the least step for a gradient, the
// count of colours and where they begin; the middle and the half sides of the box; and then the paste's own.

// The distance, and the material.
vec2 $self_paste(vec3 p, osgSDF_Table table, bool isBounded)
{
    vec2 pasted = $selfxField(p, table.at + 3);
    if (isBounded)
    {
        vec3 sides = osgSDF_number(table.at + 2).xyz;
        pasted.x = max(pasted.x, osgSDF_box(p - osgSDF_number(table.at + 1).xyz, sides.x, sides.y, sides.z, 0.0).w);
    }
    return pasted;
}

float $self_material = 0.0;

// From the corners of a tetrahedron. For a long paste, the loop's start is hidden from the compiler, which then holds
// one copy of it and not four.
vec4 $self_gradient(vec3 p, osgSDF_Table table, bool isBounded, bool isLong)
{
    vec3 size = abs(p);
    float step = max(0.1 * table.pixel, 0.1 * osgSDF_number(table.at).x + 2e-6 * max(size.x, max(size.y, size.z)));
    vec4 sum = vec4(0.0);
    for (int corner = isLong ? int(osgSDF_number(table.at).w) : 0; corner < 4; ++corner)
    {
        vec3 way = vec3(corner < 2 ? 1.0 : -1.0, corner % 2 == 0 ? 1.0 : -1.0, 0.0);
        way.z = way.x * way.y;
        vec2 pasted = $self_paste(p + step * way, table, isBounded);
        sum += vec4(way, 1.0) * pasted.x;
        $self_material = pasted.y;
    }
    return 0.25 * vec4(sum.xyz / step, sum.w);
}

vec3 $self_listedColor(osgSDF_Table table)
{
    vec4 list = osgSDF_number(table.at);
    float index = floor(mod(floor($self_material + 0.5) + 0.5, list.y));
    return osgSDF_number(table.at + int(list.z) + clamp(int(index), 0, int(list.y) - 1)).rgb;
}
