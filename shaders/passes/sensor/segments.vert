// A rectangle around each of a sensor's line segments, which a core profile cannot draw wider than a pixel.

// Two ends for each, in unit space.
uniform osgSDF_Buffer osgSDF_order;

out vec3 osgSDF_linePoint;
// In pixels.
noperspective out float osgSDF_aside;

void main()
{
    int segment = osgSDF_pass_firstInstance + gl_InstanceID;
    mat2x4 ends = mat2x4(vec4(osgSDF_fetch(osgSDF_order, 2 * segment).xyz, 1.0),
                         vec4(osgSDF_fetch(osgSDF_order, 2 * segment + 1).xyz, 1.0));
    vec2 ahead = osgSDF_view_nearPlane * ends;
    vec4 crossing = mix(ends[0], ends[1], ahead.x / (ahead.x == ahead.y ? 1.0 : ahead.x - ahead.y));
    ends = mat2x4(ahead.x < 0.0 ? crossing : ends[0], ahead.y < 0.0 ? crossing : ends[1]);

    mat4 toClip = mat4(osgSDF_view_clipX, osgSDF_view_clipY, osgSDF_view_clipZ, osgSDF_view_clipW);
    vec4 first = ends[0] * toClip;
    vec4 second = ends[1] * toClip;
    vec2 along = (second.xy / second.w - first.xy / first.w) * osgSDF_scene_texelFromNdc.xy;
    along /= max(length(along), 1e-20);
    // The fan's last four vertices add nothing.
    int end = int(gl_VertexID == 1 || gl_VertexID == 2);
    osgSDF_aside = (gl_VertexID >= 2 ? 0.5 : -0.5) * (osgSDF_sensor_lineWidth + 1.0);
    osgSDF_linePoint = ends[end].xyz;
    gl_Position = end == 0 ? first : second;
    gl_Position.xy += vec2(-along.y, along.x) * osgSDF_scene_ndcFromTexel.xy * (osgSDF_aside * gl_Position.w);
    if (max(ahead.x, ahead.y) <= 0.0)
        gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
