// Decodes the instructions of a pruning grid, for interpreter.glsl and general.glsl.

#include "field/grid.glsl"

// Each cell has other leaves, so there is nothing to transform ahead of the march.
#define osgSDF_LeafRays int
#define osgSDF_transformRay(ray, leafRays) leafRays = 0

// The fields of the instruction `word`.
#define OSGSDF_HAS(bit) ((word.x & (bit)) != 0u)
#define OSGSDF_LEAF (int(word.x >> OSGSDF_SLOT_SHIFT) * OSGSDF_LEAF_TEXELS)
#define OSGSDF_KIND int(word.y & OSGSDF_PRIMITIVE_MASK)
#define OSGSDF_BLEND uintBitsToFloat(word.y & ~(OSGSDF_PRIMITIVE_MASK | OSGSDF_IS_CHAMFER))
#define OSGSDF_POLARITY (OSGSDF_ANY_NEGATED && OSGSDF_HAS(OSGSDF_IS_NEGATED) ? -1.0 : 1.0)
#define OSGSDF_SENSE (OSGSDF_ANY_INTERSECTS && OSGSDF_HAS(OSGSDF_INTERSECTS) ? -1.0 : 1.0)
#define OSGSDF_CHAMFERS (OSGSDF_ANY_CHAMFER && word.y >= OSGSDF_IS_CHAMFER)
#define OSGSDF_IS_COMPLEX (OSGSDF_ANY_COMPLEX && OSGSDF_KIND == int(OSGSDF_PRIMITIVE_MASK))
#define OSGSDF_FIRST_FRAME (osgSDF_leaf_frames(OSGSDF_LEAF) * OSGSDF_LEAF_TEXELS)

int osgSDF_blendKind(uvec2 word)
{
    return OSGSDF_ANY_EXPONENTIAL && OSGSDF_HAS(OSGSDF_IS_EXPONENTIAL) ? OSGSDF_EXPONENTIAL
           : OSGSDF_CHAMFERS                                           ? OSGSDF_CHAMFER
                                                                       : OSGSDF_QUADRATIC;
}

osgSDF_Surface osgSDF_combineSurfaces(uvec2 word, osgSDF_Surface left, osgSDF_Surface right)
{
    // Only a cut treats its operands differently.
    bool cuts = OSGSDF_ANY_NEGATED && OSGSDF_HAS(OSGSDF_CUTS);
    if (cuts && OSGSDF_HAS(OSGSDF_IS_SWAPPED))
    {
        osgSDF_Surface later = left;
        left = right;
        right = later;
    }
    return osgSDF_combineSurfaces(left, right, OSGSDF_SENSE, OSGSDF_BLEND, osgSDF_blendKind(word), cuts);
}

int osgSDF_nextFrame(int frame)
{
    return osgSDF_frame_isLast(frame) == 0.0 ? frame + OSGSDF_FRAME_TEXELS : -1;
}
