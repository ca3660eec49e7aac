// A Thicken. Its table begins with the range of the second child's value, the growth at the start of that, and its
// slope.

vec4 $self_innerBound(int leaf, osgSDF_Ray ray, inout osgSDF_Segment segment)
{
    int at = osgSDF_tableAt(leaf);
    vec4 ramp = osgSDF_number(at);
    vec2 line = $self_bound0(ray, at + $address0, segment).xy;
    // The driver is bounded from the side on which it brings the surface nearer.
    float side = segment.side;
    float driverSide = segment.side = -side * osgSDF_side(ramp.w);
    vec2 driver = $self_bound1(ray, at + $address1, segment).xy;
    segment.side = side;
    segment.work += $instructions;
    float growth = ramp.z + ramp.w * (clamp(driverSide * driver.x, ramp.x, ramp.y) - ramp.x);
    return vec4(line - side * growth - vec2(0.0, abs(ramp.w) * max(driver.x - driver.y, 0.0)), 0.0, 0.0);
}

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface, inout osgSDF_Segment segment)
{
    int at = osgSDF_tableAt(leaf);
    vec4 ramp = osgSDF_number(at);
    vec4 driver = $self_surface1(point, at + $address1, segment).field;
    float within = clamp(driver.w, ramp.x, ramp.y);
    surface = $self_surface0(point, at + $address0, segment);
    surface.field -= vec4(driver.xyz * (within == driver.w ? ramp.w : 0.0), ramp.z + ramp.w * (within - ramp.x));
    return surface;
}
