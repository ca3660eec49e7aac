#include <osgSDF/src/io/Tokenizer.h>

#include <ios>
#include <utility>

namespace osgSDF {
namespace {

constexpr int endOfText = std::streambuf::traits_type::eof();

/** A fast path: true of letters and digits, which are most of a file. */
bool isWithinWord(int c)
{
    return c >= '0' && c <= 'z';
}

bool isSpace(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

}

std::string Token::quoted() const
{
    if (kind == Kind::End)
        return "the end of the file";
    constexpr std::size_t longest = 40;
    std::string shown = text.substr(0, longest);
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
    if (kind == Kind::Expression)
        return "(" + shown + (text.size() > longest ? "...)" : ")");
    return (kind == Kind::String ? "the string \"" : "\"") + shown + (text.size() > longest ? "...\"" : "\"");
}

Token Tokenizer::take()
{
    peek();
    return *std::exchange(_next, std::nullopt);
}

const Token& Tokenizer::peek()
{
    if (_next)
        return *_next;
    const int first = skipSpace();
    Token token{Token::Kind::End, {}, _line};
    if (first == '{' || first == '}')
    {
        token.kind = first == '{' ? Token::Kind::Open : Token::Kind::Close;
        append(token);
    }
    else if (first == '"')
        readString(token);
    else if (first != endOfText)
        readWord(token);
    _expected = _expected != Expected::Anything                ? Expected::Anything
                : token.is("Id") || token.is("Use")            ? Expected::Label
                : token.is("Parameter") || token.is("Uniform") ? Expected::Name
                                                               : Expected::Anything;
    return _next.emplace(std::move(token));
}

void Tokenizer::readWord(Token& token)
{
    for (token.kind = Token::Kind::Word; !atWordsEnd() && (_text.sgetc() != '(' || _expected == Expected::Label);)
        append(token);
    if (_text.sgetc() != '(')
        return;
    if (token.text.empty() || token.text == "-")
        readExpression(token);
    else if (token.text[0] < 'A')
        token.fail(token.quoted() + " runs into an expression. Put all of it in one pair of parentheses.");
}

void Tokenizer::readExpression(Token& token)
{
    const bool isNegated = !token.text.empty();
    token.kind = Token::Kind::Expression;
    _text.sbumpc();
    token.text += isNegated ? "(" : "";
    for (std::size_t level = 1;;)
    {
        const int c = _text.sgetc();
        if (c == endOfText || c == '{' || c == '}' || c == '"')
            token.fail("The expression " + token.quoted() + " lacks a closing parenthesis.");
        if (c != ' ' && atWordsEnd())
        {
            skipSpace();
            token.text += ' ';
            continue;
        }
        level += c == '(' ? 1 : 0;
        if (c == ')' && --level == 0)
            break;
        append(token);
    }
    _text.sbumpc();
    token.text += isNegated ? ")" : "";
    // In `(width)-4`, the rest would pass for the next number.
    if (!atWordsEnd())
        token.fail("The expression " + token.quoted() +
                   " goes on after its parentheses. Put all of it in one pair, and a space before the next value.");
}

void Tokenizer::expectOpen(std::string_view keyword)
{
    const Token token = take();
    if (token.kind != Token::Kind::Open)
        token.fail("Expected { after " + std::string(keyword) + ", but found " + token.quoted() + ".");
}

std::string Tokenizer::takeString(std::string_view keyword)
{
    Token token = take();
    if (token.kind != Token::Kind::String)
        token.fail(std::string(keyword) + " takes a string in double quotes, but found " + token.quoted() + ".");
    return std::move(token.text);
}

Token Tokenizer::takeLabel(const Token& keyword)
{
    Token label = take();
    if ((label.kind != Token::Kind::Word && label.kind != Token::Kind::String) || label.text.empty())
        label.fail(keyword.text + " takes a label, but found " + label.quoted() + ".");
    return label;
}

std::optional<Token> Tokenizer::findExcess(std::size_t most, std::size_t depth)
{
    const std::streampos start = _text.pubseekoff(0, std::ios::cur, std::ios::in);
    if (start < 0)
        return {};
    Tokenizer ahead = *this;
    std::size_t count = 0;
    for (std::size_t level = 1; level > 0 && count <= most;)
    {
        const int c = ahead.skipSpace();
        // Other errors are left for the parser to report.
        if (c == endOfText || (c == '"' && !ahead.skipString()))
            break;
        count += c == '{' && level++ <= depth ? 1 : 0;
        level -= c == '}' ? 1 : 0;
        if (c == '{' || c == '}')
            _text.sbumpc();
        while (!atWordsEnd())
            _text.sbumpc();
    }
    _text.pubseekpos(start, std::ios::in);
    return count > most ? std::optional(Token{Token::Kind::Open, "{", ahead._line}) : std::nullopt;
}

bool Tokenizer::skipString()
{
    try
    {
        take();
        return true;
    }
    catch (const Error&)
    {
        return false;
    }
}

int Tokenizer::skipSpace()
{
    for (bool inComment = false;;)
    {
        const int c = _text.sgetc();
        if (!inComment && isWithinWord(c))
            return c;
        inComment = c != '\n' && c != '\r' && (inComment || atComment());
        if (atNoBreakSpace())
            _text.sbumpc();
        else if (c == endOfText || (!inComment && !isSpace(c)))
            return c;
        _line += _text.sbumpc() == '\n' ? 1 : 0;
    }
}

bool Tokenizer::atPair(int first, int second)
{
    if (_text.sgetc() != first)
        return false;
    const bool follows = _text.snextc() == second;
    if (_text.sungetc() == endOfText)
        throw Error("The stream cannot step back. Read the file into a std::stringstream first.", {}, _line);
    return follows;
}

bool Tokenizer::atWordsEnd()
{
    const int c = _text.sgetc();
    if (isWithinWord(c))
        return false;
    return c == endOfText || isSpace(c) || c == '{' || c == '}' || c == '"' || atComment() || atNoBreakSpace();
}

void Tokenizer::readString(Token& token)
{
    token.kind = Token::Kind::String;
    _text.sbumpc();
    for (int c = _text.sgetc(); c != '"'; c = _text.sgetc())
    {
        if (c == endOfText)
            token.fail(token.quoted() + " has no closing quote.");
        _line += c == '\n' ? 1 : 0;
        append(token);
        if (c == '\\' && (_text.sgetc() == '"' || _text.sgetc() == '\\'))
            token.text.back() = static_cast<char>(_text.sbumpc());
    }
    _text.sbumpc();
}

void Tokenizer::append(Token& token)
{
    if (token.text.size() == maxTextLength)
        token.fail(token.quoted() + " is longer than the limit of " + std::to_string(maxTextLength) + " bytes.");
    token.text += static_cast<char>(_text.sbumpc());
}

}
