// What the effects know of a node. render/Effects.cpp fills the uniform, and field/Cast.cpp the table.

uniform vec4 osgSDF_effects[7];

// The tangent of the angle over which a shadow fades, and the widest that it gets.
#define osgSDF_penumbra osgSDF_effects[0].xy
#define osgSDF_occlusionReach osgSDF_effects[0].z
#define osgSDF_bounces int(osgSDF_effects[0].w)
// Solids with opaque walls come first, and media last. These are where the first end, the last begin, and all end.
#define osgSDF_opaqueEnd int(osgSDF_effects[1].x)
#define osgSDF_firstMedium int(osgSDF_effects[1].y)
#define osgSDF_solidCount int(osgSDF_effects[1].z)
// The field of a solid with opaque walls is known up to this far from zero.
#define osgSDF_opaqueReach osgSDF_effects[1].w
#define osgSDF_background osgSDF_effects[2].rgb
#define osgSDF_time osgSDF_effects[2].w
#define osgSDF_cubeFromEye mat3(osgSDF_effects[3].xyz, osgSDF_effects[4].xyz, osgSDF_effects[5].xyz)
#define osgSDF_depthSamples int(osgSDF_effects[6].x)
// No leaf's value rises more slowly than this.
#define osgSDF_leastSlope osgSDF_effects[6].y
// A loop that starts here cannot be unrolled. Each copy of a field adds to the time that a shader takes to compile.
#define osgSDF_zero osgSDF_effects[6].z

#if OSGSDF_MATERIALS
uniform samplerBuffer osgSDF_table;

vec4 osgSDF_solidTexel(int solid, int i)
{
    return texelFetch(osgSDF_table, 9 * solid + i);
}

vec4 osgSDF_finishTexel(float finish, int i)
{
    return texelFetch(osgSDF_table, 9 * osgSDF_solidCount + 11 * int(max(finish, 0.0)) + i);
}

// The part of a path that lies in a solid's box.
vec2 osgSDF_solidSpan(osgSDF_Path path, int solid)
{
    vec2 span = osgSDF_boxSpan(path.unit, osgSDF_solidTexel(solid, 0).xyz, osgSDF_solidTexel(solid, 1).xyz);
    return vec2(max(span.x, path.start), min(span.y, path.end));
}

float osgSDF_opacityOf(vec3 finishes)
{
    vec2 own = vec2(osgSDF_finishTexel(finishes.x, 2).w, osgSDF_finishTexel(finishes.y, 2).w);
    own = mix(own, vec2(osgSDF_instanceOpacity), lessThan(own, vec2(0.0)));
    return mix(own.x, own.y, finishes.z);
}
#else
#define osgSDF_solidSpan(path, solid) vec2(path.start, path.end)
#define osgSDF_opacityOf(finishes) osgSDF_instanceOpacity
#endif

// A wall that is more opaque than this is drawn with the opaque ones.
const float osgSDF_mostTranslucent = 0.999;
