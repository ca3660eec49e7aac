// Marches view rays, or the reflections of earlier hits, into the G-buffer.

#include "march/opaque.glsl"
#include "passes/hits.glsl"
#include "shading/appearance.glsl"
#include "shading/depth.glsl"

layout(location = 0) out uvec4 osgSDF_texels[3];

#if OSGSDF_MAYBE_HAS_MATERIALS
bool osgSDF_isMirror(float material)
{
    return osgSDF_material_reflectivity(material) > 0.0 ||
           (osgSDF_material_physical(material) > 0.0 &&
            osgSDF_material_roughness(material) < osgSDF_effects_maxMirrorRoughness);
}

bool osgSDF_isMirror(osgSDF_StoredHit hit)
{
    vec3 materials = osgSDF_materialsOf(hit);
    return (hit.kind & (osgSDF_hitWall | osgSDF_innerWallBit)) == osgSDF_hitWall &&
           (osgSDF_isMirror(materials.x) || (materials.z > 0.0 && osgSDF_isMirror(materials.y)));
}

// A texel takes the first of its pixels that reflects, so each of those is sure to find a ray in its own texel.
bool osgSDF_reflectHit(ivec2 pixel, out osgSDF_StoredRay ray)
{
    int pixels = osgSDF_pass_stride == osgSDF_pass_hitStride ? 1 : 4;
    osgSDF_StoredHit hit;
    bool isMirror = false;
    for (int i = 0; i < pixels && !isMirror; ++i)
    {
        hit = osgSDF_fetchHit(pixel + ivec2(i & 1, i >> 1));
        isMirror = osgSDF_isMirror(hit);
    }
    ray = osgSDF_StoredRay(vec3(0.0), 0u, 0.0);
    if (isMirror)
    {
        osgSDF_Intersection at = osgSDF_unpackHit(hit);
        vec3 direction = osgSDF_view_eyeNormalFromScene * reflect(osgSDF_headingOf(at), osgSDF_eyeNormalOf(at));
        ray = osgSDF_StoredRay(osgSDF_originAbove(at), osgSDF_packDirection(direction, 16u), at.footprint.x);
    }
    return isMirror;
}
#endif

void main()
{
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_windowPositionOf(osgSDF_pixel()), entry);
    osgSDF_StoredRay ray = osgSDF_StoredRay(vec3(0.0), 0u, 0.0);
    bool isReflected = OSGSDF_HAS_MATERIALS == 1 && osgSDF_pass_hitStride != 0;
    bool hasRay = true;
#if OSGSDF_MAYBE_HAS_MATERIALS
    if (isReflected)
    {
        hasRay = osgSDF_reflectHit(osgSDF_pixel(), ray);
        path = osgSDF_withinBox(osgSDF_pathOf(ray, path));
        path.end = hasRay ? path.end : path.start;
        entry = path.start;
    }
#endif
    osgSDF_Intersection at = osgSDF_firstOpaque(path, entry, -osgSDF_never);
    uvec4 texels[3];
    osgSDF_packHit(at, ray, texels);
    osgSDF_texels[0] = hasRay ? texels[0] : uvec4(0u);
    osgSDF_texels[1] = texels[1];
    osgSDF_texels[2] = texels[2];
#if OSGSDF_MAYBE_IS_INSTANCED
    // A depth buffer keeps the nearest instance. As in fragment.glsl, the discard must come last.
    gl_FragDepth = osgSDF_depthOf(at);
    if (OSGSDF_IS_INSTANCED == 1 && !(isReflected ? hasRay : at.isHit))
        discard;
#endif
}
