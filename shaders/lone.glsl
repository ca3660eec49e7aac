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
    float slope = -1.0;
    bool isHit = false;
    for (osgSDF_work = 0; !isHit && t + radius < end && osgSDF_work <= osgSDF_workLimit; osgSDF_work += stepWork)
    {
        float next = t + step;
        float found = toRadius * osgSDF_body0_value(inner.origin + next * inner.direction, table);
        float near = tolerance.x + next * tolerance.y;
        if (step <= radius + found + near || step <= near)
        {
            osgSDF_hasGrazed = osgSDF_hasGrazed || (found > radius && radius > 0.0 && radius < 2.0 * near);
            slope = clamp((found - radius) / (step + 1e-30), -1.0, step > 0.0 ? 0.5 : -1.0);
            t = next;
            radius = found;
            step = radius * max(1.8 / (1.0 - slope), 1.0);
            isHit = found < near;
        }
        else
        {
            // If a plain step fails, the constant is too low here.
            radius *= step > radius ? 1.0 : 0.5;
            step = radius;
        }
    }
    // The secant takes the hit the rest of the way, so that the normal is that of the surface.
    float near = tolerance.x + t * tolerance.y;
    t += isHit && t > start && slope < 0.0 ? clamp(-radius / slope, -8.0 * near, 8.0 * near) : 0.0;
    // A ray that runs out of work close to a surface is creeping along it.
    return isHit ? t < end : osgSDF_work > osgSDF_workLimit && radius < 32.0 * near;
}
