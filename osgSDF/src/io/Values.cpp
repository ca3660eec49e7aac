#include <osgSDF/src/io/Values.h>

#include <osgSDF/src/io/Keywords.h>
#include <osgSDF/src/io/Pixels.h>
#include <osgSDF/src/io/VoxelText.h>
#include <osgSDF/src/model/Volumes.h>

namespace osgSDF {
namespace {

using Kind = Property::Kind;

bool looksLikeNumber(const Token& token)
{
    return token.kind == Token::Kind::Word &&
           (std::string_view("0123456789+-.,").find(token.text[0]) != std::string_view::npos || token.is("nan") ||
            token.is("inf") || token.is("infinity"));
}

double parseNumber(const Token& token, std::string_view keyword, bool mayBeHex = false)
{
    const std::string& text = token.text;
    const char* const end = text.data() + text.size();
    const bool hasPlus = text.size() > 1 && text[0] == '+' && text[1] != '-';
    const bool isHex = text.size() > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X') && mayBeHex;
    double value = 0.0;
    const std::from_chars_result result = isHex ? std::from_chars(text.data() + 2, end, value, std::chars_format::hex)
                                                : std::from_chars(text.data() + (hasPlus ? 1 : 0), end, value);
    if (result.ec == std::errc() && result.ptr == end)
        return value;
    const char* cause = result.ptr == end ? " is out of range."
                        : text.find(',') != std::string::npos
                            ? " is not a number. Write a decimal point, and put only spaces between numbers."
                            : " is not a number.";
    token.fail(std::string(keyword) + ": " + token.quoted() + cause);
}

/** Appends the numbers to `typed` as they were written, for a message. */
AnyValue::Numbers readNumbers(Tokenizer& tokens, const Token& keyword, const Property& property, std::string& typed)
{
    AnyValue::Numbers values{};
    unsigned count = 0;
    for (; looksLikeNumber(tokens.peek()); ++count)
    {
        const Token token = tokens.take();
        const double value = parseNumber(token, property.keyword, property.isMask);
        if (count < values.size())
        {
            // A colour is held in floats. Rounding must not bring a bad value into its range.
            values[count] =
                property.kind == Kind::Color && value >= 0.0 && value <= 1.0 ? static_cast<float>(value) : value;
            typed += " " + token.text.substr(0, 40);
        }
    }
    if (property.kind == Kind::Scale && count == 1)
        return {values[0], values[0], values[0]};
    if (property.kind == Kind::Color && count == 3)
        return {values[0], values[1], values[2], 1.0};
    if (count == property.count())
        return values;
    const std::string expected = (property.kind == Kind::Scale   ? "1 or "
                                  : property.kind == Kind::Color ? "3 or "
                                                                 : "") +
                                 std::to_string(property.count()) + (property.count() == 1 ? " number" : " numbers");
    keyword.fail(std::string(property.keyword) + " takes " + expected + ", but has " + std::to_string(count) +
                 " before " + tokens.peek().quoted() + ".");
}

AnyValue::Numbers readWords(Tokenizer& tokens, const Property& property)
{
    const auto nextIndex = [&] {
        const auto& words = property.words;
        return static_cast<std::size_t>(
            std::find_if(words.begin(), words.end(), [&](auto word) { return tokens.peek().is(word); }) -
            words.begin());
    };
    const std::size_t first = nextIndex();
    if (first == property.words.size())
        tokens.peek().fail(std::string(property.keyword) + " " + property.wordRule() + ", not " +
                           tokens.peek().quoted() + "." + suggestion(tokens.peek().text, property.words));
    unsigned flags = 0;
    for (std::size_t index = first; index < property.words.size(); index = nextIndex())
    {
        const Token word = tokens.take();
        if (property.kind == Kind::Choice)
            return {static_cast<double>(index)};
        if (flags & (1u << index))
            word.fail(std::string(property.keyword) + " names " + word.quoted() + " twice.");
        flags |= 1u << index;
    }
    return {static_cast<double>(flags)};
}

Entry readList(Tokenizer& tokens, const Property& property)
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
    property.check(entry);
    return entry;
}

Entry readEntry(Tokenizer& tokens, const Property& property, const osgDB::Options* options)
{
    if (property.kind >= Kind::List)
        return readList(tokens, property);
    if (property.kind == Kind::Text || property.kind == Kind::File)
        return textEntry(property, tokens.takeString(property.keyword), options);
    if (property.kind == Kind::Volume && !property.items.form.empty())
        return volumeEntry(readVoxels(tokens));
    if (property.kind != Kind::Image || tokens.peek().kind == Token::Kind::String)
        return sharedEntry(property, tokens.takeString(property.keyword), options);
    // An inline image. Its width and height are checked before its pixels are read.
    std::vector<double> numbers = readNumberList(tokens, property.keyword, 1);
    if (numbers.size() == 2)
    {
        const std::size_t count = numberCountOfImage(property, numbers[0], numbers[1]);
        if (std::optional<std::vector<float>> values = readPixels(tokens, count))
            return imageEntry(property, numbers[0], numbers[1], std::move(*values));
        const std::vector<double> pixels = readNumberList(tokens, property.keyword, count);
        numbers.insert(numbers.end(), pixels.begin(), pixels.end());
    }
    return imageEntry(property, numbers);
}

}

AnyValue readValue(Tokenizer& tokens, const Token& keyword, const Property& property, const osgDB::Options* options)
{
    AnyValue value;
    if (property.hasEntries())
    {
        keyword.blame([&] { value.entries.push_back(readEntry(tokens, property, options)); });
        return value;
    }
    std::string typed(property.keyword);
    value.numbers =
        property.words.empty() ? readNumbers(tokens, keyword, property, typed) : readWords(tokens, property);
    try
    {
        property.check(value);
    }
    catch (const Error& error)
    {
        keyword.fail("\"" + typed + "\": " + error.what());
    }
    return value;
}

std::vector<double> readNumberList(Tokenizer& tokens, std::string_view keyword, std::size_t most)
{
    std::vector<double> numbers;
    while (numbers.size() <= most && looksLikeNumber(tokens.peek()))
        numbers.push_back(parseNumber(tokens.take(), keyword));
    return numbers;
}

std::string propertyText(const Property& property, const AnyValue::Numbers& values)
{
    std::string text(property.keyword);
    if (!property.words.empty())
    {
        const auto value = static_cast<unsigned>(values[0]);
        for (unsigned i = 0; i < property.words.size(); ++i)
            if (property.kind == Kind::Choice ? i == value : (value & (1u << i)) != 0)
                text.append(" ").append(property.words[i]);
        return text;
    }
    unsigned count = property.count();
    if (property.kind == Kind::Scale && values[0] == values[1] && values[0] == values[2])
        count = 1;
    if (property.kind == Kind::Color && values[3] == 1.0)
        count = 3;
    for (unsigned i = 0; i < count; ++i)
        text +=
            " " + (property.kind == Kind::Color ? numberText(static_cast<float>(values[i])) : numberText(values[i]));
    return text;
}

std::vector<std::string> entryLines(const Property& property, const Entry& entry)
{
    std::vector<std::string> lines{std::string(property.keyword)};
    if (!entry.text.empty())
        lines.back() += " " + (property.kind == Kind::Named ? entry.text : stringText(entry.text));
    else if (entry.raster)
        lines.back() += " " + std::to_string(entry.raster->width) + " " + std::to_string(entry.raster->height);
    else if (entry.voxels)
        writeVoxels(*entry.voxels, lines);
    // A few pixels stay legible.
    if (entry.raster && entry.text.empty() && entry.raster->values.size() > 64)
        writePixels(entry.raster->values, lines);
    else if (entry.raster && entry.text.empty())
        appendNumbers(lines, entry.raster->values, property.items.stride());
    appendNumbers(lines, entry.numbers, property.items.stride());
    return lines;
}

std::string stringText(const std::string& text)
{
    std::string escaped = "\"";
    for (const char c : text)
        escaped.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
    return escaped + '"';
}

}
