// Writes the depth and the colour of one view ray.

#include "passes/view_hit.glsl"

#if OSGSDF_HOST_SHADES
// The host's osgSDF::Shading defines this, after all of our code.
void osgSDF_shade(osgSDF_Hit hit);

// The only globals that a shader writes. The host may call osgSDF_litColor with nothing but an osgSDF_Hit.
osgSDF_Intersection osgSDF_hostIntersection;
osgSDF_Appearance osgSDF_hostAppearance;

vec4 osgSDF_litColor(osgSDF_Hit hit)
{
    osgSDF_hostAppearance.hit = hit;
    vec4 color = hit.diffuse;
    if (osgSDF_hostIntersection.isHit)
        color = osgSDF_colorOf(osgSDF_hostIntersection, osgSDF_hostAppearance, osgSDF_hostIntersection.hasGrazed);
    return color;
}

// A driver's dFdx may give one value for the whole quad, from which no pixel can tell its neighbour's.
#ifdef OSGSDF_HAS_FINE_DERIVATIVES
#define osgSDF_dFdx dFdxFine
#define osgSDF_dFdy dFdyFine
#else
#define osgSDF_dFdx dFdx
#define osgSDF_dFdy dFdy
#endif

// A ray that misses stands in for a helper invocation, so that the Shading's derivatives are defined at outlines. It
// takes the normal of a hit in its quad, and its own point nearest to that. Returns whether the quad has a hit. Values
// pass between pixels as in Penner, "Shader Amortization using Pixel Quad Message Passing", GPU Pro 2, 2011.
bool osgSDF_borrowFromQuad(inout osgSDF_Intersection at)
{
    vec2 parity = vec2(ivec2(gl_FragCoord.xy) & 1);
    vec2 toOther = vec2(dFdx(parity.x), dFdy(parity.y)) * (1.0 - 2.0 * parity);
    mat2x4 own = at.isHit ? mat2x4(at.position, 1.0, at.normal, 0.0) : mat2x4(0.0);
    mat2x4 other = own + mat2x4(osgSDF_dFdx(own[0]), osgSDF_dFdx(own[1])) * toOther.x;
    own = own[0].w > 0.5 ? own : other;
    other = own + mat2x4(osgSDF_dFdy(own[0]), osgSDF_dFdy(own[1])) * toOther.y;
    own = own[0].w > 0.5 ? own : other;
    if (!at.isHit)
    {
        float entry;
        osgSDF_Ray ray = osgSDF_viewPath(osgSDF_windowPositionOf(osgSDF_pixel()), entry).scene;
        at.position = ray.origin +
                      ray.direction * (dot(own[0].xyz - ray.origin, ray.direction) / dot(ray.direction, ray.direction));
        at.normal = own[1].xyz;
    }
    return own[0].w > 0.5;
}
#else
#include "passes/output.glsl"
#endif

void osgSDF_drawFragment(vec2 likelyDepths)
{
    osgSDF_Intersection at = osgSDF_viewHit(likelyDepths);
#if OSGSDF_HOST_SHADES
    if (osgSDF_borrowFromQuad(at))
    {
        gl_FragDepth = osgSDF_depthOf(at);
        osgSDF_hostIntersection = at;
        osgSDF_hostAppearance = osgSDF_appearanceOf(at);
        osgSDF_shade(osgSDF_hostAppearance.hit);
    }
#else
    if (at.isHit)
    {
        gl_FragDepth = osgSDF_depthOf(at);
        osgSDF_output = osgSDF_colorOf(at, osgSDF_appearanceOf(at), at.hasGrazed);
    }
#endif
    // A discard must come last: after one, Mesa 22's llvmpipe marches through the walls of a pruned tree.
    if (!at.isHit)
        discard;
}
