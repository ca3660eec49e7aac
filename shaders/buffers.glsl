// Where a large tree's words and numbers come from. render/Borrowed.h names the same bindings.

#if OSGSDF_STORAGE_BUFFERS
layout(std430, binding = 6) readonly restrict buffer osgSDF_WordBuffer
{
    uvec2 osgSDF_words[];
};
layout(std430, binding = 7) readonly restrict buffer osgSDF_NumberBuffer
{
    vec4 osgSDF_numbers[];
};
#define osgSDF_word(i) osgSDF_words[i]
#define osgSDF_number(i) osgSDF_numbers[i]
#else
uniform usamplerBuffer osgSDF_words;
uniform samplerBuffer osgSDF_numbers;
#define osgSDF_word(i) texelFetch(osgSDF_words, i).xy
#define osgSDF_number(i) texelFetch(osgSDF_numbers, i)
#endif
