// The microfacet terms of the glTF 2.0 specification, appendix B. Alpha is the square of the roughness.

const float osgSDF_pi = 3.14159265;

// The Trowbridge-Reitz, or GGX, distribution. `sine2` is the squared sine between the normal and the half vector,
// which keeps its precision at the peak.
float osgSDF_ggx(float alpha, float sine2)
{
    float root = alpha / (sine2 + (1.0 - sine2) * alpha * alpha);
    return root * root / osgSDF_pi;
}

// Smith's height-correlated masking and shadowing, divided by 4 NdotL NdotV.
float osgSDF_smithVisibility(float alpha, float NdotL, float NdotV)
{
    float alpha2 = alpha * alpha;
    return 0.5 /
           max(NdotL * sqrt(mix(NdotV * NdotV, 1.0, alpha2)) + NdotV * sqrt(mix(NdotL * NdotL, 1.0, alpha2)), 1e-9);
}

// How far Schlick's approximation (1994) has gone from f0 to 1.
float osgSDF_schlickWeight(float cosine)
{
    float rest = clamp(1.0 - cosine, 0.0, 1.0);
    return rest * rest * rest * rest * rest;
}

// Has `normal` as its last column (Duff et al., "Building an Orthonormal Basis, Revisited", 2017).
mat3 osgSDF_basisAround(vec3 normal)
{
    float side = normal.z < 0.0 ? -1.0 : 1.0;
    vec2 bent = normal.xy / (side + normal.z);
    return mat3(1.0 - side * normal.x * bent.x, -side * normal.x * bent.y, -side * normal.x, -normal.x * bent.y,
                side - normal.y * bent.y, -normal.y, normal);
}

// A half vector about Z with the density D(h) cos(h), for a point of the unit square (Walter et al., 2007).
vec3 osgSDF_sampleGgx(float alpha, vec2 point)
{
    float angle = 2.0 * osgSDF_pi * point.y;
    return normalize(vec3(alpha * sqrt(point.x) * vec2(cos(angle), sin(angle)), sqrt(1.0 - point.x)));
}
