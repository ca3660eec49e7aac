// The colour of an opaque hit, in a node with effects.

// Of the last hit, seen from `toEye`, with a share of its light kept for what it mirrors.
vec3 osgSDF_ownColor(osgSDF_Hit hit, vec3 toEye, float mirrored)
{
    float factor = 1.0 - mirrored;
#if OSGSDF_OCCLUSION
    factor *= osgSDF_openness(osgSDF_shaded);
#endif
#if OSGSDF_SHADOWS
    osgSDF_castShadows(osgSDF_shaded, hit);
#endif
    return osgSDF_surfaceColor(osgSDF_dimmed(hit, factor), toEye, true);
}

vec4 osgSDF_litColor(osgSDF_Hit hit)
{
    float alpha = hit.diffuse.a;
    vec3 toEye = osgSDF_toViewer(hit.position);
    float range = osgSDF_fogRange(hit.position);
    vec3 heading =
        osgSDF_normalized(vec4(osgSDF_shaded.position * osgSDF_eye.w - osgSDF_eye.xyz, 0.0) * osgSDF_eyeFromScene);
    vec3 color = vec3(0.0);
    float weight = 1.0;
#if OSGSDF_BOUNCES
    for (int bounce = 0; weight > 0.0; ++bounce)
#endif
    {
        float mirrored = osgSDF_shaded.isInnerWall ? 0.0 : osgSDF_mirroredShare(heading, hit.normal);
        color += weight * osgSDF_fogged(osgSDF_ownColor(hit, toEye, mirrored), range);
        weight *= mirrored * osgSDF_clearness(range);
        heading = reflect(heading, hit.normal);
        bool isHit = false;
#if OSGSDF_BOUNCES
        if (bounce < osgSDF_bounces && weight > 0.004)
        {
            osgSDF_Path path = osgSDF_pathFrom(osgSDF_shaded, heading);
            float t;
            isHit = osgSDF_meetsOpaque(path, t);
            osgSDF_Trace next = osgSDF_shaded;
            int solid = osgSDF_solid;
            if (isHit)
                next = osgSDF_traceAt(path, path.end = t, false, vec3(0.0));
#if OSGSDF_LAYERS
            vec4 layers = osgSDF_layers(path, path.end - osgSDF_pixelAt(path, path.end), osgSDF_fromMirror);
            color += weight * layers.rgb;
            weight *= layers.a;
#endif
            osgSDF_solid = solid;
            hit = osgSDF_hitOf(next);
            range = t * length(osgSDF_eyeTravel(path));
            toEye = -heading;
        }
#endif
        if (OSGSDF_REFLECTS == 1 && !isHit)
        {
            color += weight * osgSDF_surroundings(heading);
            weight = 0.0;
        }
    }
    return vec4(min(color, 1.0), alpha);
}
