// Turns a trace into what the host's state makes of it: a depth, and a material in eye space.

// render/HostState.h fills this, in this order.
uniform vec4 osgSDF_host[12];

// Ambient, diffuse, specular, emission and shininess: first of the front, then of the back.
#define OSGSDF_MATERIAL(member) (isBack ? osgSDF_host[5 + (member)] : osgSDF_host[member])
#define osgSDF_frontAlpha osgSDF_host[1].a
#define osgSDF_lightMask int(osgSDF_host[4].y)
#define osgSDF_hasLocalViewer (osgSDF_host[4].z != 0.0)
#define osgSDF_shadowBias osgSDF_host[9].yzw
#define osgSDF_depthRange osgSDF_host[10].xy
#define osgSDF_polygonOffset osgSDF_host[10].zw
#define osgSDF_logDepth osgSDF_host[11].xy

// The depth of the tangent plane at the hit, in z, and how it changes from pixel to pixel, in x and y.
vec3 osgSDF_depthPlane(osgSDF_Trace trace)
{
    vec4 point = vec4(trace.position, 1.0);
    vec4 plane = vec4(trace.normal, -dot(trace.normal, trace.position));
    float w = dot(osgSDF_clipW, point);
    float depth = dot(osgSDF_clipDepth, point) / w + osgSDF_depthAtInfinity;
    float across = dot(plane, osgSDF_pointPerDepth);
    vec2 slope = -vec2(dot(plane, osgSDF_pointPerX), dot(plane, osgSDF_pointPerY)) / (across == 0.0 ? 1e-30 : across);
#if OSGSDF_LOG_DEPTH
    // The homogeneous points have clip w of 1 before they are divided, so their own w is 1 / (clip w).
    vec2 perPixel = -w * w * (vec2(osgSDF_pointPerX.w, osgSDF_pointPerY.w) + slope * osgSDF_pointPerDepth.w);
    float stretched = osgSDF_logDepth.x * w + 1.0;
    depth = osgSDF_depthRange.x + log(stretched) * osgSDF_logDepth.y;
    slope = perPixel * osgSDF_logDepth.x * osgSDF_logDepth.y / stretched;
#endif
#if OSGSDF_POLYGON_OFFSET
    // GL offsets only the depth that it interpolates. At an outline the slope has no limit, unlike a triangle's.
    depth += osgSDF_polygonOffset.x * min(max(abs(slope.x), abs(slope.y)), 0.02) + osgSDF_polygonOffset.y;
#endif
    return vec3(slope, depth);
}

bool osgSDF_isBack(osgSDF_Trace trace)
{
    return OSGSDF_TWO_SIDED == 1 && trace.isInnerWall;
}

#if OSGSDF_EFFECTS
// That of the last hit.
osgSDF_Trace osgSDF_shaded;
#endif

osgSDF_Hit osgSDF_hitOf(osgSDF_Trace trace)
{
    bool isBack = osgSDF_isBack(trace);
    osgSDF_Hit hit;
    hit.position = osgSDF_eyePoint(trace.position);
    // A flattened shape's gradient can be too small to square.
    vec3 normal = (trace.normal * 1e9) * osgSDF_eyeNormalFromScene;
    hit.normal = normal * ((isBack ? -1.0 : 1.0) * inversesqrt(max(dot(normal, normal), 1e-36)));
    hit.ambient = OSGSDF_MATERIAL(0);
    hit.diffuse = OSGSDF_MATERIAL(1);
    hit.specular = OSGSDF_MATERIAL(2);
    hit.emission = OSGSDF_MATERIAL(3);
    hit.shininess = OSGSDF_MATERIAL(4).x;
    hit.ambient.rgb = trace.color.rgb + (1.0 - trace.color.a) * hit.ambient.rgb;
    hit.diffuse.rgb = trace.color.rgb + (1.0 - trace.color.a) * hit.diffuse.rgb;
#if OSGSDF_EFFECTS
    osgSDF_shaded = trace;
#endif
#if OSGSDF_MATERIALS
    hit = osgSDF_finished(hit, trace);
#endif
    return hit;
}
