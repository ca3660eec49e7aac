// The inside of body.glsl for a body that is a formula, or a paste.

float $self_value(vec3 p, osgSDF_Table table)
{
    return $value;
}

vec4 $self_innerSpan(int leaf, osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    float slope = osgSDF_number(leaf + 1).y;
    osgSDF_Table table = osgSDF_tableOf(leaf, 2.0 * probe.nearMiss);
    vec3 p = ray.origin * osgSDF_number(leaf + 1).x;
    vec3 travel = ray.direction * (probe.reach * osgSDF_number(leaf + 1).x);
    float sense = probe.side;
    vec2 line = $line;
    return vec4(line * osgSDF_number(leaf).w - vec2(0.0, slope * probe.drift), 0.0, 0.0);
}

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface)
{
    osgSDF_Table table = osgSDF_tableOf(leaf, osgSDF_hitPixel);
    vec3 p = point * osgSDF_number(leaf + 1).x;
    vec4 field = $field;
    vec4 color = $color;
    return osgSDF_Surface(vec4(field.xyz, field.w * osgSDF_number(leaf).w), color, color, surface.finishes);
}
