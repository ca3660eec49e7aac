#include "Syntax.h"

#include <osgDB/FileNameUtils>

#include <algorithm>
#include <stdexcept>

namespace sdfedit {
namespace {

constexpr int maxDepth = 500;
constexpr std::string_view spaces = " \t\r\n";

std::string lower(std::string_view word)
{
    return osgDB::convertToLowerCase(std::string(word));
}

bool isOneOf(const std::string& word, std::initializer_list<std::string_view> words)
{
    return std::find(words.begin(), words.end(), word) != words.end();
}

std::size_t lengthOfToken(std::string_view text)
{
    std::size_t end = 1;
    if (text[0] == '"')
    {
        while (end < text.size() && text[end] != '"')
            end += text[end] == '\\' ? 2 : 1;
        return end + 1;
    }
    if (text[0] == '(' || text.substr(0, 2) == "-(")
    {
        for (int level = 1; end += text[0] == '-' && end == 1 ? 1 : 0, level > 0 && end < text.size(); ++end)
            level += text[end] == '(' ? 1 : text[end] == ')' ? -1 : 0;
        return end;
    }
    return text[0] == '{' || text[0] == '}' ? 1 : text.find_first_of(" \t\r\n{}\"(#");
}

std::vector<std::string_view> tokensOf(std::string_view text)
{
    std::vector<std::string_view> tokens;
    for (;;)
    {
        text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
        if (text.empty())
            return tokens;
        const bool isComment = text[0] == '#' || text.substr(0, 2) == "//";
        std::string_view token = text.substr(0, isComment ? text.find_first_of("\r\n") : lengthOfToken(text));
        if (!isComment && token[0] != '"' && token[0] != '(')
            token = token.substr(0, token.find("//"));
        if (!isComment)
            tokens.push_back(token);
        text.remove_prefix(token.size());
    }
}

class Parser
{
public:
    explicit Parser(const std::string& text) : _tokens(tokensOf(text)) {}

    void readContents(Clause& block, int depth)
    {
        if (depth > maxDepth)
            throw std::runtime_error("The text nests too deeply.");
        while (!peek().empty() && peek() != "}")
        {
            const Clause& inner = block.contents.emplace_back(readClause(depth));
            block.hash = inner.key == "id" ? block.hash : block.hash * 1000003 + inner.hash;
        }
        if (peek().empty() != (depth == 0))
            throw std::runtime_error("The braces do not match.");
    }

private:
    std::string_view peek(std::size_t ahead = 0) const
    {
        return _next + ahead < _tokens.size() ? _tokens[_next + ahead] : std::string_view();
    }

    /** A word is a value if its keyword has none yet, or takes several. */
    bool isValueOf(const Clause& clause) const
    {
        const std::string_view token = peek();
        if (token.empty() || token == "{" || token == "}")
            return false;
        if (std::isalpha(static_cast<unsigned char>(token[0])) == 0)
            return true;
        const std::string word = lower(token);
        if (peek(1) == "{")
            return isOneOf(word, {"true", "false"});
        return clause.values.empty() || (clause.key == "parameter" && word == "range") ||
               (clause.key == "axes" && isOneOf(word, {"x", "y", "z"})) ||
               (clause.key == "data" && isOneOf(word, {"move", "line", "arc", "quadratic", "cubic", "close"})) ||
               isOneOf(word, {"front", "back", "uint8", "uint16", "float32", "runs"});
    }

    Clause readClause(int depth)
    {
        const std::string_view first = peek();
        _next += first == "{" ? 0 : 1;
        Clause clause{lower(first), first};
        clause.hash = std::hash<std::string>()(clause.key);
        for (; isValueOf(clause); ++_next)
        {
            clause.values.push_back(peek());
            clause.hash = clause.key == "use" ? 1 : clause.hash * 31 + std::hash<std::string_view>()(peek());
        }
        if (isOneOf(clause.key, {"parameter", "uniform"}) && !clause.values.empty())
            clause.key += " " + lower(clause.values[0]);
        if (peek() == "{")
        {
            clause.brace = _tokens[_next++].data();
            readContents(clause, depth + 1);
            ++_next;
        }
        const std::string_view last = _tokens[_next - 1];
        clause.whole = {first.data(), static_cast<std::size_t>(last.data() - first.data()) + last.size()};
        return clause;
    }

    std::vector<std::string_view> _tokens;
    std::size_t _next = 0;
};

}

bool Clause::isChild() const
{
    return key == "use" ||
           (brace && values.empty() && !isOneOf(key, {"material", "medium", "instances", "sdf", "matrix"}));
}

const Clause* Clause::find(const std::string& wanted) const
{
    const auto found =
        std::find_if(contents.begin(), contents.end(), [&](const Clause& one) { return one.key == wanted; });
    return found == contents.end() ? nullptr : &*found;
}

Clause parseSyntax(const std::string& text)
{
    Clause file{"", text};
    Parser(text).readContents(file, 0);
    return file;
}

}
