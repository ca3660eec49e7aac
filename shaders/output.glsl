// The shading step, unless the host has replaced it.

#if OSGSDF_FIXED_FUNCTION
#define osgSDF_output gl_FragColor
#else
out vec4 osgSDF_output;
#endif

void osgSDF_shade(osgSDF_Hit hit)
{
    osgSDF_output = osgSDF_litColor(hit);
}
