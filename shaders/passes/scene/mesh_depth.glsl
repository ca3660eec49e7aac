// Tells the pixels of a LitScene's meshes from those of what was drawn before it, by two copies of the depth buffer.

#include "passes/scene_depth.glsl"

#if OSGSDF_HAS_MULTISAMPLED_DEPTH
uniform sampler2DMS osgSDF_earlierDepth;
#else
uniform sampler2D osgSDF_earlierDepth;
#endif

bool osgSDF_isOfScene(ivec2 pixel, int index, float depth)
{
    ivec2 inWindow = ivec2(osgSDF_pass_origin) + pixel;
    return depth != (osgSDF_scene_hasEarlierDepth != 0 ? texelFetch(osgSDF_earlierDepth, inWindow, index).x
                                                       : osgSDF_scene_clearDepth);
}
