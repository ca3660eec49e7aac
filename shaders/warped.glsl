// The inside of body.glsl for a warp. The child is marched along the warp's tangent, and the probe's drift covers the
// rest. The first number has a margin, a value that no copy beyond it can be below (see field/Compound.cpp), and
// the most drift that is allowed.

vec4 $self_innerSpan(int leaf, osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    int at = osgSDF_bodyAt(leaf);
    vec2 beyond = osgSDF_number(at).xy;
    vec3 travel = ray.direction * probe.reach;
    float drift = probe.drift;
    // Drift widens the block of copies, so a stretch with much of it is cut short.
    float tame = $isRepeat ? min(osgSDF_number(at).z / (drift + 1e-30), 1.0) : 1.0;
    osgSDF_Copies copies = $copies(ray.origin, travel * tame, beyond.x + 2.0 * probe.nearMiss + drift * tame, at + 1);
    if ($isRepeat)
        probe.limit = min(probe.limit, copies.share * tame < 1.0 ? copies.share * tame * probe.reach : 1e30);
    probe.drift =
        $bounds(ray.origin, length(travel) + drift, at + 1).x * drift + $bounds(ray.origin, length(travel), at + 1).y;

    vec4 span = vec4(vec2(probe.side * min(beyond.y, osgSDF_far)), 0.0, 0.0);
    for (vec3 index = vec3(0.0); index.z < copies.count.z && (!$isRepeat || osgSDF_work <= osgSDF_workLimit);
         index = osgSDF_nextCopy(index, copies.count))
    {
        osgSDF_Warped warped = $map(ray.origin, copies.first + index, at + 1);
        vec3 direction = ray.direction * mat3(warped.x, warped.y, warped.z);
        vec4 copy = $self_span0(osgSDF_Ray(warped.point, direction), at + $address0, probe);
        span = $isSingle ? copy : osgSDF_foldSpans(span, copy, 1.0, 0.0, OSGSDF_QUADRATIC, probe);
        osgSDF_work += $steps;
    }
    probe.drift = drift;
    return span;
}

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface)
{
    int at = osgSDF_bodyAt(leaf);
    vec2 beyond = osgSDF_number(at).xy;
    surface.field.w = min(beyond.y, osgSDF_far);
    osgSDF_Copies copies = $copies(point, vec3(0.0), beyond.x + 2.0 * osgSDF_hitPixel + 8.0 * osgSDF_noise, at + 1);
    int last = osgSDF_work + osgSDF_workLimit;
    for (vec3 index = vec3(0.0); index.z < copies.count.z && (!$isRepeat || osgSDF_work <= last);
         index = osgSDF_nextCopy(index, copies.count))
    {
        osgSDF_Warped warped = $map(point, copies.first + index, at + 1);
        osgSDF_Surface copy = $self_surface0(warped.point, at + $address0);
        copy.field.xyz = osgSDF_pullBack(warped, copy.field.xyz);
        if ($isSingle || copy.field.w < surface.field.w)
            surface = copy;
        osgSDF_work += $steps;
    }
    return surface;
}
