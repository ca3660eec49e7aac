// The inside of body.glsl for a Morph. The number is the second child's share.

vec4 $self_innerSpan(int leaf, osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    int at = osgSDF_bodyAt(leaf);
    vec2 first = $self_span0(ray, at + $address0, probe).xy;
    vec2 second = $self_span1(ray, at + $address1, probe).xy;
    osgSDF_work += $steps;
    return vec4(mix(first, second, osgSDF_number(at).x), 0.0, 0.0);
}

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface)
{
    int at = osgSDF_bodyAt(leaf);
    float share = osgSDF_number(at).x;
    osgSDF_Surface a = $self_surface0(point, at + $address0);
    osgSDF_Surface b = $self_surface1(point, at + $address1);
    return osgSDF_mixSurfaces(a, b, share);
}
