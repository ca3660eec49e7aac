// The bulb that z -> z^power + p leaves bounded, where a power of a point raises its radius to that power and
// multiplies its two angles by it. fractal.osgt draws it.

uniform float power = 8.0;

const int iterations = 5;
const float escapeRadius = 2.0;

// How near the last orbit came to the origin, and to the Z axis.
vec2 nearest;

float map(vec3 p)
{
    // Shifting the polar angle makes the buds travel from pole to pole.
    float drift = 0.3 * iTime;

    vec3 z = p;
    float radius = max(length(z), 1e-6);
    float derivative = 1.0;
    nearest = vec2(radius, length(z.xy));
    for (int i = 0; i < iterations; ++i)
    {
        if (radius > escapeRadius)
            break;
        float polar = power * acos(clamp(z.z / radius, -1.0, 1.0)) + drift;
        float around = power * atan(z.y, z.x + 1e-20);
        float growth = pow(radius, power - 1.0);
        derivative = power * growth * derivative + 1.0;
        z = growth * radius * vec3(sin(polar) * cos(around), sin(polar) * sin(around), cos(polar)) + p;
        radius = max(length(z), 1e-6);
        nearest = min(nearest, vec2(radius, length(z.xy)));
    }
    // The orbit's potential over its gradient. That overshoots far away, where the ball around the bulb is better.
    float estimate = 0.5 * radius * log(radius) / derivative;
    return length(p) > 1.5 ? length(p) - 1.2 : estimate - 0.001;
}

// Paint runs after map, so `nearest` is that of this point. Dark crevices stand in for shadows.
vec3 orbitColor(vec3 p)
{
    vec3 bud = mix(vec3(0.95, 0.25, 0.12), vec3(1.0, 0.85, 0.4), smoothstep(0.15, 0.8, nearest.y));
    return mix(vec3(0.03, 0.12, 0.25), bud, smoothstep(0.62, 0.98, nearest.x));
}
