// Directions and colours in few bits.

// The octahedral mapping (Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014),
// with `bits` for each of two numbers. A component of 0 stays 0.
uint osgSDF_packDirection(vec3 v, uint bits)
{
    float most = float((1u << bits - 1u) - 1u);
    v *= most / max(abs(v.x) + abs(v.y) + abs(v.z), 1e-33);
    vec2 p = round(abs(v.xy));
    p.y = v.z == 0.0 ? most - p.x : p.y;
    p = (v.z < 0.0 ? most - p.yx : p) * mix(vec2(1.0), vec2(-1.0), lessThan(v.xy, vec2(0.0)));
    // What a NaN converts to is undefined, and must not reach the bits above ours.
    uvec2 words = uvec2(p + most) & (1u << bits) - 1u;
    return words.x | words.y << bits;
}

vec3 osgSDF_unpackDirection(uint word, uint bits)
{
    float most = float((1u << bits - 1u) - 1u);
    vec2 p = vec2(uvec2(word, word >> bits) & (1u << bits) - 1u) - most;
    float z = most - abs(p.x) - abs(p.y);
    return normalize(vec3(p + min(z, 0.0) * sign(p), z));
}

// The upper bits of a float that is not negative: its exponent, and 8 bits of its fraction.
uint osgSDF_packShort(float value)
{
    return floatBitsToUint(value) + 0x4000u >> 15u & 0xffffu;
}

float osgSDF_unpackShort(uint word)
{
    return uintBitsToFloat((word & 0xffffu) << 15u);
}
