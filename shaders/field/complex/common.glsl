// What all complex leaves share. The other files here are templates, in which render/codegen/ComplexCode.cpp fills in
// the words that start with a dollar sign. Each kind of complex leaf gets one of formula.glsl, warp.glsl,
// displace.glsl, morph.glsl, thicken.glsl and sweep.glsl, which define $self_innerBound and $self_innerSurface, and
// then leaf.glsl. Before the last five come the functions of each child: unrolled code, or pruned_child.glsl.

#include "shared/tables.glsl"

// A value that is too high to matter.
const float osgSDF_far = 1e9;

#define osgSDF_tableAt(leaf) ((leaf) + OSGSDF_LEAF_TEXELS + OSGSDF_COMPLEX_TEXELS)

osgSDF_Table osgSDF_tableOf(int leaf, float pixel)
{
    return osgSDF_Table(osgSDF_tableAt(leaf), pixel * osgSDF_complex_inverseScale(leaf),
                        osgSDF_complex_bandWidth(leaf));
}

// For premultiplied colours (Porter and Duff 1984).
vec4 osgSDF_layerOver(vec4 top, vec4 bottom)
{
    return top + bottom * (1.0 - top.a);
}

// How far from the true surface a hit can be.
float osgSDF_hitMargin(osgSDF_Segment segment)
{
    return 4.0 * segment.coneRadius + 8.0 * segment.epsilon;
}

// `ray` is in the leaf's space. If it is still short of the box, the segment is limited to there.
bool osgSDF_hasReachedBox(int leaf, osgSDF_Ray ray, inout osgSDF_Segment segment)
{
    float margin = 2.0 * segment.coneRadius + segment.drift + 4.0 * segment.epsilon;
    vec2 range = osgSDF_slabs(ray, osgSDF_complex_boxMin(leaf) - margin, osgSDF_complex_boxMax(leaf) + margin);
    float entry = max(range.x, 0.0) <= range.y ? range.x : 1e30;
#if OSGSDF_HAS_HEIGHT_MAP
    entry = leaf == osgSDF_heights_leaf && segment.clearLength > 0.0 ? max(entry, segment.clearLength) : entry;
#endif
    if (entry > segment.coneRadius)
        segment.limit = min(segment.limit, entry);
    return entry <= segment.coneRadius;
}

bool osgSDF_isInBox(int leaf, vec3 local, osgSDF_Segment segment)
{
    vec3 outside = max(osgSDF_complex_boxMin(leaf) - local, local - osgSDF_complex_boxMax(leaf));
    return max(outside.x, max(outside.y, outside.z)) <= osgSDF_hitMargin(segment);
}

// These two take a primitive's own result to its leaf's.
vec4 osgSDF_outerBound(int leaf, vec4 bound, inout osgSDF_Segment segment)
{
    segment.work += osgSDF_complex_work(leaf);
    if (osgSDF_offsetOf(leaf) != 0.0)
        bound = vec4(bound.xy - segment.side * osgSDF_offsetOf(leaf), 0.0, min(bound.w, 0.0));
    return bound;
}

osgSDF_Surface osgSDF_outerSurface(int leaf, float polarity, osgSDF_Surface surface)
{
    surface.field =
        vec4(osgSDF_leaf_rows(leaf) * surface.field.xyz, surface.field.w - osgSDF_offsetOf(leaf)) * polarity;
    return surface;
}
