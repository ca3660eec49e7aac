// For a sensor whose field is one SphereSector, which tracing takes some 15 steps to pass through. The ray's roots with
// its spheres, cones and planes split it into spans, and a step tests the middle of one. So a spurious root does no
// harm.

struct osgSDF_Stepper
{
    // In the shape's own units.
    osgSDF_Ray ray;
    vec4 ofSpheres;
    vec4 ofCones;
    vec2 ofPlanes;
    // The horizontal, outward normals of the two planes.
    mat2 normals;
};

// Of a t^2 + 2 b t + c. `discriminant` is b^2 - a c, which each caller has in a form that does not cancel.
vec2 osgSDF_roots(float a, float b, float c, float discriminant)
{
    float q = -b - osgSDF_side(b) * sqrt(max(discriminant, 0.0));
    return vec2(q / (a == 0.0 ? 1e-30 : a), c / (q == 0.0 ? 1e-30 : q));
}

vec2 osgSDF_sphereRoots(osgSDF_Ray ray, float radius)
{
    vec3 moment = cross(ray.origin, ray.direction);
    float a = dot(ray.direction, ray.direction);
    return osgSDF_roots(a, dot(ray.origin, ray.direction), dot(ray.origin, ray.origin) - radius * radius,
                        a * radius * radius - dot(moment, moment));
}

// `edge` is the cosine and the sine of its elevation.
vec2 osgSDF_coneRoots(osgSDF_Ray ray, vec2 edge)
{
    vec3 form = vec3(-edge.yy * edge.yy, edge.x * edge.x);
    vec3 moment = cross(ray.origin, ray.direction);
    return osgSDF_roots(dot(ray.direction * form, ray.direction), dot(ray.origin * form, ray.direction),
                        dot(ray.origin * form, ray.origin), -form.x * dot(moment * form.zzx, moment));
}

// osgSDF/src/shapes/SphereSector.cpp describes the table.
osgSDF_Stepper osgSDF_startSteps(inout osgSDF_March march)
{
    vec4 range = osgSDF_number(osgSDF_tableAt(0));
    vec4 edges = osgSDF_number(osgSDF_tableAt(0) + 1);
    vec4 azimuth = osgSDF_number(osgSDF_tableAt(0) + 2);
    osgSDF_Ray ray = osgSDF_intoLeaf(0, false, march.ray);
    ray = osgSDF_Ray(ray.origin * osgSDF_complex_inverseScale(0), ray.direction * osgSDF_complex_inverseScale(0));
    mat2 normals = mat2(osgSDF_turn(azimuth.xy, vec2(-azimuth.w, azimuth.z)), osgSDF_turn(azimuth.xy, -azimuth.wz));
    vec2 approach = ray.direction.xy * normals;
    return osgSDF_Stepper(ray, vec4(osgSDF_sphereRoots(ray, range.x), osgSDF_sphereRoots(ray, range.y)),
                          vec4(osgSDF_coneRoots(ray, edges.xy), osgSDF_coneRoots(ray, edges.zw)),
                          -(ray.origin.xy * normals) / mix(approach, vec2(1e-30), equal(approach, vec2(0.0))), normals);
}

// The least of those that lie beyond t.
float osgSDF_nextOf(vec4 roots, float t)
{
    roots = mix(vec4(1e30), roots, greaterThan(roots, vec4(t)));
    return min(min(roots.x, roots.y), min(roots.z, roots.w));
}

bool osgSDF_step(inout osgSDF_March march, inout osgSDF_Stepper stepper)
{
    vec4 range = osgSDF_number(osgSDF_tableAt(0));
    vec4 edges = osgSDF_number(osgSDF_tableAt(0) + 1);
    // In a span that is shorter than its rounding error, the test would mean nothing.
    float from = march.t + 4.0 * osgSDF_epsilonAt(march.ray, march.t);
    float next = min(min(osgSDF_nextOf(stepper.ofSpheres, from), osgSDF_nextOf(stepper.ofCones, from)),
                     min(osgSDF_nextOf(stepper.ofPlanes.xyxy, from), march.end));
    vec3 p = osgSDF_advanced(stepper.ray, 0.5 * (march.t + next)).origin;
    vec2 profile = vec2(length(p.xy), p.z);
    bvec2 isBehind = lessThan(p.xy * stepper.normals, vec2(0.0));
    bool isInWedge = range.z != 0.0 || (osgSDF_number(osgSDF_tableAt(0) + 2).z < 0.0 ? any(isBehind) : all(isBehind));
    bool isInside = isInWedge && dot(p, p) >= range.x * range.x && dot(p, p) < range.y * range.y &&
                    osgSDF_cross(edges.xy, profile) >= 0.0 && osgSDF_cross(edges.zw, profile) <= 0.0;
    march.isHit = isInside == (march.side > 0.0);
    march.t = march.isHit ? march.t : next;
    ++march.work;
    return !march.isHit && march.t < march.end;
}

void osgSDF_endSteps(inout osgSDF_March march, osgSDF_Stepper stepper) {}
