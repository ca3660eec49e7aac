// Rays that start on the screen, or on a surface.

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
#define osgSDF_instanceColor vec4(osgSDF_instance.color.rgb, min(osgSDF_instance.color.a, 1.0))
#define osgSDF_instanceOpacity min(2.0 - osgSDF_instance.color.a, 1.0)

struct osgSDF_Path
{
    // One ray in two spaces, with the same t. In unit space, its direction has length 1.
    osgSDF_Ray scene;
    osgSDF_Ray unit;
    // A pixel at t is (x + t y) across.
    vec2 footprint;
    // The part that is drawn, and the outward normal of the clip plane at each end, if that is what ends it.
    float start;
    float end;
    vec3 startCap;
    vec3 endCap;
};

float osgSDF_pixelAt(osgSDF_Path path, float t)
{
    return path.footprint.x + t * path.footprint.y;
}

// Where a ray enters a box, and where it leaves.
vec2 osgSDF_boxSpan(osgSDF_Ray ray, vec3 low, vec3 high)
{
    vec3 perLength = 1.0 / mix(ray.direction, vec3(1e-20), equal(ray.direction, vec3(0.0)));
    // A box can be padded to beyond where the cells end.
    const bool staysInCells = OSGSDF_CELLS == 1 && OSGSDF_ENDLESS == 0;
    vec3 toMin = ((staysInCells ? max(low, -0.999) : low) - ray.origin) * perLength;
    vec3 toMax = ((staysInCells ? min(high, 0.999) : high) - ray.origin) * perLength;
    vec3 entries = min(toMin, toMax);
    vec3 exits = max(toMin, toMax);
    return vec2(max(entries.x, max(entries.y, entries.z)), min(exits.x, min(exits.y, exits.z)));
}

void osgSDF_clipPath(inout osgSDF_Path path, vec4 plane, vec3 cap)
{
    float slope = dot(plane.xyz, path.scene.direction);
    float t = -dot(plane, vec4(path.scene.origin, 1.0)) / (slope == 0.0 ? 1e-30 : slope);
    if (slope >= 0.0 && t > path.start)
    {
        path.start = t;
        path.startCap = cap;
    }
    if (slope < 0.0 && t < path.end)
    {
        path.end = t;
        path.endCap = cap;
    }
}

void osgSDF_clipByHost(inout osgSDF_Path path)
{
#if OSGSDF_CLIP_PLANES != 0
    for (int i = 0; i < 8; ++i)
    {
        if ((OSGSDF_CLIP_PLANES & (1 << i)) == 0)
            continue;
        vec4 plane = osgSDF_eyeFromScene * osgSDF_ClipPlane[i].xyz + vec4(0.0, 0.0, 0.0, osgSDF_ClipPlane[i].w);
        osgSDF_clipPath(path, plane, -plane.xyz);
    }
#endif
}

// Gives a direction of scene space in unit space, and scales the two to match.
vec3 osgSDF_unitDirection(inout vec3 direction)
{
    vec3 unit = direction * osgSDF_instance.rows;
    float shrink = inversesqrt(dot(unit, unit));
    direction *= shrink * osgSDF_instance.size;
    return unit * shrink;
}

// `entry` is where the path would start if no plane cut it.
osgSDF_Path osgSDF_viewPath(vec2 windowPosition, out float entry)
{
    vec2 offset = windowPosition - osgSDF_referencePixel;
    vec4 through = osgSDF_point + offset.x * osgSDF_pointPerX + offset.y * osgSDF_pointPerY;
    vec3 direction = normalize(osgSDF_direction + offset.x * osgSDF_directionPerX + offset.y * osgSDF_directionPerY);
    osgSDF_Ray scene = osgSDF_Ray(through.xyz / through.w, direction);
    osgSDF_Ray unit = scene;
#if OSGSDF_INSTANCED
    unit.origin = (scene.origin - osgSDF_instance.center) * osgSDF_instance.rows / osgSDF_instance.size;
    unit.direction = osgSDF_unitDirection(scene.direction);
#endif
    // Counting t from the middle, or from the eye in an endless shape, keeps it small, and so its steps fine.
    float middle = dot((OSGSDF_ENDLESS == 1 ? osgSDF_horizon.xyz : vec3(0.0)) - unit.origin, unit.direction);
    scene = osgSDF_advanced(scene, middle);
    unit = osgSDF_advanced(unit, middle);

    vec2 span = osgSDF_boxSpan(unit, osgSDF_boxMin, osgSDF_boxMax);
#if OSGSDF_ENDLESS
    float aside = distance(scene.origin, osgSDF_horizon.xyz) / osgSDF_horizon.w;
    float chord = osgSDF_horizon.w * sqrt(max(1.0 - aside * aside, 0.0));
    span = vec2(max(span.x, -chord), min(span.y, chord));
#endif
    entry = span.x;
    vec2 footprint = osgSDF_footprint / osgSDF_instance.size *
                     vec2(dot(osgSDF_clipW, vec4(scene.origin, 1.0)), dot(osgSDF_clipW.xyz, scene.direction));
    osgSDF_Path path = osgSDF_Path(scene, unit, footprint, span.x, span.y, vec3(0.0), vec3(0.0));
    osgSDF_clipPath(path, osgSDF_nearPlane, vec3(0.0));
    osgSDF_clipPath(path, osgSDF_farPlane, vec3(0.0));
    osgSDF_clipByHost(path);
    return path;
}

vec3 osgSDF_eyePoint(vec3 scenePoint)
{
    return vec4(scenePoint, 1.0) * osgSDF_eyeFromScene;
}

// How far a path goes in eye space for each unit of t.
vec3 osgSDF_eyeTravel(osgSDF_Path path)
{
    return vec4(path.scene.direction, 0.0) * osgSDF_eyeFromScene;
}

// For a vector that can be too large or too small to square.
vec3 osgSDF_normalized(vec3 v)
{
    return normalize(v / max(max(abs(v.x), 1e-36), max(abs(v.y), abs(v.z))));
}
