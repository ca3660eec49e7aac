// As mesh_shadows.frag, for a mesh of many triangles that has samples. Its steps are those of osgSDF_penumbra.

#include "passes/scene/fractions.glsl"
#include "passes/scene/mesh_samples.glsl"

float osgSDF_sampledVisibility(osgSDF_SceneSurface surface, osgSDF_Light light)
{
    float spacing = osgSDF_mesh_spacing;
    osgSDF_Ray ray = osgSDF_meshRay(osgSDF_rayFrom(surface, light.toLight));
    // The samples give every surface some thickness, which a ray must start above.
    ray.origin +=
        normalize(osgSDF_sceneVector(surface.normal)) * max(1.7 * spacing - osgSDF_meshDistance(ray.origin), 0.0);
    float tangent = min(0.8 * dot(surface.normal, light.toLight), osgSDF_scene_penumbraTangent);
    vec2 range = osgSDF_coneSlabs(ray, osgSDF_view_boxMin - spacing, osgSDF_view_boxMax + spacing, tangent);
    float t = max(range.x, spacing);
    float least = 1.0;
    for (int i = 0; i < 128 && t < min(range.y, light.range) && least > 0.02; ++i)
    {
        float value = osgSDF_meshDistance(osgSDF_advanced(ray, t).origin);
        value = min(value, 1.8 * (value - 0.75 * spacing));
        float width = min(t, light.range - t) * tangent;
        least = min(least, value / width);
        t += max(max(value - least * width, 0.4 * value), 0.5 * spacing);
    }
    return smoothstep(0.02, 1.0, least);
}

void main()
{
    osgSDF_SceneSurface surface;
    osgSDF_Light light;
    osgSDF_writeVisibility(osgSDF_mayBeShadowed(surface, light) ? osgSDF_sampledVisibility(surface, light) : 1.0);
}
