#include "Parser.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace scad {
namespace {

constexpr unsigned mostLevels = 1000;
constexpr std::size_t mostStatements = 1000000;
constexpr std::size_t mostValues = 10000000;
constexpr std::size_t mostLabelBytes = 4096;

struct Module
{
    std::string_view name;
    Kind kind;
    /** Of what it makes, and of its children. 0 is either, and -1 is no children. */
    int dimension, childDimension;
    /** Each is followed by a space. The first may go without its name. */
    std::string_view arguments;
};

constexpr Module modules[] = {
    {"group", Kind::Union, 0, 0, ""},
    {"multmatrix", Kind::Multmatrix, 0, 0, "m "},
    {"color", Kind::Color, 0, 0, "c "},
    {"union", Kind::Union, 0, 0, ""},
    {"render", Kind::Union, 0, 0, ""},
    {"difference", Kind::Difference, 0, 0, ""},
    {"intersection", Kind::Intersection, 0, 0, ""},
    {"intersection_for", Kind::Intersection, 0, 0, ""},
    {"hull", Kind::Hull, 0, 0, ""},
    {"minkowski", Kind::Minkowski, 0, 0, ""},
    {"resize", Kind::Resize, 0, 0, "newsize auto "},
    {"cube", Kind::Cube, 3, -1, "size center "},
    {"sphere", Kind::Sphere, 3, -1, "r "},
    {"cylinder", Kind::Cylinder, 3, -1, "h r1 r2 center "},
    {"polyhedron", Kind::Polyhedron, 3, -1, "points faces "},
    {"surface", Kind::Surface, 3, -1, "file center invert timestamp "},
    {"import", Kind::ImportedSolid, 3, -1, "file layer origin scale center dpi timestamp "},
    {"linear_extrude", Kind::LinearExtrude, 3, 2, "height center twist slices scale file layer origin timestamp "},
    {"rotate_extrude", Kind::RotateExtrude, 3, 2, "angle start file layer origin scale timestamp "},
    {"square", Kind::Square, 2, -1, "size center "},
    {"circle", Kind::Circle, 2, -1, "r "},
    {"polygon", Kind::Polygon, 2, -1, "points paths "},
    {"text", Kind::Text, 2, -1, "text size spacing font direction language script halign valign "},
    {"offset", Kind::Offset, 2, 2, "r delta chamfer "},
    {"projection", Kind::Projection, 2, 3, "cut "},
};

bool takes(const Module& module, const std::string& argument)
{
    return argument == "convexity" || argument == "$fn" || argument == "$fa" || argument == "$fs" ||
           (" " + std::string(module.arguments)).find(" " + argument + " ") != std::string::npos;
}

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool startsName(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' || letter == '$';
}

class Parser
{
public:
    explicit Parser(std::string_view text) : _rest(text) {}

    Document document()
    {
        if (_rest.size() > mostBytes)
            fail("The file is over 64 MiB.");
        skip("\xEF\xBB\xBF");
        Statement root;
        while (skipSpace(), !_rest.empty())
            readChild(root, 0);
        settleDimension(root, modules[0]);
        _document.root = std::move(_onlyPart ? *_onlyPart : root);
        return std::move(_document);
    }

private:
    [[noreturn]] void fail(const std::string& message) const
    {
        throw PlacedError("line " + std::to_string(_line) + ": " + message);
    }

    [[noreturn]] void failToFind(const std::string& wanted) const
    {
        fail("Expected " + wanted + ", and found " +
             (_rest.empty() ? "the end of the file" : excerpt(_rest.substr(0, _rest.find_first_of(" \r\n", 1)))) + ".");
    }

    std::string_view take(std::size_t count)
    {
        const std::string_view taken = _rest.substr(0, count);
        _line += static_cast<unsigned>(std::count(taken.begin(), taken.end(), '\n'));
        _rest.remove_prefix(taken.size());
        return taken;
    }

    bool skip(std::string_view text) { return _rest.substr(0, text.size()) == text && !take(text.size()).empty(); }

    void skipSpace()
    {
        while (true)
        {
            take(_rest.find_first_not_of(" \t\r\n"));
            if (skip("//"))
                take(_rest.find_first_of("\r\n"));
            else if (!skip("/*"))
                return;
            else if (const std::size_t end = _rest.find("*/"); end != std::string_view::npos)
                take(end + 2);
            else
                fail("A comment has no end.");
        }
    }

    bool accept(char mark)
    {
        skipSpace();
        return skip({&mark, 1});
    }

    void expect(char mark)
    {
        if (!accept(mark))
            failToFind(excerpt({&mark, 1}));
    }

    /** Empty if none comes next. */
    std::string_view peekName()
    {
        skipSpace();
        std::size_t size = 0;
        while (size < _rest.size() && (startsName(_rest[size]) || (size > 0 && isDigit(_rest[size]))))
            ++size;
        return _rest.substr(0, size);
    }

    std::string readString()
    {
        std::string string;
        for (std::size_t i = 0; i < _rest.size(); ++i)
        {
            char letter = _rest[i];
            if (letter == '"')
            {
                take(i + 1);
                return string;
            }
            if (letter == '\\' && ++i < _rest.size())
                letter = _rest[i] == 'n' ? '\n' : _rest[i] == 't' ? '\t' : _rest[i] == 'r' ? '\r' : _rest[i];
            string += letter;
        }
        fail("A string has no end.");
    }

    Value readValue(unsigned level)
    {
        if (++_valueCount > mostValues)
            fail("The file has over 10,000,000 values.");
        if (accept('"'))
            return {readString()};
        if (accept('['))
        {
            if (level > 8)
                fail("Lists are nested too deeply.");
            Value::List list;
            readItems(']', [&] { list.push_back(readValue(level + 1)); });
            return {std::move(list)};
        }
        if (skip("undef"))
            return {};
        if (skip("true"))
            return {true};
        if (skip("false"))
            return {false};
        double number = 0.0;
        const auto [end, error] = std::from_chars(_rest.data(), _rest.data() + _rest.size(), number);
        if (error != std::errc())
            failToFind("a value");
        take(end - _rest.data());
        return {number};
    }

    /** OpenSCAD 2021.01 escapes nothing in the string of a text(), so only what follows shows where it ends. */
    Value readLabel()
    {
        skipSpace();
        const std::size_t end = _rest.substr(0, mostLabelBytes).find("\", size = ", 1);
        if (end == std::string_view::npos || _rest[0] != '"' || _rest.substr(0, end).find("text(") < end)
            return readValue(0);
        return {std::string(take(end + 1).substr(1, end - 1))};
    }

    template <class ReadItem>
    void readItems(char end, ReadItem readItem)
    {
        while (!accept(end))
        {
            readItem();
            if (!accept(','))
                return expect(end);
        }
    }

    void readArgument(Statement& statement, const Module& module)
    {
        std::string name(peekName());
        if (name.empty() || name == "undef")
        {
            name = module.arguments.substr(0, module.arguments.find(' '));
            if (name.empty() || !statement.arguments.empty())
                failToFind("an argument's name");
        }
        else
        {
            take(name.size());
            expect('=');
        }
        if (!takes(module, name))
            fail(std::string(module.name) + "'s argument " + excerpt(name) + " is not supported.");
        for (const auto& argument : statement.arguments)
            if (argument.first == name)
                fail(std::string(module.name) + " has " + name + " twice.");
        statement.arguments.emplace_back(name, name == "text" ? readLabel() : readValue(0));
    }

    const Module& readModule()
    {
        const std::string_view name = peekName();
        if (name.empty())
            failToFind("a module's name");
        for (const Module& module : modules)
            if (module.name == name && skip(name))
                return module;
        fail("The module " + excerpt(name) + " is not supported.");
    }

    void settleDimension(Statement& statement, const Module& module)
    {
        int wanted = module.childDimension;
        for (Statement& child : statement.children)
        {
            wanted = wanted == 0 ? child.dimension : wanted;
            if (child.dimension == 0 || child.dimension == wanted)
                continue;
            _document.warnings.push_back(child.place() + " is left out, as in OpenSCAD: it is " +
                                         (wanted == 2 ? "3D among 2D shapes." : "2D among solids."));
            child = {};
        }
        statement.dimension = module.dimension != 0 ? module.dimension : wanted;
        if (statement.kind != Kind::ImportedSolid)
            return;
        const Value* file = statement.find("file");
        const std::string* name = file ? std::get_if<std::string>(&file->content) : nullptr;
        if (name && (extensionOf(*name) == "dxf" || extensionOf(*name) == "svg"))
        {
            statement.kind = Kind::ImportedDrawing;
            statement.dimension = 2;
        }
    }

    void readChild(Statement& parent, unsigned level)
    {
        if (accept(';'))
            return;
        if (level >= mostLevels)
            fail("Statements are nested over 1,000 deep.");
        if (++_statementCount > mostStatements)
            fail("The file has over 1,000,000 statements.");
        bool isBackground = false, isDisabled = false, isOnlyPart = false;
        for (; !_rest.empty() && std::string_view("%#!*").find(_rest[0]) != std::string_view::npos; skipSpace())
        {
            const char mark = take(1)[0];
            isBackground |= mark == '%';
            isDisabled |= mark == '*';
            isOnlyPart |= mark == '!';
        }
        _disabledLevels += isDisabled;
        isOnlyPart = isOnlyPart && _disabledLevels == 0 && !std::exchange(_hasOnlyPart, true);

        Statement& statement = parent.children.emplace_back();
        statement.line = _line;
        const Module& module = readModule();
        statement.kind = module.kind;
        statement.name = module.name;
        expect('(');
        readItems(')', [&] { readArgument(statement, module); });
        if (module.childDimension < 0)
            expect(';');
        else if (!accept('{'))
            readChild(statement, level + 1);
        else
            while (!accept('}'))
                readChild(statement, level + 1);
        settleDimension(statement, module);

        _disabledLevels -= isDisabled;
        if (isOnlyPart)
            _onlyPart = std::move(statement);
        else if (isBackground && !isDisabled)
            _document.backgroundLines.push_back(statement.line);
        if (isOnlyPart || isBackground || isDisabled)
            parent.children.pop_back();
    }

    std::string_view _rest;
    unsigned _line = 1;
    std::size_t _statementCount = 0, _valueCount = 0;
    unsigned _disabledLevels = 0;
    /** The first statement that is marked with !. */
    bool _hasOnlyPart = false;
    std::optional<Statement> _onlyPart;
    Document _document;
};

}

Document parse(std::string_view text)
{
    return Parser(text).document();
}

}
