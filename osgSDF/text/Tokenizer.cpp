#include <osgSDF/text/Tokenizer.h>

#include <osgSDF/shape/Declaration.h>
#include <osgSDF/shape/Details.h>
#include <osgSDF/text/Block.h>

#include <algorithm>
#include <utility>

namespace osgSDF {
namespace {

constexpr int endOfText = std::streambuf::traits_type::eof();

bool isSpace(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

}

bool Token::is(std::string_view keyword) const
{
    return kind == Kind::Word && isSameWord(text, keyword);
}

std::string Token::quoted() const
{
    if (kind == Kind::End)
        return "the end of the file";
    constexpr std::size_t longest = 40;
    std::string shown = text.substr(0, longest);
    std::replace_if(
        shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, '?');
    return (kind == Kind::String ? "the string \"" : "\"") + shown + (text.size() > longest ? "...\"" : "\"");
}

void Token::fail(const std::string& message) const
{
    throw BlockError{line, message};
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
    {
        readString(token);
    }
    else if (first != endOfText)
    {
        readWord(token);
    }
    return _next.emplace(std::move(token));
}

void Tokenizer::expectOpen(std::string_view keyword)
{
    const Token token = take();
    if (token.kind != Token::Kind::Open)
        token.fail("Expected { after " + std::string(keyword) + ", but found " + token.quoted() + ".");
}

int Tokenizer::skipSpace()
{
    for (bool inComment = false;;)
    {
        const int c = _text.sgetc();
        inComment = c != '\n' && c != '\r' && (inComment || atComment());
        if (c == endOfText || (!inComment && !isSpace(c)))
            return c;
        _line += _text.sbumpc() == '\n' ? 1 : 0;
    }
}

bool Tokenizer::atComment()
{
    if (_text.sgetc() != '/')
        return _text.sgetc() == '#';
    const bool isDoubled = _text.snextc() == '/';
    _text.sungetc();
    return isDoubled;
}

void Tokenizer::readWord(Token& token)
{
    token.kind = Token::Kind::Word;
    for (int c = _text.sgetc(); c != endOfText && !isSpace(c) && c != '{' && c != '}' && c != '"' && !atComment();
         c = _text.sgetc())
        append(token);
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
    if (token.text.size() == longestText)
        token.fail(token.quoted() + " is longer than the limit of " + std::to_string(longestText) + " bytes.");
    token.text += static_cast<char>(_text.sbumpc());
}

}
