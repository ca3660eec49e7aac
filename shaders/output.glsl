// Where a colour goes, unless the host has its own shading step.

#if OSGSDF_FIXED_FUNCTION
#define osgSDF_output gl_FragColor
#else
out vec4 osgSDF_output;
#endif
