// From a place on the screen to the surface that shows there, in scene space.

struct osgSDF_Trace
{
    bool isHit;
    vec3 position;
    // Points out of the solid. Not of length 1.
    vec3 normal;
    bool isInnerWall;
    // Premultiplied by its share. The rest comes from the scene's material.
    vec4 color;
};

// The part of a ray that is drawn, and the outward normal of the clip plane at each end, if that is what ends it.
struct osgSDF_Extent
{
    float start;
    float end;
    vec3 startCap;
    vec3 endCap;
};

void osgSDF_clipExtent(inout osgSDF_Extent extent, vec3 origin, vec3 direction, vec4 plane, vec3 cap)
{
    float slope = dot(plane.xyz, direction);
    float t = -dot(plane, vec4(origin, 1.0)) / (slope == 0.0 ? 1e-30 : slope);
    if (slope >= 0.0 && t > extent.start)
    {
        extent.start = t;
        extent.startCap = cap;
    }
    if (slope < 0.0 && t < extent.end)
    {
        extent.end = t;
        extent.endCap = cap;
    }
}

#if OSGSDF_CLIP_PLANES != 0 && !OSGSDF_FIXED_FUNCTION
uniform vec4 osgSDF_ClipPlane[8];
#else
#define osgSDF_ClipPlane gl_ClipPlane
#endif

#if OSGSDF_INSTANCED
flat in osgSDF_Instance osgSDF_instance;
#else
const osgSDF_Instance osgSDF_instance = osgSDF_Instance(mat3(1.0), vec3(0.0), 1.0, vec4(0.0));
#endif

osgSDF_Trace osgSDF_trace(vec2 windowPosition)
{
    vec2 offset = windowPosition - osgSDF_referencePixel;
    vec4 through = osgSDF_point + offset.x * osgSDF_pointPerX + offset.y * osgSDF_pointPerY;
    vec3 direction = normalize(osgSDF_direction + offset.x * osgSDF_directionPerX + offset.y * osgSDF_directionPerY);
    vec3 origin = through.xyz / through.w;

    // The same ray in the shape's unit space, with the same t.
    vec3 unitOrigin = origin;
    vec3 unitDirection = direction;
#if OSGSDF_INSTANCED
    unitOrigin = (origin - osgSDF_instance.center) * osgSDF_instance.rows / osgSDF_instance.size;
    unitDirection = direction * osgSDF_instance.rows;
    float shrink = inversesqrt(dot(unitDirection, unitDirection));
    unitDirection *= shrink;
    direction *= shrink * osgSDF_instance.size;
#endif
    // Counting t from the middle, or from the eye in an endless shape, keeps it small, and so its steps fine.
    float middle = dot((OSGSDF_ENDLESS == 1 ? osgSDF_horizon.xyz : vec3(0.0)) - unitOrigin, unitDirection);
    origin += middle * direction;
    unitOrigin += middle * unitDirection;

    vec3 perLength = 1.0 / mix(unitDirection, vec3(1e-20), equal(unitDirection, vec3(0.0)));
    // The box that is drawn can be padded to beyond where the cells end.
    const bool staysInCells = OSGSDF_CELLS == 1 && OSGSDF_ENDLESS == 0;
    vec3 toMin = ((staysInCells ? max(osgSDF_boxMin, -0.999) : osgSDF_boxMin) - unitOrigin) * perLength;
    vec3 toMax = ((staysInCells ? min(osgSDF_boxMax, 0.999) : osgSDF_boxMax) - unitOrigin) * perLength;
    vec3 entries = min(toMin, toMax);
    vec3 exits = max(toMin, toMax);
    float entry = max(entries.x, max(entries.y, entries.z));
    osgSDF_Extent extent = osgSDF_Extent(entry, min(exits.x, min(exits.y, exits.z)), vec3(0.0), vec3(0.0));
#if OSGSDF_ENDLESS
    float aside = distance(origin, osgSDF_horizon.xyz) / osgSDF_horizon.w;
    float chord = osgSDF_horizon.w * sqrt(max(1.0 - aside * aside, 0.0));
    extent.start = entry = max(entry, -chord);
    extent.end = min(extent.end, chord);
#endif
    osgSDF_clipExtent(extent, origin, direction, osgSDF_nearPlane, vec3(0.0));
    osgSDF_clipExtent(extent, origin, direction, osgSDF_farPlane, vec3(0.0));
#if OSGSDF_CLIP_PLANES != 0
    for (int i = 0; i < 8; ++i)
    {
        if ((OSGSDF_CLIP_PLANES & (1 << i)) == 0)
            continue;
        vec4 plane = osgSDF_eyeFromScene * osgSDF_ClipPlane[i].xyz + vec4(0.0, 0.0, 0.0, osgSDF_ClipPlane[i].w);
        osgSDF_clipExtent(extent, origin, direction, plane, -plane.xyz);
    }
#endif

    osgSDF_Trace trace = osgSDF_Trace(false, origin, direction, false, vec4(0.0));
    if (!(extent.start < extent.end))
        return trace;

    vec2 footprint = osgSDF_footprint / osgSDF_instance.size *
                     vec2(dot(osgSDF_clipW, vec4(origin, 1.0)), dot(osgSDF_clipW.xyz, direction));
    float t = extent.start;
    if (!osgSDF_march(osgSDF_Ray(unitOrigin, unitDirection), footprint, 1.0, extent.end, t))
        return trace;

    vec3 cap = vec3(0.0);
    if (t == extent.start && t > entry)
    {
        cap = extent.startCap;
        // The near plane opens the solid, as it would a mesh.
        trace.isInnerWall = OSGSDF_MAY_START_INSIDE == 1 && cap == vec3(0.0);
        if (trace.isInnerWall && !osgSDF_march(osgSDF_Ray(unitOrigin, unitDirection), footprint, -1.0, extent.end, t))
        {
            cap = extent.endCap;
            t = extent.end;
            if (cap == vec3(0.0))
                return trace;
        }
    }

    trace.isHit = true;
    float pixel = footprint.x + t * footprint.y;
#if OSGSDF_BODIES
    osgSDF_hitPixel = pixel;
#endif
    osgSDF_Surface surface = osgSDF_fieldSurface(unitOrigin + t * unitDirection);
    bool isCap = OSGSDF_CLIP_PLANES != 0 && cap != vec3(0.0);
    // The gradient is at hand, so a last step of Newton's costs next to nothing.
    float rest = -surface.field.w / dot(surface.field.xyz, unitDirection);
    t += !isCap && abs(rest) < 2.0 * pixel + (OSGSDF_ENDLESS == 1 ? 64.0 * osgSDF_noise : 0.0) ? rest : 0.0;
    trace.position = origin + t * direction;
    trace.normal = surface.field.xyz;
    trace.color = isCap ? surface.body : surface.color;
#if OSGSDF_INSTANCED
    trace.normal = osgSDF_instance.rows * trace.normal;
    trace.color += (1.0 - trace.color.a) * osgSDF_instance.color;
#endif
    if (isCap)
        trace.normal = cap / max(abs(cap.x), max(abs(cap.y), abs(cap.z)));
    return trace;
}
