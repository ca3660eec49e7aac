// Marches each pixel or, on a multisampled target, each sample.

void main()
{
#if OSGSDF_PER_SAMPLE
    osgSDF_drawAt(floor(gl_FragCoord.xy) + gl_SamplePosition);
#else
    osgSDF_drawAt(floor(gl_FragCoord.xy) + 0.5);
#endif
}
