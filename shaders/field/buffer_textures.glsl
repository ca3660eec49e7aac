// OpenGL 3.3 promises only 65,536 texels in a buffer texture, but 256 layers of 1,024 x 1,024 in an array texture.

ivec3 osgSDF_inLayers(int index)
{
    return ivec3(index & 1023, index >> 10 & 1023, index >> 20);
}

#if OSGSDF_HAS_SMALL_BUFFERS
#define osgSDF_Buffer sampler2DArray
#define osgSDF_UintBuffer usampler2DArray
#define osgSDF_fetch(texels, index) texelFetch(texels, osgSDF_inLayers(index), 0)
#else
#define osgSDF_Buffer samplerBuffer
#define osgSDF_UintBuffer usamplerBuffer
#define osgSDF_fetch(texels, index) texelFetch(texels, index)
#endif
