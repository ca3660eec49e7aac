// The operators that need no formula of their own: tape/ knows each by its role.

#include <osgSDF/Extrusion>
#include <osgSDF/Shapes>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/model/ShapeType.h>
#include <osgSDF/src/model/Transform.h>

namespace osgSDF {
namespace {

/**
 * If the ball just fits a plate, a rod or a slot, its centre has a set of no thickness to roll in, which no field can
 * hold. It is then made a little smaller.
 */
double fittingRadius(const Shape& rounded, double radius)
{
    const auto justFits = [&](const Shape& part) {
        const auto fitsIn = [&](double thickness) {
            return std::abs(0.5 * thickness * smallestFactor(part.getScale()) - radius * 1.005) < 0.0051 * radius;
        };
        if (const auto* extrusion = dynamic_cast<const Extrusion*>(&part))
            return fitsIn(extrusion->getHeight());
        if (const auto* plate = dynamic_cast<const Profile*>(&part))
            return fitsIn(plate->getHeight());
        const std::optional<Primitive>& primitive = typeOf(part).primitive;
        if (!primitive || !primitive->pieces)
            return primitive && fitsIn(primitive->thickness(primitive->arguments(part)));
        const std::vector<Primitive::Piece> pieces = primitive->pieces(part);
        return std::any_of(pieces.begin(), pieces.end(), [&](const Primitive::Piece& piece) {
            return fitsIn(primitive->thickness(piece.arguments));
        });
    };
    return findShape(rounded, justFits) ? 0.98 * radius : radius;
}

}

void Combination::describe(ShapeType& type) const
{
    type.addLength("Blend", _blend);
    type.addChoice("BlendKind", _blendKind, {"Quadratic", "Exponential", "Chamfer"});
}

void Union::describe(ShapeType& type) const
{
    Combination::describe(type);
    type.role = Role::Union;
}

void Intersect::describe(ShapeType& type) const
{
    Combination::describe(type);
    type.role = Role::Intersect;
}

void Subtract::describe(ShapeType& type) const
{
    Combination::describe(type);
    type.role = Role::Subtract;
}

void Assembly::describe(ShapeType& type) const
{
    type.role = Role::Union;
}

void Morph::describe(ShapeType& type) const
{
    type.add("Amount", _amount, Property::Range::Fraction);
    type.role = Role::Morph;
}

void Thicken::describe(ShapeType& type) const
{
    type.version = 2;
    type.addLength("Thickness", _thickness).kind = Property::Kind::Pair;
    type.addLength("Range", _range, Property::Range::Any);
    type.role = Role::Thicken;
}

void Mirror::describe(ShapeType& type) const
{
    type.addChoice("Axes", _axes, {"X", "Y", "Z"}).kind = Property::Kind::Flags;
    type.role = Role::Mirror;
}

void Offset::describe(ShapeType& type) const
{
    type.addLength("Distance", _distance, Property::Range::Any);
    type.role = Role::Offset;
    type.offsets = [](const Shape& shape) { return Offsets{static_cast<const Offset&>(shape)._distance}; };
}

// A morphological closing by a ball.
void Fillet::describe(ShapeType& type) const
{
    type.addLength("Radius", _radius);
    type.role = Role::Offset;
    type.offsets = [](const Shape& shape) {
        const double radius = fittingRadius(shape, static_cast<const Fillet&>(shape)._radius);
        return Offsets{-radius, {radius}};
    };
    type.planarOffsets = [](const Shape& shape) {
        const double radius = static_cast<const Fillet&>(shape)._radius;
        return Offsets{-radius, {radius}};
    };
}

// A morphological opening by a ball.
void Round::describe(ShapeType& type) const
{
    type.addLength("Radius", _radius);
    type.role = Role::Offset;
    type.offsets = [](const Shape& shape) {
        const double radius = fittingRadius(shape, static_cast<const Round&>(shape)._radius);
        return Offsets{radius, {-radius}};
    };
    type.planarOffsets = [](const Shape& shape) {
        const double radius = static_cast<const Round&>(shape)._radius;
        return Offsets{radius, {-radius}};
    };
}

void Shell::describe(ShapeType& type) const
{
    type.addLength("Thickness", _thickness);
    type.role = Role::Shell;
    type.offsets = [](const Shape& shape) {
        const double half = static_cast<const Shell&>(shape)._thickness / 2;
        return Offsets{0.0, {half, -half}};
    };
}

void Displace::describe(ShapeType& type) const
{
    type.addLength("Amplitude", _amplitude);
    type.addLength("Wavelength", _wavelength, Property::Range::Positive);
    type.add("Octaves", _octaves, Property::Range::Whole).between(1, 12);
    type.add("Seed", _seed, Property::Range::Whole).between(0, 1e6);
    type.role = Role::Displace;
    type.modules = {"shared/noise.glsl", "shared/bumps.glsl", "complex/displacement.glsl"};
}

}
