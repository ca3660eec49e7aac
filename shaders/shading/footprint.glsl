// The parallelogram of the surface that a pixel covers: its centre, two sides and the normal.
struct osgSDF_Footprint
{
    vec3 point;
    vec3 across;
    vec3 along;
    vec3 normal;
};

osgSDF_Footprint osgSDF_footprintOf(osgSDF_Intersection at)
{
    vec3 normal = osgSDF_normalized(at.gradient);
    vec3 across = normalize(cross(normal, at.ray.direction + vec3(1e-4, 2e-4, 3e-4))) * at.footprint.x;
    vec3 along = cross(normal, across) / max(abs(dot(normal, at.ray.direction)), 1e-3);
    // A face often lies exactly between two layers of a pattern, so it is read from just below.
    return osgSDF_Footprint(at.ray.origin - normal * (0.05 * at.bias + 8.0 * at.epsilon), across, along, normal);
}
