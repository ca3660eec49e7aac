// Hands an instance on to the fragment shader.

#include "march/instance.glsl"

uniform osgSDF_Buffer osgSDF_order;

#if OSGSDF_MAYBE_IS_INSTANCED
uniform osgSDF_Buffer osgSDF_instances;
#define osgSDF_instanceTexel(index, i) osgSDF_fetch(osgSDF_instances, OSGSDF_INSTANCE_TEXELS*(index) + (i))
// Where scene space begins, as the sum of two floats.
uniform vec3 osgSDF_sceneOrigin[2];
flat out osgSDF_Instance osgSDF_instance;
#else
const osgSDF_Instance osgSDF_instance = osgSDF_noInstance;
#endif

// Sets osgSDF_instance. Returns its axes in scene space, divided by its size.
mat3 osgSDF_placeInstance(int index)
{
    mat3 axes = mat3(1.0);
#if OSGSDF_MAYBE_IS_INSTANCED
    osgSDF_instance = osgSDF_noInstance;
    if (OSGSDF_IS_INSTANCED == 1)
    {
        // The high parts cancel exactly near the eye. The max does nothing, but keeps a compiler from regrouping the
        // sum.
        vec3 center = max(osgSDF_instance_centerHigh(index) - osgSDF_sceneOrigin[0], -1e38) +
                      (osgSDF_instance_centerLow(index) - osgSDF_sceneOrigin[1]);
        axes = osgSDF_instance_axes(index);
        mat3 rows = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
        rows /= dot(axes[0], rows[0]);
        osgSDF_instance =
            osgSDF_Instance(rows, center, osgSDF_instance_size(index), osgSDF_instance_color(index), index);
    }
#endif
    return axes;
}

int osgSDF_instanceToDraw()
{
    int index = osgSDF_pass_firstInstance + gl_InstanceID;
    if (OSGSDF_FOOTPRINT != 0 && OSGSDF_IS_INSTANCED == 1 && osgSDF_pass_hasOrder != 0)
        index = int(osgSDF_fetch(osgSDF_order, index / 4)[index % 4]);
    return index;
}
