#pragma once

#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/Text.h>

#include <optional>
#include <streambuf>

namespace osgSDF {

struct Token
{
    enum class Kind
    {
        Word,
        String,
        Expression, ///< Its text is without the outer parentheses.
        Open,
        Close,
        End
    };

    Kind kind;
    std::string text;
    std::size_t line;

    bool is(std::string_view keyword) const { return kind == Kind::Word && isSameWord(text, keyword); }
    /** The token as a message shows it. */
    std::string quoted() const;
    /** Throws an Error at this token's line. */
    [[noreturn]] void fail(const std::string& message) const { throw Error(message, {}, line); }

    /** Runs `work`, and gives this token's line to an Error that has none. */
    template <class Work>
    void blame(Work work) const
    {
        try
        {
            work();
        }
        catch (const Error& error)
        {
            throw Error(error.what(), {}, error.line > 0 ? error.line : line);
        }
    }
};

/** The lexer of the SDF block. It never reads ahead of the token asked for, since OSG goes on after the block. */
class Tokenizer
{
public:
    explicit Tokenizer(std::streambuf& text) : _text(text) {}

    Token take();
    const Token& peek();
    /** Takes the opening brace that must follow `keyword`. */
    void expectOpen(std::string_view keyword);
    /** Takes the string that must follow `keyword`. */
    std::string takeString(std::string_view keyword);
    /** Takes the word or string that must follow Id or Use. */
    Token takeLabel(const Token& keyword);
    /**
     * Counts the opening braces that are nested up to `depth` deep in the one just taken, and then seeks back. That is
     * far quicker than parsing them, so a huge file is refused early. Returns the first past `most`, if there is one
     * and the stream can seek.
     */
    std::optional<Token> findExcess(std::size_t most, std::size_t depth);
    /** Moves to the first character that is neither space nor comment, and returns it. */
    int skipSpace();

private:
    bool atPair(int first, int second);
    bool atComment() { return _text.sgetc() == '#' || atPair('/', '/'); }
    /** Text that is copied from a web page has these. */
    bool atNoBreakSpace() { return atPair(0xC2, 0xA0); }
    bool atWordsEnd();
    bool skipString();
    void readWord(Token& token);
    void readExpression(Token& token);
    void readString(Token& token);
    void append(Token& token);

    std::streambuf& _text;
    std::size_t _line = 1;
    std::optional<Token> _next;
    /** What the last word makes of the next one. A label may have parentheses in it. */
    enum class Expected
    {
        Anything,
        Label,
        Name
    } _expected = Expected::Anything;
};

}
