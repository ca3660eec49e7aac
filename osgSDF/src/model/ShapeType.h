#pragma once

#include <osgSDF/src/model/ComplexPrimitive.h>
#include <osgSDF/src/model/Primitive.h>
#include <osgSDF/src/model/PropertyTable.h>

namespace osgSDF {

struct Warp;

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
        return role == Role::Primitive ? 0 : role <= Role::Subtract ? ~0u : role == Role::Morph ? 2 : 1;
    }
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
    /** The GLSL of what that makes, with any colour function. Unset for user GLSL, which differs by shape. */
    std::optional<ShaderCode> formula;
    /** makeComplex asks whether the shape has a colour. */
    bool dependsOnColor = false;
    Warp* warp = nullptr;
    /** Moves what the shape's text file or model holds into its other properties. */
    void (*embedFile)(Shape& shape) = nullptr;
    Offsets (*offsets)(const Shape& shape) = nullptr;

private:
    const Shape* _defaultShape;
};

}
