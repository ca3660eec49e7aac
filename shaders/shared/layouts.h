#pragma once

#include <osg/Vec2f>
#include <osg/Vec4f>

#include <array>

// The layout of the records that C++ hands to shaders, as arrays of vec4 ("texels"). uniforms.h has the uniforms. C++
// fills these structs, and render/codegen/Layouts.cpp reads both texts to name their members in GLSL:
//
//     ViewUniforms::clipW    osgSDF_view_clipW         from the uniform osgSDF_view
//     LeafRecord::center     osgSDF_leaf_center(leaf)  from osgSDF_leafTexel(leaf, i), which a shader defines
//
// Declare one member on each line, and pad each struct to whole texels.

namespace osgSDF {

/** Stored as a float, and read as an int. */
using Int = float;
/** Each holds a matrix's rows, so GLSL multiplies with the vector on the left. */
using Mat3 = std::array<osg::Vec3f, 3>;
using Mat3x4 = std::array<osg::Vec4f, 3>;

/** See Leaf in tape/Tape.h. */
struct LeafRecord
{
    osg::Vec3f center;
    osg::Vec4f arguments;
    /** Where its frames begin, counted in leaf records: in a pruning grid from the buffer's start, else from here. */
    Int frames;
    Mat3 rows;
    float offset;
    float material;
    /** See ComplexLeaf. */
    Int firstChild;
    osg::Vec4f color;
};

/** Follows the LeafRecord of a complex primitive. The primitive's own table follows this. */
struct ComplexRecord
{
    /** The primitive's unit of length, in the tape's units. */
    float scale;
    float inverseScale;
    float lipschitz;
    /** Which generated functions evaluate it. */
    Int kind;
    /** Only values up to bandWidth matter, and they lie in this box. */
    osg::Vec3f boxMin;
    float bandWidth;
    osg::Vec3f boxMax;
    Int work;
    /** Only the general program reads the rest. This is the index in builtInTypes() of the type that evaluates it. */
    Int type;
    Int hasColors;
    /** Tells which of the node's images it reads. */
    float imageTag;
    Int isRedistanced;
    /** For each child of a deformer: where in the table its instructions begin and end, or else its cube twice. */
    osg::Vec4f children;
};

/** See Instruction in tape/Tape.h. A pruning grid packs its own into words. */
struct InstructionRecord
{
    /** Instruction::Flag and InstructionBits. */
    Int flags;
    /** The leaf's address, from this record's. */
    Int leaf;
    Int kind;
    /** Negative for a chamfer. */
    float blend;
};

/** See Frame in tape/Tape.h. */
struct FrameRecord
{
    Mat3x4 rows;
    /** 1 for each axis that is mirrored, else 0. */
    osg::Vec3f axes;
    float isLast;
};

/** A render object. Only a medium has the members from `extinction` on. Lengths are in unit space. */
struct ObjectRecord
{
    osg::Vec3f boxMin;
    float bandWidth;
    osg::Vec3f boxMax;
    float padding;
    float extinction;
    float softness;
    float patchiness;
    /** The usual step along a view ray. */
    float stepSize;
    /** Premultiplied by its weight, as a leaf's is. */
    osg::Vec4f color;
    osg::Vec3f emission;
    /** The first step towards a light. */
    float lightStepSize;
    /** In the noise's space, where a patch is 1 across. */
    osg::Vec3f drift;
    float noiseFrequency;
    Mat3x4 noiseFromUnit;
};

struct MaterialRecord
{
    /** Alpha is 1 if the material sets these, and 0 if they are the host's. */
    osg::Vec4f specular;
    osg::Vec4f emission;
    /** Shininess and opacity are negative if they are the host's. */
    float shininess;
    float reflectivity;
    float rim;
    float opacity;
    osg::Vec3f patternColor;
    /** As osgSDF::Pattern counts. */
    float pattern;
    /** Negative for none. */
    Int texture;
    /** 1 for a metallic-roughness material, which the next four describe. */
    float physical;
    osg::Vec2f padding;
    float metallic;
    float roughness;
    float transmission;
    float ior;
    Mat3x4 patternFromUnit;
    Mat3x4 textureFromUnit;
};

/** Takes unit space to the node's. All zeros draw nothing. */
struct InstanceRecord
{
    /** Divided by `size`. */
    Mat3 axes;
    /** The centre is the sum of these, which is more precise than one float. */
    osg::Vec3f centerHigh;
    osg::Vec3f centerLow;
    float size;
    /** All 0 for none. Otherwise alpha is 2 less the opacity. */
    osg::Vec4f color;
};

}
