#include <osgSDF/text/Entries.h>

#include <osgSDF/shape/Models.h>
#include <osgSDF/text/Values.h>

namespace osgSDF {
namespace {

using Kind = Property::Kind;

constexpr std::size_t longestLine = 100;

std::string takeString(Tokenizer& tokens, const Property& property)
{
    Token token = tokens.take();
    if (token.kind != Token::Kind::String)
        token.fail(std::string(property.keyword) + " takes a string in double quotes, but found " + token.quoted() +
                   ".");
    return std::move(token.text);
}

Entry readList(Tokenizer& tokens, const Token& keyword, const Property& property)
{
    Entry entry;
    if (property.kind == Kind::Named)
    {
        const Token name = tokens.take();
        if (name.kind != Token::Kind::Word && name.kind != Token::Kind::String)
            name.fail(std::string(property.keyword) + " takes a name and its numbers, but found " + name.quoted() +
                      ".");
        entry.text = name.text;
    }
    entry.numbers = readNumberList(tokens, property.keyword, property.items.most * property.items.stride());
    if (const std::string problem = property.problemWithList(entry.numbers); !problem.empty())
        keyword.fail(std::string(property.keyword) + " " + problem + ".");
    return entry;
}

template <class Number>
void appendNumbers(std::vector<std::string>& lines, const std::vector<Number>& numbers, std::size_t stride)
{
    for (std::size_t i = 0; i < numbers.size(); ++i)
    {
        if (i % stride == 0 && lines.back().size() > longestLine)
            lines.emplace_back();
        lines.back() +=
            (i % stride == 0 && (lines.back().empty() || (i > 0 && stride > 1)) ? "  " : " ") + numberText(numbers[i]);
    }
}

}

Entry readEntry(Tokenizer& tokens, const Token& keyword, const Property& property, const osgDB::Options* options)
{
    try
    {
        if (property.kind == Kind::Text)
            return {takeString(tokens, property)};
        if (property.kind == Kind::File)
            return fileEntry(takeString(tokens, property), options);
        if (property.kind == Kind::Model)
            return modelEntry(takeString(tokens, property), options);
        if (property.kind != Kind::Image)
            return readList(tokens, keyword, property);
        if (tokens.peek().kind == Token::Kind::String)
            return imageEntry(property, tokens.take().text, options);
        const std::size_t most = 2 + property.items.most * property.items.most * property.items.stride();
        return imageEntry(property, readNumberList(tokens, property.keyword, most));
    }
    catch (const ShapeProblem& problem)
    {
        keyword.fail(problem.what());
    }
}

std::vector<std::string> entryLines(const Property& property, const Entry& entry)
{
    std::vector<std::string> lines{std::string(property.keyword)};
    if (!entry.text.empty() || property.kind == Kind::Text)
        lines.back() += " " + (property.kind == Kind::Named ? entry.text : stringText(entry.text));
    else if (entry.raster)
        lines.back() += " " + std::to_string(entry.raster->width) + " " + std::to_string(entry.raster->height);
    if (entry.raster && entry.text.empty())
        appendNumbers(lines, entry.raster->values, property.items.stride());
    appendNumbers(lines, entry.numbers, property.items.stride());
    return lines;
}

}
