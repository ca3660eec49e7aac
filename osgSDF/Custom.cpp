#include <osgSDF/Custom>

#include <osgSDF/solids/PasteBody.h>
#include <osgSDF/tree/NodeSettings.h>
#include <osgSDF/tree/ShapeAccess.h>

#include <osg/Notify>

namespace osgSDF {
namespace {

/** The declaration has views of the kind's strings. */
struct Declared
{
    Custom::Kind kind;
    std::shared_ptr<const Paste> paste = {};
    std::optional<Declaration> declaration = {};
};

/** A word that a block cannot take for anything else. */
void checkKeyword(const std::string& keyword, const std::vector<Property>& siblings)
{
    const std::string lower = lowerCase(keyword);
    if (lower.empty() || lower[0] < 'a' ||
        lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != lower.npos)
        throw ShapeProblem("\"" + keyword + "\" is no keyword. Use a letter, and then letters, digits or _.");
    std::vector<std::string_view> taken{"Name", "Id",  "Use",      "Version", "Instances", "SDF",
                                        "nan",  "inf", "infinity", "X",       "Y",         "Z"};
    for (const std::vector<Property>* properties :
         {&commonProperties(), &materialProperties(), &NodeSettings::properties(), &siblings})
        for (const Property& property : *properties)
            taken.push_back(property.keyword);
    if (std::any_of(taken.begin(), taken.end(), [&](std::string_view word) { return isSameWord(word, keyword); }))
        throw ShapeProblem("The keyword \"" + keyword + "\" is taken.");
}

std::vector<Property> propertiesOf(const Custom::Kind& kind)
{
    std::vector<Property> properties;
    for (const Custom::Property& given : kind.properties)
    {
        checkKeyword(given.keyword, properties);
        if (given.defaults.size() != 1 && given.defaults.size() != 3)
            throw ShapeProblem(given.keyword + " must have 1 or 3 defaults.");
        Property property{given.keyword, given.defaults.size() == 1 ? Property::Kind::Number : Property::Kind::Vector};
        std::copy(given.defaults.begin(), given.defaults.end(), property.defaults.begin());
        property.least = given.least;
        property.most = given.most;
        if (const std::string problem = property.problemWith(property.defaults.data()); !problem.empty())
            throw ShapeProblem("The default of " + given.keyword + " " + problem + ".");
        properties.push_back(property);
    }
    return properties;
}

std::shared_ptr<const Paste> compile(const Custom::Kind& kind)
{
    // A line of their own would put the formula's lines out by one, so this one is taken off again below.
    std::string uniforms;
    for (const Custom::Property& property : kind.properties)
        uniforms += (property.defaults.size() == 1 ? "uniform float " : "uniform vec3 ") + property.keyword + "; ";
    try
    {
        PasteText text;
        text.source = uniforms + "\n" + kind.formula;
        return Paste::compile(text);
    }
    catch (const PasteMessage& error)
    {
        throw ShapeProblem(error.text, "formula", std::max<std::size_t>(error.line, 1) - 1);
    }
}

std::shared_ptr<const Body> bodyOf(const Declared& declared, const BodyRequest& request)
{
    const auto& shape = static_cast<const Custom&>(request.shape);
    PasteRecipe recipe{declared.paste};
    for (const Custom::Property& property : declared.kind.properties)
        recipe.uniforms[property.keyword] = shape.getValue(property.keyword);
    recipe.lipschitz = declared.kind.lipschitz;
    if (declared.kind.bounds)
    {
        recipe.bounds = declared.kind.bounds(shape);
        if (!recipe.bounds->valid() || isEndless(*recipe.bounds))
            throw ShapeProblem("The bounds of a " + declared.kind.keyword + " must be a valid, finite box.");
    }
    return pasteBody(recipe, request);
}

}

bool Custom::declare(const Kind& kind)
{
    try
    {
        auto declared = std::make_unique<Declared>(Declared{kind});
        // An operator looks for its properties before it looks for shapes.
        for (const Declaration& other : declarations())
            checkKeyword(kind.keyword, other.role == Role::Primitive ? commonProperties() : other.properties);
        if (!(kind.lipschitz >= 0.0 && kind.lipschitz <= largestNumber))
            throw ShapeProblem("Its Lipschitz constant must be a number, and not negative.");
        const std::vector<osgSDF::Property> properties = propertiesOf(declared->kind);
        declared->paste = compile(kind);
        const Declared* const lasting = declared.get();
        declared->declaration.emplace(
            declared->kind.keyword, [lasting] { return new Custom(*lasting->declaration); }, properties,
            Declaration::BodyMaker([lasting](const BodyRequest& request) { return bodyOf(*lasting, request); }));
        if (!addDeclaration(&*declared->declaration))
            throw ShapeProblem("The keyword is taken.");
        return declared.release() != nullptr;
    }
    catch (const ShapeProblem& problem)
    {
        OSG_WARN << "osgSDF: cannot declare \"" << kind.keyword << "\": " << problem.described() << std::endl;
        return false;
    }
}

osg::ref_ptr<Custom> Custom::create(const std::string& keyword)
{
    const Declaration* declaration = findDeclaration(keyword);
    const osg::ref_ptr<Shape> shape = declaration ? declaration->create() : nullptr;
    osg::ref_ptr<Custom> custom = dynamic_cast<Custom*>(shape.get());
    if (!custom)
        OSG_WARN << "osgSDF: no custom shape \"" << keyword << "\" has been declared." << std::endl;
    return custom;
}

osg::Object* Custom::cloneType() const
{
    return ShapeAccess::declaration(*this).create();
}

bool Custom::isSameKindAs(const osg::Object* other) const
{
    return dynamic_cast<const Custom*>(other) && other->className() == className();
}

const char* Custom::className() const
{
    return ShapeAccess::declaration(*this).keyword.data();
}

void Custom::setValue(const std::string& keyword, const std::vector<double>& values)
{
    if (!values.empty() && getValue(keyword).size() == values.size())
        ShapeAccess::setChecked(*this, ShapeAccess::declaration(*this).indexOf(keyword), values.data());
    else
        OSG_WARN << "osgSDF: a " << className() << " has no property " << keyword << " of " << values.size()
                 << " numbers." << std::endl;
}

std::vector<double> Custom::getValue(const std::string& keyword) const
{
    const Declaration& declaration = ShapeAccess::declaration(*this);
    const unsigned index = declaration.indexOf(keyword);
    if (index < Declaration::commonCount || index == declaration.properties.size())
        return {};
    const double* values = ShapeAccess::values(*this, index);
    return {values, values + declaration.properties[index].count()};
}

}
