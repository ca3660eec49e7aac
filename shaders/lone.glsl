// In place of march.glsl, for a field that is one body of which only a Lipschitz constant is known, as a paste is.
// Lines would then give the steps of plain sphere tracing, at a higher cost.

bool osgSDF_hasGrazed = false;

bool osgSDF_march(osgSDF_Ray ray, vec2 footprint, float side, float end, inout float t)
{
    float perLength = osgSDF_number(1).x;
    osgSDF_Ray inner = osgSDF_enterLeaf(0, false, ray);
    inner = osgSDF_Ray(inner.origin * perLength, inner.direction * perLength);
    osgSDF_Table table = osgSDF_tableOf(0, 0.0);
    float stride = inversesqrt(dot(inner.direction, inner.direction)) / osgSDF_number(1).y;
    vec2 pixels = footprint * perLength;
    int stepWork = 1 + int(osgSDF_number(7).w);

    float outside = t;
    float previous = 1e30;
    bool isHit = false;
    for (osgSDF_work = 0; t < end && osgSDF_work <= osgSDF_workLimit; osgSDF_work += stepWork)
    {
        osgSDF_setNoise(ray, t);
        float value = side * osgSDF_body0_value(inner.origin + t * inner.direction, table);
        float pixel = pixels.x + t * pixels.y;
        osgSDF_hasGrazed = osgSDF_hasGrazed || (value > previous && previous < 0.5 * pixel);
        previous = value;
        if (value < osgSDF_nearEnough * pixel)
        {
            isHit = value > -pixel || t - outside <= 0.5 * pixel / perLength + 4.0 * osgSDF_noise;
            if (isHit)
                break;
            // The constant was too low here.
            t = 0.5 * (outside + t);
            stride *= 0.5;
        }
        else
        {
            outside = t;
            t += value * stride + osgSDF_noise;
        }
    }
    // A ray that runs out of work close to a surface is creeping along it.
    return isHit || (t < end && previous < 8.0 * (pixels.x + t * pixels.y));
}
