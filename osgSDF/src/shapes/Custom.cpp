#include <osgSDF/Custom>

#include <osgSDF/RenderSettings>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/shapes/Registry.h>
#include <osgSDF/src/shapes/UserGlslPrimitive.h>

#include <osg/Notify>

namespace osgSDF {

/** One declared kind, which lasts for ever. Its type has views of the kind's strings. */
struct Custom::Declaration
{
    Kind kind;
    std::shared_ptr<const UserGlsl> code = {};
    std::optional<ShapeType> type = {};
};

namespace {

/** Throws Error unless a block could not take the word for anything else, such as one of `taken`. */
void checkKeyword(const std::string& keyword, std::vector<std::string_view> taken)
{
    const std::string lower = lowerCase(keyword);
    if (lower.empty() || lower[0] < 'a' || lower.find_first_not_of(wordLetters) != lower.npos)
        throw Error("\"" + keyword + "\" is no keyword. Use a letter, and then letters, digits or _.");
    taken.insert(taken.end(),
                 {"Name", "Id", "Use", "Version", "Instances", "SDF", "nan", "inf", "infinity", "X", "Y", "Z"});
    for (const PropertyTable* table : {&commonProperties(), &PropertyTable::of(Material::getDefault()),
                                       &PropertyTable::of(Medium::getDefault()), &PropertyTable::of(RenderSettings())})
        for (const Property& property : table->properties)
            if (!property.mayBeShadowed)
                taken.push_back(property.keyword);
    if (std::any_of(taken.begin(), taken.end(), [&](std::string_view word) { return isSameWord(word, keyword); }))
        throw Error("The keyword \"" + keyword + "\" is taken.");
}

void checkKind(const Custom::Kind& kind)
{
    // The reader looks for an operator's properties before it looks for shapes.
    std::vector<std::string_view> taken;
    for (const ShapeType& other : builtInTypes())
        for (const Property& property : other.properties)
            if (other.role != Role::Primitive && !other.isVariant && !mayBeShadowed(other) && !property.mayBeShadowed)
                taken.push_back(property.keyword);
    checkKeyword(kind.keyword, taken);
    if (!(kind.lipschitz >= 0.0 && kind.lipschitz <= largestNumber))
        throw Error("Its Lipschitz constant must be a number, and not negative.");

    taken.clear();
    for (const Custom::Property& given : kind.properties)
    {
        checkKeyword(given.keyword, taken);
        taken.push_back(given.keyword);
        if (given.defaults.size() != 1 && given.defaults.size() != 3)
            throw Error(given.keyword + " must have 1 or 3 defaults.");
        const std::string title = "The default of " + given.keyword;
        for (const double number : given.defaults)
            Property{title, Property::Kind::Number}.between(given.least, given.most).check(AnyValue{{number}});
    }
}

std::shared_ptr<const UserGlsl> compileFormula(const Custom::Kind& kind)
{
    // The uniforms take the first line, which is taken off the line numbers of errors.
    std::string uniforms;
    for (const Custom::Property& property : kind.properties)
        uniforms += (property.defaults.size() == 1 ? "uniform float " : "uniform vec3 ") + property.keyword + "; ";
    try
    {
        UserGlslText text;
        text.source = uniforms + "\n" + kind.formula;
        return UserGlsl::compile(text);
    }
    catch (const Error& error)
    {
        throw Error(error.what(), "formula", std::max<std::size_t>(error.line, 1) - 1);
    }
}

}

Custom::Custom(const Declaration& declaration) : _declaration(&declaration)
{
    for (const Property& property : declaration.kind.properties)
        std::copy(property.defaults.begin(), property.defaults.end(), _values.emplace_back().ptr());
}

Custom::Custom(const Custom& other, const osg::CopyOp& copyop)
    : ComplexShape(other, copyop), _declaration(other._declaration), _values(other._values.size())
{
    copyProperties(other);
}

void Custom::describe(ShapeType& type) const
{
    for (std::size_t i = 0; i < _values.size(); ++i)
    {
        const Property& given = _declaration->kind.properties[i];
        osgSDF::Property& property = given.defaults.size() == 1 ? type.add(given.keyword, _values[i]._v[0])
                                                                : type.add(given.keyword, _values[i]);
        property.between(given.least, given.most).member.offset = static_cast<std::ptrdiff_t>(i);
        property.member.locate = [](PropertyOwner& owner, std::ptrdiff_t index) -> void* {
            return &static_cast<Custom&>(owner)._values[static_cast<std::size_t>(index)];
        };
    }
    type.makeComplex = [](const ComplexRequest& request) -> std::shared_ptr<const ComplexPrimitive> {
        const auto& shape = static_cast<const Custom&>(request.shape);
        const Kind& kind = shape._declaration->kind;
        UserGlslParameters parameters{shape._declaration->code};
        for (const Property& property : kind.properties)
            parameters.uniforms[property.keyword] = shape.getValue(property.keyword);
        parameters.lipschitz = kind.lipschitz;
        if (kind.bounds)
            parameters.bounds = kind.bounds(shape);
        if (parameters.bounds && (!parameters.bounds->valid() || isEndless(*parameters.bounds)))
            throw Error("The bounds of a " + kind.keyword + " must be a valid, finite box.");
        return makeUserGlslPrimitive(parameters, request);
    };
}

const PropertyTable& Custom::getPropertyTable() const
{
    return *_declaration->type;
}

bool Custom::declare(const Kind& kind)
{
    try
    {
        checkKind(kind);
        auto declaration = std::make_unique<Declaration>(Declaration{kind, compileFormula(kind)});
        osg::ref_ptr<Custom> prototype = new Custom(*declaration);
        addType(declaration->type.emplace(*prototype));
        // The registry points to both from here on.
        return declaration.release() && prototype.release();
    }
    catch (const Error& error)
    {
        OSG_WARN << "osgSDF: cannot declare \"" << kind.keyword << "\": " << error.described() << std::endl;
        return false;
    }
}

osg::ref_ptr<Custom> Custom::create(const std::string& keyword)
{
    const ShapeType* type = findType(keyword);
    const osg::ref_ptr<Shape> shape = type ? type->create() : nullptr;
    osg::ref_ptr<Custom> custom = dynamic_cast<Custom*>(shape.get());
    if (!custom)
        OSG_WARN << "osgSDF: no custom shape \"" << keyword << "\" has been declared." << std::endl;
    return custom;
}

const char* Custom::className() const
{
    return _declaration->kind.keyword.c_str();
}

void Custom::setValue(const std::string& keyword, const std::vector<double>& values)
{
    trySetting(*this, [&] {
        if (values.empty() || getValue(keyword).size() != values.size())
            throw Error("A " + _declaration->kind.keyword + " has no property " + keyword + " of " +
                        std::to_string(values.size()) + " numbers.");
        AnyValue value;
        std::copy(values.begin(), values.end(), value.numbers.begin());
        const osgSDF::Property& property = *typeOf(*this).find(keyword);
        property.check(value);
        property.set(*this, value);
    });
}

std::vector<double> Custom::getValue(const std::string& keyword) const
{
    const std::vector<Property>& properties = _declaration->kind.properties;
    for (std::size_t i = 0; i < properties.size(); ++i)
        if (isSameWord(properties[i].keyword, keyword))
            return {_values[i].ptr(), _values[i].ptr() + properties[i].defaults.size()};
    return {};
}

}
