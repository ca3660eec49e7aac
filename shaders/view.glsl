// What both stages know of one draw. render/Lens.h fills it, in this order.
// "Scene space" is the unit space of the shape or, with instances, the node's space moved to the eye.

uniform vec4 osgSDF_view[24];

// A pixel's ray passes through the homogeneous point (point + x pointPerX + y pointPerY), and runs along the
// direction that is made in the same way. x and y count from the reference pixel.
#define osgSDF_point osgSDF_view[0]
#define osgSDF_pointPerX osgSDF_view[1]
#define osgSDF_pointPerY osgSDF_view[2]
#define osgSDF_pointPerDepth osgSDF_view[3]
#define osgSDF_direction osgSDF_view[4].xyz
#define osgSDF_directionPerX osgSDF_view[5].xyz
#define osgSDF_directionPerY osgSDF_view[6].xyz
#define osgSDF_referencePixel vec2(osgSDF_view[4].w, osgSDF_view[5].w)
// Times a point's clip w, the radius of a ball around it that fits in a pixel.
#define osgSDF_footprint osgSDF_view[6].w
// Rows of the matrix from scene space to clip space. The last is w. The one before, over w, is the window depth less
// that at infinity: taking that out keeps depth precise far from the origin.
#define osgSDF_clipX osgSDF_view[7]
#define osgSDF_clipY osgSDF_view[8]
#define osgSDF_clipDepth osgSDF_view[9]
#define osgSDF_depthAtInfinity osgSDF_view[16].w
#define osgSDF_clipW osgSDF_view[10]
// Planes that are positive on the side that is drawn.
#define osgSDF_nearPlane osgSDF_view[11]
#define osgSDF_farPlane osgSDF_view[12]
#define osgSDF_eyeFromScene mat3x4(osgSDF_view[13], osgSDF_view[14], osgSDF_view[15])
#define osgSDF_eyeNormalFromScene mat3(osgSDF_view[16].xyz, osgSDF_view[17].xyz, osgSDF_view[18].xyz)
// Homogeneous, and signed so that rays run along (p eye.w - eye.xyz).
#define osgSDF_eye osgSDF_view[19]
#define osgSDF_clipZ osgSDF_view[20]
// These three are in the unit space of the shape.
#define osgSDF_boxMin osgSDF_view[21].xyz
#define osgSDF_boxMax osgSDF_view[22].xyz
#define osgSDF_nearNoise osgSDF_view[21].w
// More than rounding can move a value. In an endless shape, it grows with the distance from the origin.
#if OSGSDF_ENDLESS
float osgSDF_noise = 0.0;
#else
#define osgSDF_noise osgSDF_nearNoise
#endif
// A step shorter than this share of a pixel ends at the surface.
#define osgSDF_nearEnough osgSDF_view[22].w
// The centre and the radius of the ball in which an endless shape is drawn.
#define osgSDF_horizon osgSDF_view[23]

// A point p of scene space lies at ((p - center) * rows / size) in the shape's unit space.
struct osgSDF_Instance
{
    mat3 rows;
    vec3 center;
    float size;
    // All 0 for none. Otherwise, its alpha is 2 less the opacity.
    vec4 color;
};
