#include <osgSDF/shape/Declaration.h>

namespace osgSDF {

const std::vector<Property>& commonProperties()
{
    using Kind = Property::Kind;
    using Range = Property::Range;
    static const auto* const properties =
        new std::vector<Property>{{"Scale", Kind::Scale, Range::NotZero, {1, 1, 1}},
                                  {"Rotation", Kind::Vector, Range::Any, {0, 0, 0}},
                                  {"Position", Kind::Vector, Range::Any, {0, 0, 0}},
                                  // No one can set a negative alpha, so it stands for "inherited".
                                  {"Color", Kind::Color, Range::Fraction, {1, 1, 1, -1}}};
    return *properties;
}

Declaration::Declaration(std::string_view name, Shape* (*factory)(), Role part, const std::vector<Property>& own,
                         std::optional<Primitive> formula)
    : keyword(name), create(factory), role(part), properties(commonProperties()), primitive(formula)
{
    properties.insert(properties.end(), own.begin(), own.end());
    for (Property& property : properties)
    {
        property.offset = static_cast<unsigned>(defaults.size());
        defaults.insert(defaults.end(), property.defaults.begin(), property.defaults.begin() + property.count());
    }
}

}
