// One kind of body, as a leaf. render/BodyWriter.cpp fills in the words that start with a dollar sign, and puts one of
// solid.glsl, warped.glsl, displaced.glsl and morphed.glsl before this. The body is skipped outside its box.

vec4 $self_span(int leaf, float polarity, osgSDF_Ray ray, inout osgSDF_Probe probe)
{
    float outerSide = probe.side;
    probe.side *= polarity;
    vec4 span = vec4(vec2(probe.side * osgSDF_far), 0.0, 0.0);
    float entry = osgSDF_bodyEntry(leaf, ray, 2.0 * probe.nearMiss + probe.drift + 4.0 * osgSDF_noise);
    if (entry > probe.nearMiss)
    {
        probe.limit = min(probe.limit, entry);
    }
    else
    {
        span = $self_innerSpan(leaf, ray, probe);
        osgSDF_work += int(osgSDF_number(leaf + 7).w);
        if (osgSDF_offsetOf(leaf) != 0.0)
            span = vec4(span.xy - probe.side * osgSDF_offsetOf(leaf), 0.0, 0.0);
    }
    probe.side = outerSide;
    return span;
}

osgSDF_Surface $self_surface(int leaf, float polarity, vec3 point)
{
    mat3 rows = osgSDF_rows(leaf + 2);
    vec3 local = (point - osgSDF_number(leaf).xyz) * rows;
    osgSDF_Surface surface = osgSDF_ownSurface(leaf, vec4(0.0, 0.0, 0.0, osgSDF_far));
    if (osgSDF_isNearBody(leaf, local))
        surface = $self_innerSurface(leaf, local, surface);
    surface.field = vec4(rows * surface.field.xyz, surface.field.w - osgSDF_offsetOf(leaf)) * polarity;
    return surface;
}
