// Traces the scene's reflected rays against one mesh. Before the first bounce it traces view rays, so that a mesh which
// reflects gets its smooth normals. Its own shaders are not known, so it is lit as GL's fixed function would.

#include "passes/scene/shaded_hit.glsl"
#include "passes/scene/triangles.glsl"

// Faces the ray.
vec3 osgSDF_normalAt(osgSDF_TriangleHit hit, vec3 direction)
{
    mat3 corners = osgSDF_cornersOf(hit.triangle, vec3(0.0));
    vec3 face = osgSDF_normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
    face *= dot(face, direction) > 0.0 ? -1.0 : 1.0;
    vec3 normal = vec3(0.0);
    for (int corner = 0; corner < 3; ++corner)
        normal +=
            hit.weights[corner] * osgSDF_unpackDirection(uint(osgSDF_vertexTexel(hit.triangle, corner, 0).w), 12u);
    normal /= osgSDF_mesh_stretch;
    return osgSDF_normalized((normal * (dot(normal, face) < 0.0 ? -1.0 : 1.0)) * osgSDF_view_eyeNormalFromScene);
}

// The mipmap at which a texel is about as large as the footprint.
float osgSDF_levelAt(int triangle, float footprint)
{
    mat3 corners = osgSDF_cornersOf(triangle, vec3(0.0));
    vec2 size = vec2(textureSize(osgSDF_meshTexture, 0));
    vec2 first = osgSDF_vertexTexel(triangle, 0, 1).xy;
    float texels = abs(determinant(mat2((osgSDF_vertexTexel(triangle, 1, 1).xy - first) * size,
                                        (osgSDF_vertexTexel(triangle, 2, 1).xy - first) * size)));
    return log2(max(footprint * sqrt(texels / length(cross(corners[1] - corners[0], corners[2] - corners[0]))), 1.0));
}

void main()
{
    osgSDF_SceneSurface mirror;
    osgSDF_TriangleHit found = osgSDF_TriangleHit(-1, 0.0, vec3(0.0));
    float entry;
    osgSDF_Path path = osgSDF_viewPath(osgSDF_texelInWindow(), entry);
    bool hasRay = osgSDF_pass_bounce == 0 || osgSDF_findMirror(mirror);
    if (hasRay && osgSDF_pass_bounce > 0)
    {
        path.scene = osgSDF_meshRay(osgSDF_rayFrom(mirror, mirror.heading));
        path.start = 0.0;
        path.end = osgSDF_never;
        osgSDF_clipByHost(path);
    }
    if (hasRay)
        found = osgSDF_firstTriangle(path.scene, path.start, path.end);
    if (found.triangle < 0)
        discard;

    vec3 point = osgSDF_advanced(path.scene, found.t).origin;
    osgSDF_Hit hit = osgSDF_Hit(osgSDF_eyePoint(point), osgSDF_normalAt(found, path.scene.direction),
                                osgSDF_host_frontAmbient, osgSDF_host_frontDiffuse, osgSDF_host_frontSpecular,
                                osgSDF_host_frontEmission, osgSDF_host_frontShininess, 0.0, 0.0, 1.0, 0.0, 1.5);
    osgSDF_SceneSurface surface = osgSDF_surfaceOf(hit, osgSDF_isMesh, 1.0);
    if (osgSDF_pass_bounce == 0)
    {
        surface.footprint = osgSDF_scene_footprint * dot(osgSDF_view_clipW, vec4(point, 1.0));
        surface.weight = osgSDF_mesh_reflectivity;
        osgSDF_writeSeen(surface, osgSDF_normalized(osgSDF_eyeVector(path.scene.direction)), osgSDF_mesh_roughness);
    }
    else
    {
        float footprint = (mirror.footprint + found.t * osgSDF_scene_footprintGrowth) * osgSDF_scene_stride;
        mat2x4 colors = osgSDF_colorsAt(found.triangle, found.weights,
                                        osgSDF_mesh_hasTexture != 0 ? osgSDF_levelAt(found.triangle, footprint) : 0.0);
        hit.ambient = mix(hit.ambient, colors[0], osgSDF_mesh_colorWeight);
        hit.diffuse = mix(hit.diffuse, colors[0], osgSDF_mesh_colorWeight);
        osgSDF_writeReflected(mirror, surface, osgSDF_Appearance(hit, osgSDF_mesh_reflectivity, 0.0), colors[1].rgb);
        if (osgSDF_mesh_isBlended != 0 && hit.diffuse.a * colors[1].a < 0.5)
            discard;
    }
}
