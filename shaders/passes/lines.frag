// What a PolygonMode of lines or points draws. A field has no triangles, so the lines are its outlines, its creases,
// and its sections by the planes of a grid. They are found among the G-buffer's hits, so the far side has none.

#include "passes/hits.glsl"
#include "passes/output.glsl"
#include "shading/depth.glsl"
#include "shading/surface_color.glsl"

// The grid's spacing, in unit space.
const float osgSDF_spacing = 0.125;

float osgSDF_distanceOf(osgSDF_StoredHit hit)
{
    return osgSDF_isHit(hit) ? uintBitsToFloat(hit.first.x) : osgSDF_never;
}

// The nearest hit within the radius that lies on an outline, with this pixel beyond it.
osgSDF_StoredHit osgSDF_outlineNear(osgSDF_StoredHit own, float radius, float pixel)
{
    osgSDF_StoredHit nearest = osgSDF_StoredHit(own.pixel, osgSDF_noRay, uvec4(0u), uvec4(0u));
    float t = osgSDF_distanceOf(own);
    // Rings of up to 16 samples, a pixel apart for as long as four rings will do.
    float rings = min(ceil(radius), 4.0);
    for (float ring = 1.0; ring <= rings; ++ring)
    {
        float count = min(4.0 * ring * ring, 16.0);
        for (float i = 0.0; i < count; ++i)
        {
            float angle = 6.2831853 * i / count;
            ivec2 offset = ivec2(round(vec2(cos(angle), sin(angle)) * (radius * ring / rings)));
            osgSDF_StoredHit other = osgSDF_fetchHit(own.pixel + offset);
            float theirs = osgSDF_distanceOf(other);
            // On a slope, the depth goes on changing on the other side.
            if (t - theirs > (8.0 + 4.0 * radius) * pixel && theirs < osgSDF_distanceOf(nearest) &&
                (t == osgSDF_never ||
                 t - theirs > 4.0 * abs(osgSDF_distanceOf(osgSDF_fetchHit(own.pixel - offset)) - t)))
                nearest = other;
        }
    }
    return nearest;
}

// How many lines pass through a hit.
float osgSDF_linesAt(osgSDF_StoredHit own, float radius)
{
    osgSDF_Intersection at = osgSDF_unpackHit(own);
    osgSDF_Footprint footprint = osgSDF_footprintOf(at);
    vec3 widths = sqrt(footprint.across * footprint.across + footprint.along * footprint.along);
    vec3 gaps = abs(fract(at.ray.origin / osgSDF_spacing + 0.5) - 0.5) * osgSDF_spacing;
    // A face that lies in one of the planes has no section by it. Lines that crowd together are left out.
    vec3 isOn = vec3(lessThan(gaps, radius * widths)) * vec3(lessThan(abs(footprint.normal), vec3(0.995))) *
                vec3(lessThan(widths * radius, vec3(0.25 * osgSDF_spacing)));
    float isCrease = 0.0;
    for (int i = 0; i < 2; ++i)
    {
        osgSDF_StoredHit other = osgSDF_fetchHit(own.pixel + ivec2(i, 1 - i) * int(2.0 * radius));
        if (osgSDF_isHit(other) && dot(osgSDF_unpackDirection(other.first.y, 14u), footprint.normal) < 0.8)
            isCrease = 1.0;
    }
    return dot(isOn, vec3(1.0)) + isCrease;
}

void main()
{
    float radius = 0.5 * max(osgSDF_host_lineWidth, 1.0);
    osgSDF_StoredHit hit = osgSDF_fetchHit(osgSDF_pixel());
    int mode = osgSDF_host_lineMode;
    if (mode == 1 || !osgSDF_isHit(hit) || osgSDF_linesAt(hit, radius) < float(mode - 1))
    {
        float pixel = osgSDF_pixelAt(osgSDF_pathOf(hit), (osgSDF_isHit(hit) ? osgSDF_distanceOf(hit) : 0.0));
        hit = osgSDF_outlineNear(hit, mode == 3 ? 0.0 : max(radius, 1.0), pixel);
    }
    if (!osgSDF_isHit(hit))
        discard;
    osgSDF_Intersection at = osgSDF_unpackHit(hit);
    osgSDF_Appearance appearance = osgSDF_appearanceOf(at);
    osgSDF_Shaded shaded = osgSDF_shadedSurface(appearance, at.isInnerWall, osgSDF_viewArrival(at, appearance.hit),
                                                false, osgSDF_noFractions, 1.0);
    gl_FragDepth = osgSDF_depthOf(at);
    osgSDF_output = vec4(osgSDF_seenColor(at, appearance.hit, shaded, osgSDF_transparent), appearance.hit.diffuse.a);
}
