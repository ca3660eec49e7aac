// The colour of an opaque hit, in a node with no effects.

vec4 osgSDF_litColor(osgSDF_Hit hit)
{
    vec3 color = osgSDF_surfaceColor(hit, osgSDF_toViewer(hit.position), false);
    return vec4(osgSDF_fogged(color, osgSDF_fogRange(hit.position)), hit.diffuse.a);
}
