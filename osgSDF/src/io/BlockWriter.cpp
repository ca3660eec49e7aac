#include <osgSDF/src/io/Block.h>

#include <osgSDF/src/io/Attributes.h>
#include <osgSDF/src/io/TreeSize.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/shapes/Registry.h>

namespace osgSDF {
namespace {

/** Deeper shapes are not indented further, or a deep tree's file would grow with the square of its depth. */
constexpr std::size_t deepestIndent = 32;
constexpr int expressionsVersion = 2;

bool namesFile(const Property& property)
{
    return property.kind >= Property::Kind::File && property.kind <= Property::Kind::Loaded;
}

/** Nothing if what the file holds is to be saved in its place. */
std::optional<std::string> savedName(const Entry& entry, const WriteContext& context)
{
    if (context.embedsFiles || (!entry.path.empty() && entry.path == context.target))
        return {};
    return context.folder ? nameFrom(*context.folder, entry) : entry.text;
}

/** The shape, or a copy that needs no text file or model. An image needs no copy, as its entry has the pixels. */
osg::ref_ptr<const Shape> withFileEmbedded(const Shape& shape, const WriteContext& context)
{
    const ShapeType& type = declaredTypeOf(shape);
    const AnyValue file = type.embedFile ? type.find("File")->get(shape) : AnyValue();
    if (file.entries.empty() || savedName(file.entries[0], context))
        return &shape;
    const osg::ref_ptr<Shape> copy = osg::clone(&shape);
    type.embedFile(*copy);
    return copy;
}

/** The text of a shape or an attribute: numbers go on its first line, and each entry on lines of its own. */
struct Text
{
    const WriteContext& context;
    const ParameterSet& parameters;
    std::string head = {};
    std::vector<std::string> body = {};

    void addName(const osg::Object& object)
    {
        head += object.getName().empty() ? "" : " Name " + stringText(object.getName());
    }

    AnyValue valueOf(const Property& property, const PropertyOwner& owner) const
    {
        AnyValue value = property.get(owner);
        value.terms = savedTerms(property, owner, parameters);
        return value;
    }

    /** For a file that cannot be embedded. */
    std::string requiredName(const Entry& entry) const
    {
        if (!entry.path.empty() && entry.path == context.target)
            throw Error("It would replace \"" + entry.text + "\", which one of its own shapes reads.");
        return context.folder ? nameFrom(*context.folder, entry).value_or(entry.text) : entry.text;
    }

    /** Leaves out a default. */
    void add(const Property& property, AnyValue value)
    {
        if (property.isDefault(value) && value.terms.empty())
            return;
        for (Entry& entry : value.entries)
            if (namesFile(property) && !entry.text.empty())
                entry.text = property.load ? requiredName(entry) : savedName(entry, context).value_or("");
        if (!property.hasEntries())
            head += " " + propertyText(property, value.numbers, value.terms);
        for (const std::string& line : entryLines(property, value))
            body.push_back("  " + line);
    }

    void addAll(const PropertyOwner& owner)
    {
        for (const Property& property : PropertyTable::of(owner).properties)
            add(property, valueOf(property, owner));
    }
};

/** An edit to a source can leave behind the values of uniforms that it no longer has, which would fail the load. */
void dropRejectedUniforms(const Shape& shape, AnyValue& uniforms)
{
    const std::shared_ptr<const ComplexPrimitive> complex = complexOf(shape);
    const AnyValue all = std::exchange(uniforms, {});
    for (std::size_t i = 0; i < all.entries.size(); ++i)
    {
        if (complex->rejectedUniforms.count(all.entries[i].text) != 0)
            continue;
        for (const Term& term : all.terms)
            if (term.entry == i)
                uniforms.terms.push_back({uniforms.entries.size(), term.index, term.expression});
        uniforms.entries.push_back(all.entries[i]);
    }
}

class ShapeWriter
{
public:
    ShapeWriter(const std::function<void(const std::string&)>& writeLine, const WriteContext& context,
                const ParameterSet& parameters, bool isChecked)
        : _writeLine(writeLine), _context(context), _parameters(parameters), _isChecked(isChecked)
    {
    }

    std::vector<const osg::UserDataContainer*> writeTree(const Shape& root)
    {
        ++_uses[&root].count;
        // Only a shape with several references can have several uses.
        findShape(root, [&](const Shape& shape) {
            for (const ShapeAttribute* attribute : attributesOf(shape))
                if (attribute && !ShapeAccess::isImplicit(*attribute))
                    ++_uses[attribute].count;
            const Operator* group = shape.asOperator();
            for (unsigned i = 0; group && i < group->getNumChildren(); ++i)
                if (group->getChild(i)->referenceCount() > 1)
                    ++_uses[group->getChild(i)].count;
            return false;
        });
        for (begin(root); !_open.empty();)
        {
            const Shape* child = _open.back().first->getChild(_open.back().second++);
            if (!child)
                _open.pop_back();
            child ? begin(*child) : write("}");
        }
        return std::move(_userData);
    }

private:
    struct Uses
    {
        unsigned count = 0;
        /** Empty until the object has been written. */
        std::string label;
    };

    void write(const std::string& text) const
    {
        _writeLine(std::string(2 * std::min(_open.size(), deepestIndent), ' ') + text);
    }

    /** The label under which an object has been written, in this block or an earlier one, or else nothing. */
    std::string earlierLabel(const osg::Object& object, const Uses& uses) const
    {
        const unsigned id = uses.label.empty() && _context.idOf ? _context.idOf(object, false) : 0;
        return id > 0 ? "shared" + std::to_string(id) : uses.label;
    }

    template <class Object>
    bool isInOtherBlock(const Object& object, const Uses& uses) const
    {
        return _context.idOf && ShapeAccess::useCount(object) > uses.count &&
               ShapeAccess::isUsedBy(object, _context.isOtherNode);
    }

    template <class Object>
    std::string newLabel(const Object& object, Uses& uses, const std::string& kind, unsigned& count) const
    {
        return uses.label = isInOtherBlock(object, uses) ? "shared" + std::to_string(_context.idOf(object, true))
                                                         : kind + std::to_string(++count);
    }

    static std::string spelt(const Shape& shape, const std::string& keyword)
    {
        return isShadowed(shape, keyword) ? std::string(ownPrefix) + keyword : keyword;
    }

    std::string userDataText(const osg::Object& object, const std::string& keyword)
    {
        if (!hasUserData(object))
            return "";
        _userData.push_back(object.getUserDataContainer());
        return " " + keyword + " " + std::to_string(_userData.size());
    }

    void begin(const Shape& shape)
    {
        const ShapeType& type = declaredTypeOf(shape);
        const bool isTheirs = mayBeShadowed(type) && findType(type.keyword) != &type;
        Text text{_context, _parameters, std::string(isTheirs ? ownPrefix : "").append(type.keyword) + " {"};
        if (const auto uses = _uses.find(&shape); uses != _uses.end())
        {
            if (const std::string label = earlierLabel(shape, uses->second); !label.empty())
                return write("Use " + label);
            if (uses->second.count > 1 || isInOtherBlock(shape, uses->second))
                text.head += " Id " + newLabel(shape, uses->second, "shape", _shapeLabels);
        }
        text.addName(shape);
        text.head += shape.getHidden() ? " " + spelt(shape, "Hidden") + " TRUE" : "";
        text.head += shape.getUserDataContainer() ? userDataText(shape, spelt(shape, "UserData")) : "";
        const osg::ref_ptr<const Shape> saved = type.embedFile ? withFileEmbedded(shape, _context) : nullptr;
        // The shape's own properties come before the common ones.
        for (std::size_t i = 0; i < type.properties.size(); ++i)
        {
            const Property& property = type.properties[(i + ShapeType::commonCount) % type.properties.size()];
            AnyValue value = text.valueOf(property, saved ? *saved : shape);
            if (_isChecked && type.makeComplex && property.kind == Property::Kind::Named && !value.entries.empty())
                dropRejectedUniforms(shape, value);
            text.add(property, std::move(value));
        }
        Text attributes{_context, _parameters};
        for (const ShapeAttribute* attribute : attributesOf(shape))
            if (attribute)
                addAttribute(shape, *attribute, attributes);

        const bool isChildless = absorbsChildren(type) && shape.asOperator()->getNumChildren() == 0;
        const Operator* group = isChildless ? nullptr : shape.asOperator();
        const bool isOneLine = !group && text.body.empty() && attributes.body.empty();
        write(text.head + attributes.head + (isOneLine ? " }" : ""));
        for (const Text* part : {&attributes, &text})
            for (const std::string& line : part->body)
                write(line);
        if (group)
            _open.emplace_back(group, 0);
        else if (!isOneLine)
            write("}");
    }

    void addAttribute(const Shape& shape, const ShapeAttribute& attribute, Text& text)
    {
        if (!needsBlock(attribute))
            return text.addAll(attribute);
        const bool isKindsName = shape.asOperator() && isShadowed(shape, attribute.className());
        Text block{_context, _parameters,
                   "  " + std::string(isKindsName ? ownPrefix : "") + attribute.className() + " {"};
        Uses& uses = _uses[&attribute];
        if (const std::string label = earlierLabel(attribute, uses); !label.empty())
            return text.body.push_back(block.head + " Use " + label + " }");
        if (!ShapeAccess::isImplicit(attribute))
            block.head += " Id " + newLabel(attribute, uses, lowerCase(attribute.className()), _attributeLabels);
        block.addName(attribute);
        block.head += userDataText(attribute, "UserData");
        block.addAll(attribute);
        text.body.push_back(block.head + (block.body.empty() ? " }" : ""));
        for (const std::string& line : block.body)
            text.body.push_back("  " + line);
        if (!block.body.empty())
            text.body.emplace_back("  }");
    }

    const std::function<void(const std::string&)>& _writeLine;
    const WriteContext& _context;
    const ParameterSet& _parameters;
    bool _isChecked;
    std::vector<const osg::UserDataContainer*> _userData;
    std::unordered_map<const osg::Object*, Uses> _uses;
    unsigned _shapeLabels = 0;
    unsigned _attributeLabels = 0;
    /** Each open operator, and its next child. */
    std::vector<std::pair<const Operator*, unsigned>> _open;
};

int versionOf(const PropertyOwner& owner, const ParameterSet& parameters)
{
    int version = 1;
    for (const Property& property : PropertyTable::of(owner).properties)
        if (!savedTerms(property, owner, parameters).empty())
            version = std::max({version, property.version, expressionsVersion});
        else if (property.version > version && !property.isDefault(property.get(owner)))
            version = property.version;
    return version;
}

/** The lowest format Version that has all that a block uses. */
int versionOf(const Block& block, const PropertyOwner& settings)
{
    const auto hasSource = [](const Instance& instance) { return instance.source != nullptr; };
    if (!block.parameters.items().empty() ||
        (block.instances && std::any_of(block.instances->begin(), block.instances->end(), hasSource)))
        return expressionsVersion;
    int version = versionOf(settings, block.parameters);
    if (block.shape)
        findShape(*block.shape, [&](const Shape& shape) {
            const ShapeType& type = declaredTypeOf(shape);
            const bool hasProfiles = absorbsChildren(type) && shape.asOperator()->getNumChildren() > 0;
            version = std::max({version, type.version, hasProfiles ? 2 : 1, versionOf(shape, block.parameters)});
            for (const ShapeAttribute* attribute : attributesOf(shape))
                version = attribute ? std::max(version, versionOf(*attribute, block.parameters)) : version;
            return version == formatVersion;
        });
    return version;
}

void writeSettings(const Block& block, const std::function<void(const std::string&)>& writeLine,
                   const WriteContext& context)
{
    const PropertyOwner& owner = block.owner ? *block.owner : static_cast<const PropertyOwner&>(block.settings);
    writeLine("Version " + std::to_string(versionOf(block, owner)));
    for (const ParameterSet::Item& item : block.parameters.items())
        writeLine(parameterText(item));
    for (const Property& setting : PropertyTable::of(owner).properties)
    {
        Text text{context, block.parameters};
        text.add(setting, text.valueOf(setting, owner));
        if (!text.head.empty())
            writeLine(text.head.substr(1));
        for (const std::string& line : text.body)
            writeLine(line.substr(2));
    }
}

}

std::vector<const osg::UserDataContainer*>
writeBlock(const Block& block, const std::function<void(const std::string&)>& writeLine, const WriteContext& context)
{
    writeSettings(block, writeLine, context);
    const bool isChecked = !block.shape || passesChecks(*block.shape);
    if (!isChecked)
        writeLine("Unchecked TRUE");
    std::vector<const osg::UserDataContainer*> userData;
    if (block.shape)
        userData = ShapeWriter(writeLine, context, block.parameters, isChecked).writeTree(*block.shape);
    if (block.instances)
        writeInstances(*block.instances, block.parameters, writeLine);
    return userData;
}

}
