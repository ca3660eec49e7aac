// A domain warp or a repetition: the union of the copies that warp_copies.glsl lists.

vec4 $self_innerBound(int leaf, osgSDF_Ray ray, inout osgSDF_Segment segment)
{
    int at = osgSDF_tableAt(leaf);
    float drift = segment.drift;
    osgSDF_Copies copies = $self_copiesAlong(leaf, ray, segment);
    vec4 bound = vec4(vec2(segment.side * $self_leastOfOthers(leaf)), 0.0, 0.0);
    vec3 index = vec3(0.0);
    // Even a loop of one turn multiplies the time that NVIDIA's compiler spends on what is within it.
#if $hasCopies
    for (; index.z < copies.count.z && (!$isRepeat || segment.work <= osgSDF_workLimit);
         index = osgSDF_nextCopy(index, copies.count))
#endif
    {
        osgSDF_Warped warped = $map(ray.origin, copies.first + index, at + 1);
        vec3 direction = ray.direction * mat3(warped.x, warped.y, warped.z);
        vec4 copy = $self_bound0(osgSDF_Ray(warped.point, direction), at + $address0, segment);
        bound = $isSingle ? copy : osgSDF_combineBounds(bound, copy, 1.0, 0.0, OSGSDF_QUADRATIC, segment);
        segment.work += $instructions;
    }
    segment.drift = drift;
    return bound;
}

osgSDF_Surface $self_innerSurface(int leaf, vec3 point, osgSDF_Surface surface, inout osgSDF_Segment segment)
{
    int at = osgSDF_tableAt(leaf);
    surface.field.w = $self_leastOfOthers(leaf);
    osgSDF_Copies copies = $self_copiesAt(leaf, point, segment);
    vec3 index = vec3(0.0);
#if $hasCopies
    for (int maxWork = segment.work + osgSDF_workLimit;
         index.z < copies.count.z && (!$isRepeat || segment.work <= maxWork);
         index = osgSDF_nextCopy(index, copies.count))
#endif
    {
        osgSDF_Warped warped = $map(point, copies.first + index, at + 1);
        osgSDF_Surface copy = $self_surface0(warped.point, at + $address0, segment);
        copy.field.xyz = osgSDF_pullBack(warped, copy.field.xyz);
        if ($isSingle || copy.field.w < surface.field.w)
            surface = copy;
        segment.work += $instructions;
    }
    return surface;
}
