// The distance to a mesh, from the samples of render/data/MeshSamples.h. It has no sign, since a mesh need not be
// closed.

#include "passes/scene/caster.glsl"

uniform sampler3D osgSDF_meshSamples;

// MeshSamples::margin.
const float osgSDF_sampleMargin = 4.0;

float osgSDF_meshDistance(vec3 point)
{
    vec3 counts = vec3(textureSize(osgSDF_meshSamples, 0));
    vec3 at = point / osgSDF_mesh_spacing;
    vec3 within = clamp(at, 0.5 - 0.5 * counts, 0.5 * counts - 0.5);
    float there = textureLod(osgSDF_meshSamples, within / counts + 0.5, 0.0).x;
    // Beyond the samples, the nearest point lies at least the margin further on, and at most all of that distance.
    float gap = distance(at, within);
    return sqrt(there * there + gap * (gap + 2.0 * mix(osgSDF_sampleMargin, there, 0.6))) * osgSDF_mesh_spacing;
}
