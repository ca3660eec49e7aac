// What the shading step is given. docs/rendering.md promises these names to hosts.

struct osgSDF_Hit
{
    // In eye space. The normal has length 1, and points out of the solid unless lighting is two-sided.
    vec3 position;
    vec3 normal;
    vec4 ambient;
    vec4 diffuse;
    vec4 specular;
    vec4 emission;
    float shininess;
};

void osgSDF_shade(osgSDF_Hit hit);
