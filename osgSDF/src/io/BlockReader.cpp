// The parser of the SDF block. It keeps its own stack of open shapes, since a tree can be thousands of levels deep.

#include <osgSDF/src/io/Block.h>

#include <osgSDF/src/io/Attributes.h>
#include <osgSDF/src/io/TreeSize.h>
#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/shapes/Registry.h>

namespace osgSDF {

struct Subtree
{
    osg::ref_ptr<Shape> shape;
    TreeSize size = {};
};

struct FileLabels
{
    /** A label has no shape until its shape is closed. */
    std::unordered_map<std::string, Subtree> shapes;
    AttributeLabels attributes;
};

namespace {

/** A shape whose closing brace is still to come, or the block itself. */
struct Scope
{
    Token keyword;
    Keywords given;
    const ShapeType* type = nullptr;
    Subtree subtree = {};
    std::string label = {};
    Keywords givenWithPrefix = Keywords("The shape");
    /** These two go to the shape when it is closed. */
    std::map<const Property*, AnyValue> repeated = {};
    std::vector<AttributeBlock> attributes = {};
    /** For errors: the line on which each text or list begins, by its keyword, and each uniform by its name. */
    std::map<std::string_view, std::size_t> lines = {};
    std::map<std::string, std::size_t> uniformLines = {};
    /** A shape above it absorbs its children. */
    bool isAbsorbed = false;
};

void readVersion(Tokenizer& tokens, const Token& keyword)
{
    const Property property{"Version", Property::Kind::Number, Property::Range::Positive};
    const double version = readValue(tokens, keyword, property).numbers[0];
    if (version != std::floor(version))
        keyword.fail("\"Version " + numberText(version) + "\": Version must be a whole number.");
    if (version > formatVersion)
        keyword.fail("The block has format Version " + numberText(version) + ", and this osgSDF reads up to Version " +
                     std::to_string(formatVersion) + ". Use a newer osgSDF.");
}

/** The Version, a Parameter, or one of the owner's properties. False if the token is none of them. */
bool readCommonSetting(Tokenizer& tokens, const Token& token, Keywords& given, PropertyOwner& owner,
                       ParameterSet& parameters, const osgDB::Options* options)
{
    if (token.is("Parameter"))
        readParameter(tokens, token, parameters);
    else if (const Property* setting = given.match(token, PropertyTable::of(owner)))
        setting->set(owner, readValue(tokens, token, *setting, options));
    else if (given.match(token, "Version"))
        readVersion(tokens, token);
    else
        return false;
    return true;
}

class BlockReader
{
public:
    BlockReader(std::streambuf& text, const osgDB::Options* options, FileLabels& labels, PropertyOwner* owner)
        : _tokens(text), _options(options), _attributes(_tokens, options, labels.attributes), _labels(labels.shapes)
    {
        _block.owner = owner;
    }

    Block read()
    {
        _scopes.push_back({_tokens.peek(), Keywords("The SDF block")});
        _tokens.expectOpen("SDF");
        for (Token token = _tokens.take(); token.kind != Token::Kind::Close || _scopes.size() > 1;
             token = _tokens.take())
        {
            if (token.kind == Token::Kind::Close)
                closeShape();
            else if (token.kind == Token::Kind::End)
                _scopes.back().keyword.fail(_scopes.back().given.owner() + " has no closing brace.");
            else if (token.kind != Token::Kind::Word)
                token.fail("Expected a property or a shape, but found " + token.quoted() + ".");
            else if (!(_scopes.back().type ? readProperty(token) : readSetting(token)) && !readChild(token))
                failUnknown(token);
        }
        evaluateExpressions();
        return std::move(_block);
    }

private:
    /** At the end, since a Parameter may stand anywhere in the block. */
    void evaluateExpressions()
    {
        _block.parameters.resolve();
        Reevaluation all(_block.parameters);
        all.add(settings());
        for (const Scope& scope : _deferred)
            all.add(*scope.subtree.shape);
        for (const osg::ref_ptr<ShapeAttribute>& attribute : _attributes.withTerms())
            all.add(*attribute);
        all.commit();
        for (std::size_t i = 0; _block.instances && i < _block.instances->size(); ++i)
            if (Instance& instance = (*_block.instances)[i]; instance.source)
                instance = *reevaluated(*instance.source, _block.parameters);
        for (const Scope& scope : _deferred)
            if (_isChecked)
                build(scope);
    }

    PropertyOwner& settings() { return _block.owner ? *_block.owner : _block.settings; }

    bool readSetting(const Token& token)
    {
        Keywords& given = _scopes.back().given;
        if (_tokens.peek().kind == Token::Kind::Open && findType(token.text))
            return false;
        if (readCommonSetting(_tokens, token, given, settings(), _block.parameters, _options))
            return true;
        if (token.is("Unchecked") && _tokens.peek().kind != Token::Kind::Open && given.match(token, "Unchecked"))
            _isChecked = !readFlag(token, "Unchecked");
        else if (!_block.owner && given.match(token, "Instances"))
            _block.instances = readInstances(_tokens);
        else
            return false;
        return true;
    }

    bool readFlag(const Token& token, std::string_view keyword)
    {
        return readValue(_tokens, token, {keyword, Property::Kind::Choice, {}, {"FALSE", "TRUE"}}).numbers[0] != 0.0;
    }

    /** The keywords that an application may have declared too. A brace, or else our prefix, tells them apart. */
    bool readShadowable(Token token)
    {
        Scope& scope = _scopes.back();
        Shape& shape = *scope.subtree.shape;
        const bool isOurs = isSameWord(std::string_view(token.text).substr(0, ownPrefix.size()), ownPrefix);
        token.text.erase(0, isOurs ? ownPrefix.size() : 0);
        const bool isBlock = token.is("Material") || token.is("Medium");
        if (!isBlock && !token.is("Hidden") && !token.is("UserData"))
            return false;
        const bool isTheirs = _tokens.peek().kind == Token::Kind::Open
                                  ? !isBlock || (shape.asOperator() && findType(token.text))
                                  : scope.type->find(token.text) != nullptr;
        if (isTheirs && !isOurs)
            return false;
        // Their property of that name may be given as well.
        Keywords& given = isTheirs ? scope.givenWithPrefix : scope.given;
        if (isBlock)
            scope.attributes.push_back(_attributes.readBlock(token));
        else if (given.match(token, "Hidden"))
            shape.setHidden(readFlag(token, "Hidden"));
        else if (given.match(token, "UserData"))
            _block.userData.emplace_back(&shape, readUserData(_tokens, token));
        return true;
    }

    bool readProperty(const Token& token)
    {
        Scope& scope = _scopes.back();
        Shape& shape = *scope.subtree.shape;
        if (readShadowable(token))
            return true;
        const Property* own = scope.type->find(token.text);
        const bool mayBeShape =
            mayBeShadowed(*scope.type) || scope.type->isComplexOperator || (own && own->mayBeShadowed);
        if (mayBeShape && _tokens.peek().kind == Token::Kind::Open && findType(token.text))
            return false;
        if (const Property* property = scope.given.match(token, *scope.type))
            readOwnProperty(token, *property);
        else if (scope.given.match(token, "Name"))
            shape.setName(_tokens.takeString("Name"));
        else if (scope.given.match(token, "Id"))
            readLabel(token);
        else
            return _attributes.readShortForm(token, shape, scope.given);
        return true;
    }

    void readOwnProperty(const Token& keyword, const Property& property)
    {
        Scope& scope = _scopes.back();
        if (property.hasEntries())
            scope.lines[property.keyword] = _tokens.peek().line;
        AnyValue value = readValue(_tokens, keyword, property, _options);
        if (!property.mayRepeat())
            return property.set(*scope.subtree.shape, std::move(value));

        std::vector<Entry>& entries = scope.repeated[&property].entries;
        const std::string& name = value.entries.front().text;
        if (property.kind == Property::Kind::Named && !scope.uniformLines.try_emplace(name, keyword.line).second)
            keyword.fail(scope.given.owner() + " has " + std::string(property.keyword) + " " + name + " twice.");
        if (entries.size() == property.items.most)
            keyword.fail(scope.given.owner() + " passes the limit of " + std::to_string(entries.size()) + " of " +
                         std::string(property.keyword) + ".");
        for (const Term& term : value.terms)
            scope.repeated[&property].terms.push_back({entries.size(), term.index, term.expression, term.line});
        entries.push_back(std::move(value.entries.front()));
    }

    void readLabel(const Token& keyword)
    {
        const Token label = _tokens.takeLabel(keyword);
        _scopes.back().label = lowerCase(label.text);
        if (!_ownLabels.insert(_scopes.back().label).second)
            label.fail("The Id " + label.quoted() + " is already taken in this block.");
        _labels[_scopes.back().label] = {};
    }

    bool readChild(const Token& token)
    {
        if (token.is("Use"))
        {
            checkRoom(token);
            const Token label = _tokens.takeLabel(token);
            const auto found = _labels.find(lowerCase(label.text));
            if (found == _labels.end())
                label.fail("No earlier shape in this file has the Id " + label.quoted() + ".");
            if (!found->second.shape)
                label.fail("Use " + label.quoted() + " stands inside the shape that it names. That cycle has no end.");
            countShapes(token, found->second.size.count);
            addChild(token, found->second);
            return true;
        }
        const ShapeType* found = findType(token.text);
        if (!found)
            return false;
        checkRoom(token);
        checkLevels(token, 1);
        countShapes(token, 1);
        _tokens.expectOpen(found->keyword);
        if (const auto excess =
                _scopes.size() == 1 && _isChecked ? _tokens.findExcess(maxShapes - 1, maxLevels) : std::nullopt)
            excess->fail(tooManyShapes());
        const Scope& parent = _scopes.back();
        const bool isAbsorbed = parent.isAbsorbed || (parent.type && absorbsChildren(*parent.type));
        _scopes.push_back({token, Keywords(found->keyword), found, {found->create()}});
        _scopes.back().isAbsorbed = isAbsorbed;
        return true;
    }

    void closeShape()
    {
        Scope scope = std::move(_scopes.back());
        _scopes.pop_back();
        auto& [shape, size] = scope.subtree;
        for (auto& [property, value] : scope.repeated)
            property->set(*shape, std::move(value));
        for (const AttributeBlock& block : scope.attributes)
        {
            block.applyTo(*shape);
            if (block.userData > 0.0)
                _block.userData.emplace_back(block.keyword.is("Material") ? static_cast<osg::Object*>(block.material)
                                                                          : block.medium.get(),
                                             block.userData);
        }
        const std::size_t counted = size.count;
        if (_isChecked)
            scope.keyword.blame([&] { scope.subtree.size.close(*scope.type); });
        const bool isDeferred = ShapeAccess::mayHaveTerms(*shape);
        if (_isChecked && !isDeferred)
            build(scope);
        countShapes(scope.keyword, size.count - counted);
        if (!scope.label.empty())
            _labels[scope.label] = scope.subtree;
        addChild(scope.keyword, scope.subtree);
        if (isDeferred)
            _deferred.push_back(std::move(scope));
    }

    /** An error in a source or a model then fails the load, and not the first frame. */
    static void build(const Scope& scope)
    {
        std::shared_ptr<const ComplexPrimitive> complex;
        try
        {
            complex = checkBuild(*scope.subtree.shape, scope.isAbsorbed);
        }
        catch (const Error& error)
        {
            const auto found = scope.lines.find(error.keyword);
            const std::size_t start = found == scope.lines.end() ? scope.keyword.line : found->second;
            throw Error(error.what(), {}, start + std::max<std::size_t>(error.line, 1) - 1);
        }
        if (!complex)
            return;
        for (const auto& [name, reason] : complex->rejectedUniforms)
            throw Error(reason, {}, scope.uniformLines.at(name));
    }

    void checkRoom(const Token& child) const
    {
        const Scope& scope = _scopes.back();
        const Operator* group = scope.type ? scope.subtree.shape->asOperator() : nullptr;
        if (scope.type && !group)
            child.fail(scope.given.owner() + " cannot hold " + child.quoted() + ". Is a closing brace missing?");
        if (group ? group->getNumChildren() == scope.type->mostChildren() : _block.shape.valid())
            child.fail(scope.given.owner() +
                       (group && group->getNumChildren() == 2
                            ? " holds two shapes, and " + child.quoted() + " is a third"
                            : " holds one shape, and " + child.quoted() + " is a second") +
                       ". Put them in a Union.");
    }

    void checkLevels(const Token& child, unsigned levels) const
    {
        if (_scopes.size() - 1 + levels > maxLevels)
            child.fail("Shapes nest deeper than the limit of " + std::to_string(maxLevels) + " levels.");
    }

    void countShapes(const Token& child, std::size_t shapes)
    {
        _shapeCount += shapes;
        if (_isChecked && _shapeCount > maxShapes)
            child.fail(tooManyShapes());
    }

    void addChild(const Token& token, const Subtree& child)
    {
        checkLevels(token, ShapeAccess::levels(*child.shape));
        Subtree& parent = _scopes.back().subtree;
        parent.size.addChild(child.size);
        if (parent.shape)
            parent.shape->asOperator()->addChild(child.shape.get());
        else
            _block.shape = child.shape;
    }

    [[noreturn]] void failUnknown(const Token& token)
    {
        const PropertyTable& ofNode = PropertyTable::of(settings());
        if (token.is("Parameter"))
            token.fail("A Parameter belongs to the whole node. Put it in the SDF block, outside any shape.");
        if (const Property* setting = ofNode.find(token.text))
            token.fail(std::string(setting->keyword) +
                       " is a setting of the whole node. Put it in the SDF block, outside any shape.");
        std::vector<std::string_view> ofShapes{"Material", "Medium"};
        PropertyTable::of(Material::getDefault()).listKeywords(ofShapes);
        PropertyTable::of(Medium::getDefault()).listKeywords(ofShapes);
        for (const std::string_view keyword : ofShapes)
            if (token.is(keyword))
                token.fail(std::string(keyword) + " belongs to a shape. Put it between the braces of one.");

        const Scope& scope = _scopes.back();
        std::vector<std::string_view> keywords{scope.type ? "Name" : "Version"};
        if (!scope.type)
            keywords.emplace_back("Parameter");
        if (scope.type || !_block.owner)
            keywords.emplace_back(scope.type ? "Id" : "Instances");
        (scope.type ? *scope.type : ofNode).listKeywords(keywords);
        if (scope.type)
        {
            keywords.insert(keywords.end(), ofShapes.begin(), ofShapes.end());
            keywords.emplace_back("Hidden");
        }
        const bool takesShapes = !scope.type || scope.type->mostChildren() > 0;
        if (takesShapes)
        {
            keywords.emplace_back("Use");
            for (const ShapeType* type : allTypes())
                keywords.push_back(type->keyword);
        }
        token.fail(scope.given.owner() + " has no property " + (takesShapes ? "or shape " : "") + token.quoted() + "." +
                   suggestion(token.text, keywords));
    }

    Tokenizer _tokens;
    const osgDB::Options* _options;
    AttributeReader _attributes;
    Block _block;
    std::vector<Scope> _scopes;
    /** The closed shapes that have expressions at or below them, children first. */
    std::vector<Scope> _deferred;
    LoadScope _loadScope;
    std::unordered_map<std::string, Subtree>& _labels;
    std::unordered_set<std::string> _ownLabels;
    std::size_t _shapeCount = 0;
    /** A tree that cannot be drawn is an error. */
    bool _isChecked = true;
};

}

std::shared_ptr<FileLabels> makeFileLabels()
{
    return std::make_shared<FileLabels>();
}

Block readSettingsBlock(std::streambuf& text, PropertyOwner& owner, const osgDB::Options* options)
{
    Block block;
    Tokenizer tokens(text);
    const Token start = tokens.peek();
    const PropertyTable& table = PropertyTable::of(owner);
    Keywords given(table.keyword);
    tokens.expectOpen("SDF");
    for (Token token = tokens.take(); token.kind != Token::Kind::Close; token = tokens.take())
    {
        if (token.kind == Token::Kind::End)
            start.fail("The SDF block has no closing brace.");
        if (readCommonSetting(tokens, token, given, owner, block.parameters, options))
            continue;
        if (findType(token.text))
            token.fail("A " + given.owner() + " holds no shape. Put it in an SDFNode among the Children.");
        std::vector<std::string_view> keywords{"Version", "Parameter"};
        table.listKeywords(keywords);
        token.fail(given.owner() + " has no setting " + token.quoted() + "." + suggestion(token.text, keywords));
    }
    block.parameters.resolve();
    Reevaluation settings(block.parameters);
    settings.add(owner);
    settings.commit();
    return block;
}

Block readBlock(std::streambuf& text, const osgDB::Options* options, FileLabels* labels, PropertyOwner* owner)
{
    FileLabels own;
    return BlockReader(text, options, labels ? *labels : own, owner).read();
}

}
