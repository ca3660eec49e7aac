#pragma once

#include <osgSDF/shape/Kernels.h>
#include <osgSDF/shape/Property.h>

#include <osg/Vec3d>

#include <algorithm>
#include <optional>

namespace osgSDF {

class Shape;

/** A primitive's formula, and what the field needs to know about it. `own` is the shape's own values, in order. */
struct Primitive
{
    using Lengths = std::array<double, 4>;

    /** The function's name in shaders/primitives.glsl. */
    std::string_view function;
    Kernel kernel;
    /**
     * The function that bounds the formula along a stretch of a ray, as osgSDF_torusBounds does. A convex solid needs
     * none: its field is convex, and so lies above its tangents and below its chords.
     */
    std::string_view boundsFunction;
    /** The formula's arguments. */
    Lengths (*arguments)(const double* own);
    /** The largest dot product of `direction` with a point of the solid, given the formula's arguments. */
    double (*support)(const Lengths& arguments, const osg::Vec3d& direction);
    /** A scale that comes before the shape's own, or null. */
    osg::Vec3d (*stretch)(const double* own) = nullptr;
    /**
     * Cuts a huge solid down to what lies within `reach` of `middle`, and returns its new centre; or null. Floats can
     * then hold the faces that are left.
     */
    osg::Vec3d (*trim)(Lengths& arguments, const osg::Vec3d& middle, double reach) = nullptr;

    double leastHalfWidth(const Lengths& lengths) const
    {
        return std::min({support(lengths, {1, 0, 0}), support(lengths, {0, 1, 0}), support(lengths, {0, 0, 1})});
    }
    bool isConvex() const { return boundsFunction.empty(); }
};

inline Arguments toArguments(const Primitive::Lengths& lengths, double scale)
{
    Arguments arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i)
        arguments[i] = static_cast<float>(lengths[i] * scale);
    return arguments;
}

enum class Role
{
    Primitive,
    Union,
    Intersect,
    Subtract,
    Mirror
};

/** All that the reader, the writer, the field and the tests know about one kind of shape. */
struct Declaration
{
    /** Indices of the properties that every shape has. Its own come after them. */
    enum Common : unsigned
    {
        scale,
        rotation,
        position,
        color,
        commonCount
    };

    Declaration(std::string_view name, Shape* (*factory)(), Role part, const std::vector<Property>& own,
                std::optional<Primitive> formula = {});

    std::string_view keyword;
    Shape* (*create)();
    Role role;
    std::vector<Property> properties;
    std::vector<double> defaults;
    std::optional<Primitive> primitive;
};

/** Indexed by Declaration::Common. */
const std::vector<Property>& commonProperties();

/** Every kind of shape. */
const std::vector<Declaration>& declarations();

}
