// The image that a formula reads. any_image.glsl and model/TableFormula.h define these otherwise.

#if OSGSDF_PACKS_IMAGES
// The first texels say in which row each image starts, and how wide it is.
uniform sampler2DArray osgSDF_packedImages;

#define osgSDF_Image int
#define osgSDF_image(i) i

vec4 osgSDF_texel(int image, ivec2 at)
{
    ivec2 place = ivec2(texelFetch(osgSDF_packedImages, ivec3(image, 0, 0), 0).xy);
    return texelFetch(osgSDF_packedImages, osgSDF_inLayers(1024 * place.x + at.y * place.y + at.x), 0);
}
#else
#define osgSDF_Image sampler2D
#define osgSDF_image(i) osgSDF_images[i]
#define osgSDF_texel(image, at) texelFetch(image, at, 0)
#endif
