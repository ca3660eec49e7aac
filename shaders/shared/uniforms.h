#pragma once

#include <shaders/shared/layouts.h>

// The uniforms that C++ hands to shaders. They are declared, and named in GLSL, as layouts.h describes.

namespace osgSDF {

/** One node, as one camera sees it. Scene space is unit space or, with instances, the node's space about the eye. */
struct ViewUniforms
{
    /** A pixel's ray passes through the homogeneous point + x pointPerX + y pointPerY, from referencePixel on. */
    osg::Vec4f point;
    osg::Vec4f pointPerX;
    osg::Vec4f pointPerY;
    osg::Vec4f pointPerDepth;
    /** The rows of the matrix from scene space to clip space. */
    osg::Vec4f clipX;
    osg::Vec4f clipY;
    osg::Vec4f clipZ;
    osg::Vec4f clipW;
    /** Divided by w, the window depth less depthAtInfinity. Taking that out keeps depth precise far away. */
    osg::Vec4f clipDepth;
    /** Positive on the side that is drawn. */
    osg::Vec4f nearPlane;
    osg::Vec4f farPlane;
    /** Homogeneous, and signed so that rays run along p eye.w - eye.xyz. */
    osg::Vec4f eye;
    /** The sphere in which an endless shape is drawn. */
    osg::Vec3f horizonCenter;
    float horizonRadius;
    Mat3x4 eyeFromScene;
    Mat3 eyeNormalFromScene;
    /** A pixel's direction is summed as its point is. */
    osg::Vec3f direction;
    osg::Vec3f directionPerX;
    osg::Vec3f directionPerY;
    osg::Vec2f referencePixel;
    /** In unit space. */
    osg::Vec3f boxMin;
    osg::Vec3f boxMax;
    /** Times a point's clip w, the footprint of a pixel there. */
    float footprint;
    float depthAtInfinity;
    /** Bounds the rounding error of a value. */
    float epsilon;
    /** A step shorter than this fraction of a pixel ends at the surface. */
    float hitTolerance;
    /** OSGSDF_ANY_LOOSE and OSGSDF_ANY_ESTIMATE, for the programs that serve any field. */
    Int hasLooseBounds;
    Int hasEstimates;
    /** Times eyeNormalFromScene, the inverse of eyeFromScene's linear part. */
    float inverseScale;
    osg::Vec3f padding;
};

/** The host's GL state. */
struct HostUniforms
{
    osg::Vec4f frontAmbient;
    osg::Vec4f frontDiffuse;
    osg::Vec4f frontSpecular;
    osg::Vec4f frontEmission;
    osg::Vec4f backAmbient;
    osg::Vec4f backDiffuse;
    osg::Vec4f backSpecular;
    osg::Vec4f backEmission;
    float frontShininess;
    float backShininess;
    Int lightMask;
    Int hasLocalViewer;
    /** One more than the highest light that is on. */
    Int lightCount;
    Int hasLighting;
    Int isTwoSided;
    /** 0 if the host has turned GL_CLAMP_VERTEX_COLOR off. */
    Int clampsColor;
    /** 0 for none, 1 for GL_LINEAR, 2 for GL_EXP and 3 for GL_EXP2. */
    Int fog;
    Int hasRadialFog;
    /** A bit for each that is on. */
    Int clipPlanes;
    /** Whether either of the next two is in use. */
    Int adjustsDepth;
    osg::Vec2f polygonOffset;
    /** Logarithmic depth is nearDepth + log(1 + x w) y, unless x is 0. */
    osg::Vec2f logDepth;
    float nearDepth;
    /** In a shadow map's shadow, a colour is multiplied by x in place of x + y, and z times the unlit one is added. */
    osg::Vec3f shadowWeights;
    /** Its osg::Material has OVERRIDE, and so replaces a shape's colours and materials. */
    Int overridesMaterial;
    /** A factor on the opacity of translucent walls and media. */
    float fade;
    /** The target encodes sRGB itself, or holds linear light. */
    Int hasLinearTarget;
    /** From its PolygonMode: 0 for surfaces, 1 for outlines alone, 2 for a wireframe and 3 for points. */
    Int lineMode;
    /** For each of its two textures: the codes of shaders/shading/host_textures.glsl. */
    osg::Vec2f texGenModes;
    osg::Vec2f texEnvModes;
    /** In pixels. */
    float lineWidth;
    /** A lit colour c becomes 1 - exp(-exposure c), unless this is 0. */
    float exposure;
    /** The fraction of a mesh's depth by which rounding may have changed it. */
    float depthError;
    float padding;
};

/** What effects read, beside a node's RenderSettings. Lengths are in unit space. */
struct EffectsUniforms
{
    /** The tangent of the angle over which a soft shadow fades, and the widest that its penumbra gets. */
    float penumbraTangent;
    float maxPenumbra;
    /** The field of an object with opaque walls is known up to this far from zero. */
    float bandWidth;
    /** No leaf's value rises more slowly. */
    float minGradient;
    /** Objects with opaque walls come first, and media last. */
    Int opaqueEnd;
    Int firstMedium;
    Int objectCount;
    Int depthSamples;
    osg::Vec3f background;
    float time;
    Mat3 cubeFromEye;
    /** A loop that starts here cannot be unrolled. Each copy of a field adds to the time that a driver takes. */
    Int zero;
    Int hasTerrain;
    /** The first of the objects with opaque walls. */
    Int firstObject;
    /** Takes a direction to the environment atlas. */
    Mat3 atlasFromEye;
    /** Negative if the scene's ambient light stands for the environment. */
    float environmentIntensity;
    float exposure;
    /** As osgSDF::ToneMapping counts. */
    Int toneMapping;
    /** Scene space's origin in the node's space, and the length of its unit there. */
    osg::Vec4f localFromScene;
    /** A Reflectivity mirrors the atlas, and not the host's cube map or clear colour. */
    Int mirrorsAtlas;
    /** Reflected rays are traced below this roughness, and fade into the environment over the last 0.25 of it. */
    float maxMirrorRoughness;
    osg::Vec2f padding;
};

/** What passes over the pixels of several nodes read: those of a LitScene, and of translucent nodes that overlap. */
struct SceneUniforms
{
    /** A factor in xy, and an offset in zw. Texels are counted as gl_FragCoord does. */
    osg::Vec4f texelFromNdc;
    osg::Vec4f ndcFromTexel;
    /** Takes the box around all that receives to [-1, 1]. */
    Mat3x4 boundsFromEye;
    /** Gives a point of scene space the depth by which fragments are sorted. */
    osg::Vec4f depthPlane;
    osg::Vec2f lastTexel;
    /** The pixels along a texel's side. */
    float stride;
    /** Times a point's clip w, the footprint of a pixel. The rest of the lengths are in eye space too. */
    float footprint;
    /** How much a footprint grows over a unit of length. */
    float footprintGrowth;
    /** About the size of the scene. */
    float size;
    float occlusionRadius;
    /** As in EffectsUniforms. The first is 0 for hard shadows. */
    float penumbraTangent;
    float maxPenumbra;
    Int hasShadows;
    /** How often rays bounce. 0 if nothing reflects. */
    Int reflections;
    /** The one whose shadows are being cast. */
    Int light;
    /** The depth buffer's value where nothing is. It stands for the earlier copy, if there is none. */
    float clearDepth;
    Int hasEarlierDepth;
    /** The least difference that the depth buffer shows. */
    float depthStep;
    /** How far around its box a pass reaches, in texels. */
    float margin;
};

/** A mesh of a LitScene: see shaders/passes/scene/triangles.glsl. */
struct MeshUniforms
{
    /** Takes its vertices to scene space, which has the eye's units. */
    osg::Vec3f stretch;
    Int nodeCount;
    /** The weight of its vertices' colours in the ambient and diffuse colour. */
    float colorWeight;
    Int hasTexture;
    /** Its alpha lets light through. */
    Int isBlended;
    float reflectivity;
    float roughness;
    /** Of its samples, which lie around the origin. */
    float spacing;
    osg::Vec2f padding;
};

/** A CutNode's cutter: see shaders/passes/cut. */
struct CutUniforms
{
    /** Takes the scene space of what is being cut to the cutter's unit space. */
    Mat3x4 unitFromScene;
    /** 1 if what is outside the cutter is kept, and -1 if what is inside. */
    float keptSide;
    /** Of the meshes that caps close. */
    Int meshCount;
    osg::Vec2f padding;
};

/** A SensorNode: see shaders/passes/sensor. */
struct SensorUniforms
{
    /** Takes scene space to that of the depth cube map, which reaches from -1 to 1. */
    Mat3x4 mapFromScene;
    /** These are not premultiplied. */
    osg::Vec4f seenColor;
    osg::Vec4f unseenColor;
    osg::Vec4f lineColor;
    osg::Vec4f boundaryColor;
    /** In pixels. */
    float lineWidth;
    Int hasGroundLine;
    Int hasMap;
    /** The map's near plane. */
    float nearest;
};

/** What one pass covers and reads. Pixels are counted from `origin`, and each texel stands for its first pixel. */
struct PassUniforms
{
    /** The node's rectangle: its first pixel in the window, and its size less 1. */
    osg::Vec2f origin;
    osg::Vec2f lastPixel;
    /** Where rays pass within a pixel, and the shift in clip space that brings that point to its centre. */
    osg::Vec2f within;
    osg::Vec2f shift;
    /** The pixels along a texel's side: of the output, and of these inputs. 0 for the host's frame, or for no input. */
    Int stride;
    Int hitStride;
    Int coarseStride;
    Int reflectionStride;
    Int tileStride;
    Int effectStride;
    /** How often the rays of the input hits have been reflected. */
    Int bounce;
    /** Coarse values that differ by more, in 255ths, are not interpolated. */
    float tolerance;
    /** Nor are those whose hits are farther than this many of their texels from the pixel's tangent plane. */
    float depthTolerance;
    /** The value of the field that keeps all rays of a cone clear, in pixels. */
    float coneMargin;
    /** Pixel centres disagree if their depths differ by more than x + y depth, or their colours by more than z. */
    osg::Vec3f maxStep;
    Int hasCenters;
    Int hasSceneDepth;
    /** Layers take two draws: one for the pixels that edges.frag has left unmarked, and one for the others' samples. */
    Int hasEdges;
    Int firstInstance;
    /** Which run this is, of a shader that is run several times. */
    Int stage;
    /** Instances are drawn as osgSDF_order lists them. */
    Int hasOrder;
    /** The sample of the scene's depth that a pass reads, if it does not run for each. */
    Int depthSample;
};

/** The height map of shaders/march/height_map.glsl. All is in the terrain's own units. */
struct HeightsUniforms
{
    /** The start of the terrain's table. */
    osg::Vec4f size;
    osg::Vec4f form;
    /** Gives the footprint of a pixel at a point. */
    osg::Vec4f footprint;
    /** The eye's x and y, and the height of the ground below it. */
    osg::Vec3f pole;
    /** Ring i begins at the radius scale (2^(growth (firstRing + i)) - 1). */
    float scale;
    float growth;
    Int firstRing;
    /** 0 if there is no map. */
    Int rings;
    Int columns;
    /** The direction of the middle of all columns, and the angle of each. */
    osg::Vec2f forward;
    float columnAngle;
    /** Blends and offsets reach this far above the terrain. */
    float bandWidth;
    /** The address of its LeafRecord. */
    Int leaf;
    /** The rays of the starts, with angles from the horizontal. */
    float eyeHeight;
    float firstElevation;
    float elevationStep;
    Int elevations;
    osg::Vec3f padding;
};

/** The samples of shaders/field/volume.glsl, in unit space. */
struct VolumeUniforms
{
    osg::Vec3f origin;
    /** 0 if there are none. */
    float spacing;
    osg::Vec3f counts;
    /** The slices in each row of the texture. */
    float columns;
};

/** What other programs have as constants of the field's code. */
struct GeneralUniforms
{
    /** ComplexRecord::imageTag for each of osgSDF_images. */
    osg::Vec4f firstTags;
    osg::Vec4f lastTags;
    Int hasGrid;
    osg::Vec3f padding;
};

}
