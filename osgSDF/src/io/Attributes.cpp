#include <osgSDF/src/io/Attributes.h>

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/shapes/Registry.h>

#include <osg/UserDataContainer>

namespace osgSDF {
namespace {

[[noreturn]] void failUnknown(const Token& token, const Token& keyword, const std::string& title)
{
    if (token.kind == Token::Kind::End)
        keyword.fail(title + " has no closing brace.");
    std::vector<std::string_view> known{"Id", "Use", "Name"};
    PropertyTable::of(Medium::getDefault()).listKeywords(known);
    if (keyword.is("Material"))
        PropertyTable::of(Material::getDefault()).listKeywords(known);
    token.fail(title + " has no property " + token.quoted() + "." + suggestion(token.text, known));
}

}

bool needsBlock(const ShapeAttribute& attribute)
{
    const auto* material = dynamic_cast<const Material*>(&attribute);
    return !ShapeAccess::isImplicit(attribute) || !attribute.getName().empty() || hasUserData(attribute) ||
           (material && (material->hasColor() || material->isMetallicRoughness()));
}

bool hasUserData(const osg::Object& object)
{
    const osg::UserDataContainer* data = object.getUserDataContainer();
    return data && (data->getNumUserObjects() > 0 || data->getNumDescriptions() > 0 ||
                    dynamic_cast<const osg::Object*>(data->getUserData()));
}

double readUserData(Tokenizer& tokens, const Token& keyword)
{
    return readValue(tokens, keyword,
                     Property{"UserData", Property::Kind::Number, Property::Range::Whole}.between(1, 1e9))
        .numbers[0];
}

bool isShadowed(const Shape& shape, std::string_view keyword)
{
    return (shape.asOperator() && findType(keyword)) || declaredTypeOf(shape).find(keyword);
}

void AttributeBlock::applyTo(Shape& shape) const
{
    if ((material && shape.getMaterial()) || (medium && shape.getMedium()))
        keyword.fail(std::string(shape.className()) + " has the properties of its " +
                     (material && shape.getMaterial() ? "Material" : "Medium") +
                     " both in this block and outside it. Put them all in one block.");
    if (material)
        shape.setMaterial(material.get());
    if (medium)
        shape.setMedium(medium.get());
    for (ShapeAttribute* attribute : std::array<ShapeAttribute*, 2>{material.get(), medium.get()})
        if (attribute)
            ShapeAccess::setImplicit(*attribute, !isShared);
}

template <class Holder>
bool AttributeReader::readProperty(const Token& token, Holder& holder, Keywords& given, bool takesMaterial)
{
    const Property* property = takesMaterial ? given.match(token, PropertyTable::of(Material::getDefault())) : nullptr;
    ShapeAttribute* attribute = nullptr;
    if (property)
        attribute = holder.getOrCreateMaterial();
    else if ((property = given.match(token, PropertyTable::of(Medium::getDefault()))))
        attribute = holder.getOrCreateMedium();
    else
        return false;
    const bool hadTerms = Property::hasTerms(*attribute);
    property->set(*attribute, readValue(_tokens, token, *property, _options));
    if (!hadTerms && Property::hasTerms(*attribute))
        _withTerms.emplace_back(attribute);
    return true;
}

bool AttributeReader::readShortForm(const Token& token, Shape& shape, Keywords& given)
{
    const bool isShape = _tokens.peek().kind == Token::Kind::Open && findType(token.text);
    return !isShape && readProperty(token, shape, given, true);
}

AttributeBlock AttributeReader::readBlock(const Token& keyword)
{
    const bool isMaterial = keyword.is("Material");
    Keywords given(isMaterial ? "Material" : "Medium");
    AttributeBlock block{keyword};
    std::optional<Token> label;
    std::string name;
    _tokens.expectOpen(given.owner());
    for (Token token = _tokens.take(); token.kind != Token::Kind::Close; token = _tokens.take())
    {
        if (given.match(token, "Id") || given.match(token, "Use"))
            label = _tokens.takeLabel(token);
        else if (given.match(token, "Name"))
            name = _tokens.takeString("Name");
        else if (given.match(token, "UserData"))
            block.userData = readUserData(_tokens, token);
        else if (!readProperty(token, block, given, isMaterial))
            failUnknown(token, keyword, given.owner());
    }

    const std::string key = label ? given.owner() + " " + lowerCase(label->text) : "";
    if (given.has("Use"))
    {
        if (given.count() > 1)
            keyword.fail("A " + given.owner() + " with Use is that same one again, so it takes nothing else.");
        const auto found = _labels.find(key);
        if (found == _labels.end())
            label->fail("No earlier " + given.owner() + " in this file has the Id " + label->quoted() + ".");
        return {keyword, found->second.material, found->second.medium, true};
    }
    if (isMaterial)
        block.getOrCreateMaterial()->setName(name);
    else
        block.getOrCreateMedium()->setName(name);
    block.isShared = label.has_value();
    if (label && !_own.insert(key).second)
        label->fail("The Id " + label->quoted() + " is already taken by a " + given.owner() + " in this block.");
    if (label)
        _labels.insert_or_assign(key, block);
    return block;
}

}
