
#include <osgSDF/src/io/Keywords.h>
#include <osgSDF/src/io/Values.h>
#include <osgSDF/src/shapes/Registry.h>

namespace osgSDF {
namespace {

/** The braces are optional: people copy them along with a MatrixTransform's numbers. */
AnyValue readMatrix(Tokenizer& tokens, const Token& keyword)
{
    const bool hasBraces = tokens.peek().kind == Token::Kind::Open;
    if (hasBraces)
        tokens.take();
    AnyValue value{{}, {{}}};
    const std::size_t count = (value.entries[0].numbers = readNumberList(tokens, "Matrix", 16, &value.terms)).size();
    if (count != 16 || (hasBraces && tokens.take().kind != Token::Kind::Close))
        keyword.fail("Matrix takes 16 numbers, row by row, but has " + (count > 16 ? "more" : std::to_string(count)) +
                     ".");
    return value;
}

Instance readInstance(Tokenizer& tokens, const Token& keyword)
{
    InstanceProperties source;
    const PropertyTable& table = PropertyTable::of(source);
    Keywords given("Instance");
    tokens.expectOpen("Instance");
    for (Token token = tokens.take(); token.kind != Token::Kind::Close; token = tokens.take())
    {
        const Property* property = given.match(token, table);
        if (!property)
            token.fail("Instance has no property " + token.quoted() + "." +
                       suggestion(token.text, {"Matrix", "Scale", "Rotation", "Position", "Color"}));
        property->set(source, property->hasEntries() ? readMatrix(tokens, token) : readValue(tokens, token, *property));
    }
    if (given.has("Matrix") && given.count() > (source.color.isSet ? 2 : 1))
        keyword.fail("An Instance has either a Matrix, or Scale, Rotation and Position.");
    Instance instance;
    if (Property::hasTerms(source))
        instance.source = std::make_shared<const InstanceProperties>(source);
    else
        keyword.blame([&] { instance = source.instance(); });
    return instance;
}

std::string sourceText(const InstanceProperties& source, const ParameterSet& parameters)
{
    std::string text;
    for (const Property& property : PropertyTable::of(source).properties)
    {
        AnyValue value = property.get(source);
        value.terms = savedTerms(property, source, parameters);
        if (property.isDefault(value) && value.terms.empty())
            continue;
        if (!property.hasEntries())
            text += " " + propertyText(property, value.numbers, value.terms);
        for (const std::string& line : entryLines(property, value))
            text += " " + line;
    }
    return text;
}

}

std::vector<Instance> readInstances(Tokenizer& tokens)
{
    std::vector<Instance> instances;
    tokens.expectOpen("Instances");
    if (const std::optional<Token> excess = tokens.findExcess(maxInstances, 1))
        excess->fail(tooManyInstances);
    for (Token token = tokens.take(); token.kind != Token::Kind::Close; token = tokens.take())
    {
        if (!token.is("Instance"))
            token.fail("Expected Instance or a closing brace, but found " + token.quoted() + ".");
        if (instances.size() == maxInstances)
            token.fail(tooManyInstances);
        instances.push_back(readInstance(tokens, token));
    }
    return instances;
}

void writeInstances(const std::vector<Instance>& instances, const ParameterSet& parameters,
                    const std::function<void(const std::string&)>& writeLine)
{
    const std::vector<Property>& properties = commonProperties().properties;
    writeLine("Instances {");
    for (const Instance& instance : instances)
    {
        if (instance.source)
        {
            writeLine("  Instance {" + sourceText(*instance.source, parameters) + " }");
            continue;
        }
        std::string line = "  Instance { ";
        const osg::Vec3d position = instance.matrix.getTrans();
        const bool onlyMoves = instance.matrix == osg::Matrixd::translate(position);
        line += onlyMoves ? propertyText(properties[ShapeType::position], {position.x(), position.y(), position.z()})
                          : "Matrix";
        for (int i = 0; i < 16 && !onlyMoves; ++i)
            line += (i % 4 == 0 && i > 0 ? "  " : " ") + numberText(instance.matrix.ptr()[i]);
        if (instance.color)
            line += " " +
                    propertyText(properties[ShapeType::color], MemberTraits<osg::Vec4>::erase(*instance.color).numbers);
        writeLine(line + " }");
    }
    writeLine("}");
}

}
