// The properties of a Material and of a Medium, and how an edit to one reaches its shapes.

#include <osgSDF/src/model/ShapeAccess.h>

namespace osgSDF {

using Range = Property::Range;

std::vector<Shape*> ShapeAttribute::getParents() const
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    return {_parents.begin(), _parents.end()};
}

void ShapeAttribute::setName(const std::string& name)
{
    if (isSavableName(*this, name))
        osg::Object::setName(name);
}

void ShapeAttribute::propertyChanged(const Property& /*property*/)
{
    const std::lock_guard lock(ShapeAccess::linkMutex());
    if (Property::hasTerms(*this))
        for (const Shape* parent : _parents)
            ShapeAccess::noteTerms(*parent);
    ShapeAccess::notifyAll(_parents);
}

// The prototypes and tables are never destroyed: a host may keep shapes in statics of its own.

const Material& Material::getDefault()
{
    static const auto* const material = new osg::ref_ptr(new Material);
    return **material;
}

const Medium& Medium::getDefault()
{
    static const auto* const medium = new osg::ref_ptr(new Medium);
    return **medium;
}

const PropertyTable& Material::getPropertyTable() const
{
    static const PropertyTable& table = *[] {
        const Material& defaults = Material::getDefault();
        auto* all = new PropertyTable("Material", defaults);
        all->add("Color", defaults._color, Range::Fraction);
        all->add("Specular", defaults._specular, Range::Fraction);
        all->add("Shininess", defaults._shininess).between(0, 10000);
        all->add("Emission", defaults._emission, Range::Fraction);
        all->add("Reflectivity", defaults._reflectivity, Range::Fraction);
        all->add("Rim", defaults._rim, Range::Fraction);
        all->add("Metallic", defaults._metallic, Range::Fraction).mayBeShadowed = true;
        all->add("Roughness", defaults._roughness, Range::Fraction).mayBeShadowed = true;
        all->add("Transmission", defaults._transmission, Range::Fraction).mayBeShadowed = true;
        all->add("IOR", defaults._ior).between(1, 5).mayBeShadowed = true;
        all->addChoice("Pattern", defaults._pattern, {"None", "Checker", "Stripes", "Noise"});
        all->add("PatternColor", defaults._patternColor, Range::Fraction);
        all->addLength("PatternSize", defaults._patternSize, Range::Positive);
        all->addImage("Texture", defaults._texture, "red green blue alpha", 4096);
        all->addLength("TextureSize", defaults._textureSize, Range::Positive);
        return all;
    }();
    return table;
}

const PropertyTable& Medium::getPropertyTable() const
{
    static const PropertyTable& table = *[] {
        const Medium& defaults = Medium::getDefault();
        auto* all = new PropertyTable("Medium", defaults);
        all->add("Extinction", defaults._extinction, Range::NotNegative).dimension = -1;
        all->addLength("Softness", defaults._softness);
        all->add("Patchiness", defaults._patchiness, Range::Fraction);
        all->addLength("PatchSize", defaults._patchSize, Range::Positive);
        all->addLength("Drift", defaults._drift, Range::Any);
        return all;
    }();
    return table;
}

void overlay(const ShapeAttribute& from, ShapeAttribute& to)
{
    for (const Property& property : PropertyTable::of(from).properties)
        if (!property.isDefault(property.get(from)))
            property.member.copy(property.addressIn(from), property.addressIn(to));
}

bool needsMaterialTable(const Shape& shape)
{
    const auto setsAny = [](const ShapeAttribute* attribute) {
        if (!attribute)
            return false;
        const std::vector<Property>& properties = PropertyTable::of(*attribute).properties;
        return std::any_of(properties.begin(), properties.end(), [&](const Property& property) {
            return property.keyword != "Color" && !property.isDefault(property.get(*attribute));
        });
    };
    return shape.getColor().a() < 1.0f || setsAny(shape.getMaterial()) || setsAny(shape.getMedium());
}

}
