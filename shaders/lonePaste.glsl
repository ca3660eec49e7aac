// In place of march.glsl, for a field that is one paste. Only a Lipschitz constant is known of it, so lines would give
// the steps of plain sphere tracing, at a higher cost.
//
// Each step is as long as the last two values predict to be safe, and is taken back unless the empty balls at its two
// ends meet (after Ban and Valasek, "Automatic Step Size Relaxation in Sphere Tracing", 2023).

bool osgSDF_hasGrazed = false;

bool osgSDF_march(osgSDF_Ray ray, vec2 footprint, float side, float end, inout float t)
{
    float perLength = osgSDF_number(1).x;
    osgSDF_Ray inner = osgSDF_enterLeaf(0, false, ray);
    inner = osgSDF_Ray(inner.origin * perLength, inner.direction * perLength);
    osgSDF_Table table = osgSDF_tableOf(0, 0.0);
    // Values are turned into lengths along the ray.
    float toRadius = inversesqrt(dot(inner.direction, inner.direction)) / osgSDF_number(1).y;
    osgSDF_setNoise(ray, t);
    vec2 tolerance = footprint * (osgSDF_nearEnough * perLength * toRadius) + vec2(osgSDF_noise, 0.0);
    toRadius *= side;
    int stepWork = 1 + int(osgSDF_number(7).w);

    float start = t;
    float radius = 0.0;
    float step = 0.0;
    float found = 0.0;
    float near = 0.0;
    for (osgSDF_work = 0; osgSDF_work <= osgSDF_workLimit; osgSDF_work += stepWork)
    {
        found = toRadius * osgSDF_body0_value(inner.origin + t * inner.direction, table);
        near = tolerance.x + t * tolerance.y;
        bool isSafe = step <= radius + found + near || step <= near;
        if (isSafe && (found < near || t + found > end))
            break;
        osgSDF_hasGrazed = osgSDF_hasGrazed || (found > radius && radius > 0.0 && radius < 2.0 * near);
        // If even a plain step fails, the constant is too low here.
        float next =
            isSafe ? found * clamp(1.8 * step / max(step + radius - found, 1e-30), 1.0, 3.6) : min(radius, 0.5 * step);
        t += isSafe ? next : next - step;
        radius = isSafe ? found : radius;
        step = next;
    }
    // The secant takes the hit the rest of the way, so that the normal is that of the surface.
    t += t > start && found < radius ? clamp(found * step / (radius - found), -8.0 * near, 8.0 * near) : 0.0;
    // A ray that runs out of work close to a surface is creeping along it.
    return t < end && found < (osgSDF_work > osgSDF_workLimit ? 32.0 : 1.0) * near;
}
