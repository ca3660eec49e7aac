// How much a surface mirrors, and what a mirrored ray shows when it meets nothing.

#if OSGSDF_ENVIRONMENT
uniform samplerCube osgSDF_environment;
#endif

vec3 osgSDF_surroundings(vec3 heading)
{
#if OSGSDF_ENVIRONMENT
    return textureLod(osgSDF_environment, osgSDF_cubeFromEye * heading, 0.0).rgb;
#else
    return osgSDF_background;
#endif
}

// Of the last hit. It rises towards a grazing view (Schlick, 1994), unless the surface is duller than water.
float osgSDF_mirroredShare(vec3 heading, vec3 normal)
{
    float share = 0.0;
#if OSGSDF_REFLECTS
    share = osgSDF_gloss.x;
    share += (1.0 - share) * min(50.0 * share, 1.0) * osgSDF_power(1.0 - abs(dot(heading, normal)), 5.0);
#endif
    return share;
}

// Dims the light that a surface scatters. Its highlights and its glow stay.
osgSDF_Hit osgSDF_dimmed(osgSDF_Hit hit, float factor)
{
    hit.ambient.rgb *= factor;
    hit.diffuse.rgb *= factor;
    return hit;
}
