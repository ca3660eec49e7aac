#pragma once

#include <osgSDF/src/model/ComplexPrimitive.h>
#include <osgSDF/src/model/Primitive.h>
#include <osgSDF/src/model/PropertyTable.h>

#include <osg/Vec2d>

namespace osgSDF {

class Operator;
struct Warp;

/** A closed polygon. */
using Ring = std::vector<osg::Vec2d>;
/** Part of the XY plane, which lies to the left of each ring. The rings do not cross. */
using Region = std::vector<Ring>;

/** What a kind of shape does in a tree. Code compares these by order. */
enum class Role
{
    Primitive,
    Union,
    Intersect,
    Subtract,
    // A tape pushes these down into the leaves below them.
    Mirror,
    Offset,
    Shell,
    // Each of these becomes a Deformer: one leaf, with a tape for each child.
    Warp,
    Displace,
    Morph,
    Thicken,
    Sweep
};

/** What an operator with the role Offset or Shell stands for. Each distance is positive outwards. */
struct Offsets
{
    double outer;
    /** The child is used once for each of these, and is offset by it first. With none, it is used as it is. */
    std::vector<double> inner = {};
};

/** What a ComplexPrimitive is built from. */
struct ComplexRequest
{
    const Shape& shape;
    ComplexContext context;
    /** What was last built for the shape, or null. */
    const ComplexPrimitive* previous;
    /** Nothing has changed since then but the time. */
    bool isOnlyTimeChanged;
};

/** All that the library knows about one kind of shape. The class's describe(), under shapes/, fills it in. */
class ShapeType : public PropertyTable
{
public:
    /** Indices of the properties that every shape has. Its own come after them. */
    enum Common : unsigned
    {
        scale,
        rotation,
        position,
        color,
        commonCount
    };

    /** Keeps `prototype` for ever. */
    explicit ShapeType(const Shape& prototype);

    /** A shape with the default properties. */
    Shape* create() const;
    unsigned mostChildren() const
    {
        if (maxChildren)
            return *maxChildren;
        return role == Role::Primitive ? 0 : isCsg() ? ~0u : takesTwoFields() ? 2 : 1;
    }
    /** With only one child, it stands for that. */
    bool takesTwoFields() const { return role == Role::Morph || role == Role::Thicken; }
    /** Whether it is a deformer that the general program can evaluate. */
    bool isGeneralDeformer() const { return isDeformer() && role < Role::Thicken; }
    bool isCsg() const { return role >= Role::Union && role <= Role::Subtract; }
    bool isDeformer() const { return role >= Role::Warp; }
    /** As one solid, an Assembly is a union that cannot blend. */
    bool isAssembly() const { return role == Role::Union && properties.size() == commonCount; }

    /** These return their copy, for describe() to refine. */
    Primitive& setPrimitive(const Primitive& described) { return primitive.emplace(described); }
    Warp& setWarp(const Warp& functions);

    Role role = Role::Primitive;
    /** The shader modules that its functions are in, each after those that it needs. The last is its own file. */
    std::vector<std::string> modules;
    /** A primitive has one of these two. The second throws Error. */
    std::optional<Primitive> primitive;
    std::shared_ptr<const ComplexPrimitive> (*makeComplex)(const ComplexRequest& request) = nullptr;
    /** The GLSL of what that makes, with any colour function, if the general program is to have it. */
    std::optional<ShaderCode> formula;
    /** makeComplex asks whether the shape has a colour. */
    bool dependsOnColor = false;
    Warp* warp = nullptr;
    /** Moves what the shape's text file or model holds into its other properties. */
    void (*embedFile)(Shape& shape) = nullptr;
    Offsets (*offsets)(const Shape& shape) = nullptr;
    /** In place of that within a profile, or null. */
    Offsets (*planarOffsets)(const Shape& shape) = nullptr;
    /** For a profile. Its curves are within `tolerance`, or are only rough if that is 0. Throws Error. */
    Region (*region)(const Shape& shape, double tolerance) = nullptr;
    /** The union that an Import stands for. Throws Error. */
    const Operator& (*content)(const Shape& shape) = nullptr;

    /** Another way to evaluate the shapes for which `applies` holds. The registry makes `type`, a copy of this one. */
    struct Variant
    {
        bool (*applies)(const Shape& shape) = nullptr;
        void (*describe)(ShapeType& copy) = nullptr;
        const ShapeType* type = nullptr;
    } variant;
    bool isVariant = false;
    bool isComplexOperator = false;
    /** In place of the number that goes with its role. */
    std::optional<unsigned> maxChildren;
    /** Its formula is that of another kind, whose modules it lists. */
    bool borrowsFormula = false;
    /** The first format Version that has it. */
    int version = 1;

private:
    const Shape* _defaultShape;
};

}
