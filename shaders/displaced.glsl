// The inside of body.glsl for a Displace. The second number is the Lipschitz constant of its noise.

vec4 $self_innerSpan(int leaf, osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    int at = osgSDF_bodyAt(leaf);
    vec2 line = $self_span0(ray, at + $address0, probe).xy;
    osgSDF_Bumps bumps = osgSDF_bumps(ray.origin, ray.direction * probe.reach, probe.side, at);
    line -= probe.side * bumps.height.w + vec2(0.0, bumps.rise + osgSDF_number(at + 1).x * probe.drift);
    osgSDF_work += $steps;
    return vec4(line, 0.0, 0.0);
}

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface)
{
    int at = osgSDF_bodyAt(leaf);
    surface = $self_surface0(point, at + $address0);
    surface.field -= osgSDF_bumps(point, vec3(0.0), 1.0, at).height;
    return surface;
}
