// The table of a node's render objects, and then of its materials. field/RenderObjects.cpp writes it.

#if OSGSDF_MAYBE_HAS_MATERIALS
uniform osgSDF_Buffer osgSDF_objects;

#define osgSDF_objectTexel(object, i) osgSDF_fetch(osgSDF_objects, OSGSDF_OBJECT_TEXELS*(object) + (i))

vec4 osgSDF_materialTexel(float material, int i)
{
    return osgSDF_objectTexel(osgSDF_effects_objectCount, OSGSDF_MATERIAL_TEXELS * int(max(material, 0.0)) + i);
}

// The part of a path that lies in an object's box.
vec2 osgSDF_objectRange(osgSDF_Path path, int object)
{
    vec2 range = vec2(path.start, path.end);
    if (OSGSDF_HAS_MATERIALS == 1)
        range = osgSDF_boxRange(path.unit, osgSDF_object_boxMin(object), osgSDF_object_boxMax(object));
    return vec2(max(range.x, path.start), min(range.y, path.end));
}

float osgSDF_opacityOf(vec3 materials)
{
    vec2 own = vec2(-1.0);
    if (OSGSDF_HAS_MATERIALS == 1)
        own = vec2(osgSDF_material_opacity(materials.x), osgSDF_material_opacity(materials.y));
    own = mix(own, vec2(osgSDF_instanceOpacity), lessThan(own, vec2(0.0)));
    return mix(own.x, own.y, materials.z);
}

float osgSDF_transmissionOf(vec3 materials)
{
    return OSGSDF_HAS_MATERIALS == 0
               ? 0.0
               : mix(osgSDF_material_transmission(materials.x), osgSDF_material_transmission(materials.y), materials.z);
}
#else
#define osgSDF_transmissionOf(materials) 0.0
#define osgSDF_objectRange(path, object) vec2(path.start, path.end)
#define osgSDF_opacityOf(materials) osgSDF_instanceOpacity
#endif

// Whether a wall is drawn with the opaque ones, and not with the layers.
bool osgSDF_isOpaque(vec3 materials)
{
    return osgSDF_opacityOf(materials) > 0.999 && osgSDF_transmissionOf(materials) < 0.001;
}
