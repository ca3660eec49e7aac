// The declaration of each shape. The accessors in <osgSDF/Shapes> count along its properties.

#include <osgSDF/Shapes>
#include <osgSDF/shape/Declaration.h>

#include <algorithm>

namespace osgSDF {
namespace {

using Kind = Property::Kind;
using Range = Property::Range;
using Lengths = Primitive::Lengths;

template <class ShapeClass>
Shape* create()
{
    return new ShapeClass;
}

Property length(std::string_view keyword, double value)
{
    return {keyword, Kind::Number, Range::NotNegative, {value}};
}

double radial(const osg::Vec3d& direction)
{
    return std::sqrt(direction.x() * direction.x() + direction.y() * direction.y());
}

double sphereSupport(const Lengths& a, const osg::Vec3d& direction)
{
    return a[0] * direction.length();
}

osg::Vec3d trimBox(Lengths& a, const osg::Vec3d& middle, double reach)
{
    osg::Vec3d center;
    for (int axis = 0; axis < 3; ++axis)
    {
        const double low = std::clamp(middle[axis] - reach, -a[axis], a[axis]);
        const double high = std::clamp(middle[axis] + reach, -a[axis], a[axis]);
        center[axis] = (low + high) / 2;
        a[axis] = (high - low) / 2;
    }
    return center;
}

std::vector<Property> blendProperties()
{
    return {length("Blend", 0), {"BlendKind", Kind::Choice, Range::Any, {0}, {"Quadratic", "Exponential"}}};
}

#define OSGSDF_FORMULA(function) #function, kernelOf < &glsl::Formulas::function>
constexpr std::string_view convex;

const Declaration& declared(std::string_view keyword)
{
    const std::vector<Declaration>& all = declarations();
    return *std::find_if(all.begin(), all.end(), [&](const Declaration& d) { return d.keyword == keyword; });
}

}

// clang-format off
const std::vector<Declaration>& declarations()
{
    // Never destroyed: a host may keep shapes in statics of its own.
    static const auto* const all = new std::vector<Declaration>{
        {"Sphere", create<Sphere>, Role::Primitive, {length("Radius", 1)},
         Primitive{OSGSDF_FORMULA(osgSDF_sphere), convex,
                   [](const double* own) { return Lengths{own[0]}; },
                   sphereSupport}},

        {"Box", create<Box>, Role::Primitive,
         {{"Size", Kind::Vector, Range::NotNegative, {1, 1, 1}}, length("Rounding", 0)},
         Primitive{OSGSDF_FORMULA(osgSDF_box), convex,
                   [](const double* own) {
                       const double rounding = std::min({own[3], own[0] / 2, own[1] / 2, own[2] / 2});
                       return Lengths{own[0] / 2 - rounding, own[1] / 2 - rounding, own[2] / 2 - rounding, rounding};
                   },
                   [](const Lengths& a, const osg::Vec3d& d) {
                       return a[0] * std::abs(d.x()) + a[1] * std::abs(d.y()) + a[2] * std::abs(d.z()) + a[3] * d.length();
                   },
                   nullptr, trimBox}},

        {"Cylinder", create<Cylinder>, Role::Primitive,
         {length("Radius", 1), length("Height", 1), length("Rounding", 0)},
         Primitive{OSGSDF_FORMULA(osgSDF_cylinder), convex,
                   [](const double* own) {
                       const double rounding = std::min({own[2], own[0], own[1] / 2});
                       return Lengths{own[0] - rounding, own[1] / 2 - rounding, rounding};
                   },
                   [](const Lengths& a, const osg::Vec3d& d) {
                       return a[0] * radial(d) + a[1] * std::abs(d.z()) + a[2] * d.length();
                   }}},

        {"Capsule", create<Capsule>, Role::Primitive, {length("Radius", 1), length("Height", 1)},
         Primitive{OSGSDF_FORMULA(osgSDF_capsule), convex,
                   [](const double* own) { return Lengths{own[0], own[1] / 2}; },
                   [](const Lengths& a, const osg::Vec3d& d) { return a[0] * d.length() + a[1] * std::abs(d.z()); }}},

        {"Cone", create<Cone>, Role::Primitive, {length("Radius", 1), length("TopRadius", 0), length("Height", 1)},
         Primitive{OSGSDF_FORMULA(osgSDF_cone), convex,
                   [](const double* own) { return Lengths{own[0], own[1], own[2] / 2}; },
                   [](const Lengths& a, const osg::Vec3d& d) {
                       return std::max(a[0] * radial(d) - a[2] * d.z(), a[1] * radial(d) + a[2] * d.z());
                   }}},

        {"Torus", create<Torus>, Role::Primitive, {length("MajorRadius", 1), length("MinorRadius", 0.25)},
         Primitive{OSGSDF_FORMULA(osgSDF_torus), "osgSDF_torusBounds",
                   [](const double* own) { return Lengths{own[0], own[1]}; },
                   [](const Lengths& a, const osg::Vec3d& d) { return a[0] * radial(d) + a[1] * d.length(); }}},

        {"Ellipsoid", create<Ellipsoid>, Role::Primitive, {{"Radii", Kind::Vector, Range::Positive, {1, 1, 1}}},
         Primitive{OSGSDF_FORMULA(osgSDF_sphere), convex,
                   [](const double*) { return Lengths{1}; },
                   sphereSupport,
                   [](const double* own) { return osg::Vec3d(own[0], own[1], own[2]); }}},

        {"Union", create<Union>, Role::Union, blendProperties()},
        {"Intersect", create<Intersect>, Role::Intersect, blendProperties()},
        {"Subtract", create<Subtract>, Role::Subtract, blendProperties()},
        {"Mirror", create<Mirror>, Role::Mirror, {{"Axes", Kind::Flags, Range::Any, {Mirror::X}, {"X", "Y", "Z"}}}},
    };
    return *all;
}

Sphere::Sphere() : Shape(declared("Sphere")) {}
Box::Box() : Shape(declared("Box")) {}
Cylinder::Cylinder() : Shape(declared("Cylinder")) {}
Capsule::Capsule() : Shape(declared("Capsule")) {}
Cone::Cone() : Shape(declared("Cone")) {}
Torus::Torus() : Shape(declared("Torus")) {}
Ellipsoid::Ellipsoid() : Shape(declared("Ellipsoid")) {}
Union::Union() : Combination(declared("Union")) {}
Intersect::Intersect() : Combination(declared("Intersect")) {}
Subtract::Subtract() : Combination(declared("Subtract")) {}
Mirror::Mirror() : Operator(declared("Mirror")) {}
// clang-format on

}
