#pragma once

#include <osgSDF/Operators>
#include <osgSDF/src/model/Limits.h>

// The first step from shapes to a tape: the graph of shapes, which may share nodes, becomes an array in preorder.

namespace osgSDF {

/** The smooth minimum of a Union, an Intersect, a Subtract or an Assembly. */
struct Blending
{
    double size;
    BlendKind kind;
};

Blending blendingOf(const Shape& shape);

/** In place of a material's index: the node is a cutter, which shows the material of what it cuts. */
constexpr std::int32_t materialOfCut = -1;

/** One use of a shape. */
struct FlatNode
{
    const Shape* shape;
    /** One past the last node below this one. The first child follows at once, and each other starts at an `end`. */
    std::uint32_t end = 0;
    /** For the role Offset: how far it moves the surface outwards, in its own units. */
    double offset = 0.0;
    /** The most by which blends and offsets, here and below, lower the field, in the parent's units. */
    double bulge = 0.0;
    /** The same for this node's blend alone, in its own units. */
    double ownBulge = 0.0;
    /** The shape whose colour the whole subtree has, cut faces aside. Null if it inherits, or has several. */
    const Shape* colorSource = nullptr;
    bool hasSeveralColors = false;
    /** Below a Morph or a Sweep, all values matter. */
    bool isMorphed = false;
    /** Otherwise, those of its children or of its complex primitive matter up to this, in its own units. */
    float bandWidth = 0.0f;
    /** In FlatTree::complexes, if the shape is a complex primitive. */
    std::uint32_t complex = 0;
    /** In MaterialTable::records. The first stands for the host's material. */
    std::int32_t material = 0;
    bool hasSeveralMaterials = false;
    /** A primitive whose Scale goes into its arguments. See Primitive::absorbScale. */
    bool absorbsScale = false;
    /** The nearest shape that has a name, from this one up. */
    const Shape* named = nullptr;
};

/** The true distance to the surface of a node whose own field is not exact enough for an Offset above it. */
struct Correction
{
    enum class Kind
    {
        Outside, ///< The node's field is a lower bound, and the greater of the two counts.
        Inside,  ///< The same inside, where the lesser counts.
        Replaces ///< The node's field is no bound, and gives at most its colours.
    };

    Kind kind;
    /** The node's children need not be compiled, since all of its surface looks alike. */
    bool isOfOneColor;
    /** In the space of the node's parent or, with `isLocal`, in the node's own. */
    std::shared_ptr<const ComplexPrimitive> distance = {};
    bool isLocal = false;
    /** `distance` is negative outside the node, and not inside. */
    bool isComplement = false;
    /** In the parent's units: values up to this matter. */
    double bandWidth = 0.0;
};

/**
 * Empty and hidden shapes are left out. A Shell, a Fillet and a Round get an Offset node above each use of their child:
 * see ShapeType::offsets.
 */
struct FlatTree
{
    std::vector<FlatNode> nodes;
    std::vector<std::shared_ptr<const ComplexPrimitive>> complexes = {};
    /** Some complex primitive depends on the time, even if it is empty now. */
    bool isAnimated = false;
    /** It has only primitives, CSG operators and Mirrors. */
    bool isPlain = true;
    /** Some shape is translucent, or has more of a material than a colour. */
    bool hasMaterials = false;
    bool hasOffsets = false;
    /** What maxShapes limits. */
    std::size_t shapeCount = 0;
    /** By the index of their node. distance/Redistance.h adds them. */
    std::map<std::uint32_t, Correction> corrections = {};
};

/** Throws Error. */
FlatTree flattenTree(const Shape& root, double time = 0.0);

/**
 * Some of a tree's nodes, in rising order, with their materials. Each needs its parent, and each operator a child.
 * The values of the result matter up to `bandWidth`. Throws Error.
 */
FlatTree subtreeOf(const FlatTree& whole, const std::vector<std::uint32_t>& kept, double time, double bandWidth);

}
