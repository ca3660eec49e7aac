// From a path to the opaque surface that shows along it.

struct osgSDF_Trace
{
    bool isHit;
    // In scene space. The normal points out of the solid, and is not of length 1.
    vec3 position;
    vec3 normal;
    bool isInnerWall;
    bool isCap;
    // Premultiplied by its share. The rest comes from the scene's material.
    vec4 color;
    // Two, and the second one's share.
    vec3 finishes;
    // In unit space: the ray from here on, the field's gradient, and the size of a pixel and its growth.
    osgSDF_Ray ray;
    vec3 gradient;
    vec2 footprint;
    // A ray that starts this far above the surface does not meet it by an error.
    float lift;
};

// Call it when a march has just ended at t.
osgSDF_Trace osgSDF_traceAt(osgSDF_Path path, float t, bool isInnerWall, vec3 cap)
{
    float pixel = osgSDF_pixelAt(path, t);
#if OSGSDF_BODIES
    osgSDF_hitPixel = pixel;
#endif
    osgSDF_Surface surface = osgSDF_fieldSurface(osgSDF_advanced(path.unit, t).origin);
    bool isCap = OSGSDF_CLIP_PLANES != 0 && cap != vec3(0.0);
    // The gradient is at hand, so a last step of Newton's costs next to nothing.
    float rest = -surface.field.w / dot(surface.field.xyz, path.unit.direction);
    t += !isCap && abs(rest) < 2.0 * pixel + (OSGSDF_ENDLESS == 1 ? 64.0 * osgSDF_noise : 0.0) ? rest : 0.0;

    osgSDF_Trace trace = osgSDF_Trace(true, osgSDF_advanced(path.scene, t).origin, surface.field.xyz, isInnerWall,
                                      isCap, isCap ? surface.body : surface.color,
                                      isCap ? vec3(surface.finishes.ww, 0.0) : surface.finishes.xyz,
                                      osgSDF_advanced(path.unit, t), surface.field.xyz, vec2(pixel, path.footprint.y),
                                      (OSGSDF_ANY_LOOSE ? 2.0 : 0.5) * pixel + 8.0 * osgSDF_noise);
#if OSGSDF_INSTANCED
    trace.normal = osgSDF_instance.rows * trace.normal;
    trace.color += (1.0 - trace.color.a) * osgSDF_instanceColor;
#endif
    if (isCap)
        trace.normal = cap / max(abs(cap.x), max(abs(cap.y), abs(cap.z)));
    return trace;
}

#if OSGSDF_MIXED
// Passes through the translucent walls of the current solid. One that the path starts in shows its inner wall.
bool osgSDF_marchThrough(osgSDF_Path path, float end, inout float t)
{
    osgSDF_mustCross = osgSDF_solid >= OSGSDF_FIRST_LAYER;
    float start = t;
    float side = 1.0;
    bool isHit = false;
    for (int work = 0; !isHit && t < end && work < osgSDF_workLimit; work += osgSDF_work + 200)
    {
        bool isWall = osgSDF_march(path.unit, path.footprint, side, end, t);
        isHit = isWall && !osgSDF_mustCross;
        if (isWall && osgSDF_mustCross && t > start)
            isHit = osgSDF_opacityOf(osgSDF_traceAt(path, t, false, vec3(0.0)).finishes) > osgSDF_mostTranslucent;
        t = isWall ? t : end;
        side = -side;
    }
    osgSDF_mustCross = false;
    return isHit;
}

// Leaves the solid that is hit, and its cell, as the current ones.
bool osgSDF_marchOpaque(osgSDF_Path path, out float t)
{
    t = path.end;
    ivec3 nearest = ivec3(-1);
    for (int solid = 0; solid < osgSDF_opaqueEnd; ++solid)
    {
        osgSDF_solid = solid;
        vec2 span = osgSDF_solidSpan(path, solid);
        span.y = min(span.y, t);
        if (span.x < span.y && osgSDF_marchThrough(path, span.y, span.x))
        {
            t = span.x;
            nearest.x = solid;
#if OSGSDF_CELLS
            nearest.yz = ivec2(osgSDF_firstStep, osgSDF_endStep);
#endif
        }
    }
    osgSDF_solid = max(nearest.x, 0);
#if OSGSDF_CELLS
    osgSDF_firstStep = nearest.y;
    osgSDF_endStep = nearest.z;
#endif
    return nearest.x >= 0;
}
#else
bool osgSDF_marchOpaque(osgSDF_Path path, out float t)
{
    osgSDF_solid = 0;
    t = path.start;
    return osgSDF_march(path.unit, path.footprint, 1.0, path.end, t);
}
#endif

#if OSGSDF_HEAD_START
// The viewport's first pixel, the side of a tile, and the value that keeps a tile's rays clear, all in pixels.
uniform vec4 osgSDF_tiles;
// What tiles.frag has written.
uniform usampler2D osgSDF_headStarts;
#endif

osgSDF_Trace osgSDF_trace(vec2 windowPosition)
{
    float entry;
    osgSDF_Path path = osgSDF_viewPath(windowPosition, entry);
#if OSGSDF_HEAD_START
    float headStart =
        uintBitsToFloat(texelFetch(osgSDF_headStarts, ivec2((windowPosition - osgSDF_tiles.xy) / osgSDF_tiles.z), 0).x);
    if (headStart > path.start)
        entry = path.start = headStart;
#endif
    osgSDF_Trace miss = osgSDF_Trace(false, path.scene.origin, path.scene.direction, false, false, vec4(0.0), vec3(0.0),
                                     path.unit, vec3(0.0), vec2(0.0), 0.0);
    float t;
    if (!(path.start < path.end) || !osgSDF_marchOpaque(path, t))
        return miss;

    vec3 cap = vec3(0.0);
    bool isInnerWall = false;
    if (t == path.start && t > entry)
    {
        cap = path.startCap;
        // The near plane opens the solid, as it would a mesh.
        isInnerWall = OSGSDF_MAY_START_INSIDE == 1 && cap == vec3(0.0);
        if (isInnerWall && !osgSDF_march(path.unit, path.footprint, -1.0, path.end, t))
        {
            cap = path.endCap;
            t = path.end;
            if (cap == vec3(0.0))
                return miss;
        }
    }
    return osgSDF_traceAt(path, t, isInnerWall, cap);
}

// A path that leaves a surface. `heading` is in eye space.
osgSDF_Path osgSDF_pathFrom(osgSDF_Trace trace, vec3 heading)
{
    osgSDF_Ray scene =
        osgSDF_Ray(trace.position + osgSDF_normalized(trace.normal) * (trace.lift * osgSDF_instance.size),
                   osgSDF_eyeNormalFromScene * heading);
    osgSDF_Ray unit = osgSDF_Ray(trace.ray.origin + osgSDF_normalized(trace.gradient) * trace.lift, vec3(0.0));
    unit.direction = osgSDF_unitDirection(scene.direction);
    osgSDF_Path path = osgSDF_Path(scene, unit, vec2(trace.footprint.x, abs(trace.footprint.y)), 0.0,
                                   OSGSDF_ENDLESS == 1 ? osgSDF_horizon.w : 4.0, vec3(0.0), vec3(0.0));
    osgSDF_clipByHost(path);
    return path;
}

// As osgSDF_marchOpaque, for a path that has not been cut to the box.
bool osgSDF_meetsOpaque(osgSDF_Path path, out float t)
{
    vec2 span = osgSDF_boxSpan(path.unit, osgSDF_boxMin, osgSDF_boxMax);
    t = path.start = max(path.start, span.x);
    path.end = min(path.end, span.y);
    return path.start < path.end && osgSDF_marchOpaque(path, t);
}
