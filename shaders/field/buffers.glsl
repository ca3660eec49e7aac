// Where a tape's data comes from. Its numbers are the records of tape/Records.h, and a grid's words are in
// accel/PruningGrid.h.

#if !OSGSDF_HAS_GRID
uniform vec4 osgSDF_numbers[OSGSDF_NUMBER_COUNT];
#define osgSDF_number(i) osgSDF_numbers[i]
#elif OSGSDF_HAS_STORAGE_BUFFERS
layout(std430, binding = OSGSDF_WORDS_BINDING) readonly restrict buffer osgSDF_WordBuffer
{
    uvec2 osgSDF_words[];
};
layout(std430, binding = OSGSDF_NUMBERS_BINDING) readonly restrict buffer osgSDF_NumberBuffer
{
    vec4 osgSDF_numbers[];
};
#define osgSDF_word(i) osgSDF_words[i]
#define osgSDF_number(i) osgSDF_numbers[i]
#else
uniform osgSDF_UintBuffer osgSDF_words;
uniform osgSDF_Buffer osgSDF_numbers;
#define osgSDF_word(i) osgSDF_fetch(osgSDF_words, i).xy
#define osgSDF_number(i) osgSDF_fetch(osgSDF_numbers, i)
#endif

#define osgSDF_leafTexel(leaf, i) osgSDF_number((leaf) + (i))
#define osgSDF_instructionTexel(instruction, i) osgSDF_number((instruction) + (i))
#define osgSDF_frameTexel(frame, i) osgSDF_number((frame) + (i))
#define osgSDF_complexTexel(leaf, i) osgSDF_number((leaf) + OSGSDF_LEAF_TEXELS + (i))
