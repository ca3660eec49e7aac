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
    if (token.kind == Token::Kind::Expression)
        return true;
    return token.kind == Token::Kind::Word &&
           (std::string_view("0123456789+-.,").find(token.text[0]) != std::string_view::npos || token.is("nan") ||
            token.is("inf") || token.is("infinity"));
}

double parseNumber(const Token& token, std::string_view keyword, bool mayBeHex = false)
{
    if (token.kind == Token::Kind::Expression)
        token.fail(std::string(keyword) + " takes plain numbers, and not an expression such as " + token.quoted() +
                   ".");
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
                        : text.find_first_of("*/+-", text.size() > 1 ? 1 : 0) != std::string::npos
                            ? " is not a number. Put an expression in parentheses."
                            : " is not a number.";
    token.fail(std::string(keyword) + ": " + token.quoted() + cause);
}

ExpressionPtr parseExpression(const Token& token, std::string_view keyword)
try
{
    return std::make_shared<const Expression>(token.text);
}
catch (const Error& error)
{
    token.fail(std::string(keyword) + ": " + error.what());
}

/** Only a member can keep an expression. Version and the like are no members. */
bool takesTerms(const Property& property)
{
    return property.member.read != nullptr;
}

/** Appends the numbers to `typed` as they were written, for a message. */
AnyValue::Numbers readNumbers(Tokenizer& tokens, const Token& keyword, const Property& property, std::string& typed,
                              Terms& terms)
{
    AnyValue::Numbers values = property.defaults.numbers;
    unsigned count = 0;
    for (; looksLikeNumber(tokens.peek()); ++count)
    {
        const Token token = tokens.take();
        if (token.kind == Token::Kind::Expression && takesTerms(property))
        {
            if (count < values.size())
                terms.push_back({0, count, parseExpression(token, property.keyword), token.line});
            continue;
        }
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
    {
        for (std::size_t axis = 1; axis < 3 && !terms.empty(); ++axis)
            terms.push_back({0, axis, terms[0].expression, terms[0].line});
        return {values[0], values[0], values[0]};
    }
    if (property.kind == Kind::Color && count == 3)
        return {values[0], values[1], values[2], 1.0};
    if (count == property.count())
        return values;
    const std::string expected = (property.kind == Kind::Scale   ? "1 or "
                                  : property.kind == Kind::Color ? "3 or "
                                                                 : "") +
                                 std::to_string(property.count()) + (property.count() == 1 ? " number" : " numbers");
    const Token& next = tokens.peek();
    const bool mayBeName = count < property.count() && next.kind == Token::Kind::Word && next.text[0] >= 'a';
    keyword.fail(std::string(property.keyword) + " takes " + expected + ", but has " + std::to_string(count) +
                 " before " + next.quoted() + "." + (mayBeName ? " Put the name of a Parameter in parentheses." : ""));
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

Entry readList(Tokenizer& tokens, const Property& property, Terms& terms)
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
    entry.numbers = readNumberList(tokens, property.keyword, property.items.most * property.items.stride(),
                                   takesTerms(property) ? &terms : nullptr);
    if (terms.empty())
        property.check(entry);
    return entry;
}

AnyValue readCommands(Tokenizer& tokens, const Property& property)
{
    AnyValue value;
    std::size_t count = 0;
    for (const auto& words = property.words;;)
    {
        const auto word = std::find_if(words.begin(), words.end(), [&](auto one) { return tokens.peek().is(one); });
        if (word == words.end() && value.entries.empty())
            tokens.peek().fail("Each command of " + std::string(property.keyword) + " " + property.wordRule() +
                               ", not " + tokens.peek().quoted() + "." + suggestion(tokens.peek().text, words));
        if (word == words.end())
            return value;
        const Token command = tokens.take();
        const std::size_t termCount = value.terms.size(), most = 6 * property.items.most;
        Entry entry{std::string(*word), readNumberList(tokens, *word, most, &value.terms, value.entries.size())};
        if ((count += entry.numbers.size()) > most || value.entries.size() == property.items.most)
            command.fail(std::string(property.keyword) + " passes the limit of " + std::to_string(property.items.most) +
                         " commands.");
        if (value.terms.size() == termCount)
            command.blame([&] { property.check(entry); });
        value.entries.push_back(std::move(entry));
    }
}

Entry readEntry(Tokenizer& tokens, const Property& property, const osgDB::Options* options, Terms& terms)
{
    if (property.kind >= Kind::List)
        return readList(tokens, property, terms);
    if (property.kind == Kind::Text || property.kind == Kind::File || property.kind == Kind::Loaded)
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
    if (property.kind == Kind::Commands)
        return readCommands(tokens, property);
    AnyValue value;
    if (property.hasEntries())
    {
        keyword.blame([&] { value.entries.push_back(readEntry(tokens, property, options, value.terms)); });
        return value;
    }
    std::string typed(property.keyword);
    value.numbers = property.words.empty() ? readNumbers(tokens, keyword, property, typed, value.terms)
                                           : readWords(tokens, property);
    try
    {
        if (value.terms.empty())
            property.check(value);
    }
    catch (const Error& error)
    {
        keyword.fail("\"" + typed + "\": " + error.what());
    }
    return value;
}

std::vector<double> readNumberList(Tokenizer& tokens, std::string_view keyword, std::size_t most, Terms* terms,
                                   std::size_t entry)
{
    std::vector<double> numbers;
    while (numbers.size() <= most && looksLikeNumber(tokens.peek()))
    {
        const Token token = tokens.take();
        const bool isTerm = terms && token.kind == Token::Kind::Expression;
        if (isTerm)
            terms->push_back({entry, numbers.size(), parseExpression(token, keyword), token.line});
        numbers.push_back(isTerm ? 0.0 : parseNumber(token, keyword));
    }
    return numbers;
}

void readParameter(Tokenizer& tokens, const Token& keyword, ParameterSet& parameters)
{
    const Token name = tokens.take();
    if (name.kind != Token::Kind::Word && name.kind != Token::Kind::String)
        name.fail("Parameter takes a name and a number, but found " + name.quoted() + ".");
    if (parameters.find(name.text))
        name.fail("The SDF block has Parameter " + name.text + " twice.");
    ParameterSet::Item item{name.text, {}, keyword.line};
    const auto append = [&] {
        Terms terms;
        const std::size_t first = item.numbers.size();
        for (const double number : readNumberList(tokens, "Parameter", 3, &terms))
            item.numbers.push_back({number});
        for (const Term& term : terms)
            item.numbers[first + term.index].expression = term.expression;
    };
    append();
    const bool hasRange = item.numbers.size() == 1 && tokens.peek().is("Range");
    if (hasRange)
    {
        tokens.take();
        append();
    }
    if (item.numbers.size() != 3 && (hasRange || item.numbers.size() != 1))
        keyword.fail("Parameter " + name.quoted() + " takes a number, and may then have a Range of two, but has " +
                     std::to_string(item.numbers.size()) + " before " + tokens.peek().quoted() + ".");
    keyword.blame([&] { parameters.declare(std::move(item)); });
}

std::string parameterText(const ParameterSet::Item& item)
{
    std::string text = "Parameter " + item.name;
    for (std::size_t i = 0; i < item.numbers.size(); ++i)
    {
        const auto& [value, expression] = item.numbers[i];
        text.append(i == 1 ? " Range " : " ").append(expression ? "(" + expression->text() + ")" : numberText(value));
    }
    return text;
}

std::string textOr(const Terms& terms, const Term& place, std::string number)
{
    const auto found = std::lower_bound(terms.begin(), terms.end(), place);
    return found == terms.end() || place < *found ? std::move(number) : "(" + found->expression->text() + ")";
}

std::string propertyText(const Property& property, const AnyValue::Numbers& values, const Terms& terms)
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
    std::array<std::string, 4> texts;
    for (unsigned i = 0; i < count; ++i)
        texts[i] =
            textOr(terms, {0, i, {}},
                   property.kind == Kind::Color ? numberText(static_cast<float>(values[i])) : numberText(values[i]));
    if (property.kind == Kind::Scale && texts[0] == texts[1] && texts[0] == texts[2])
        count = 1;
    if (property.kind == Kind::Color && texts[3] == "1")
        count = 3;
    for (unsigned i = 0; i < count; ++i)
        text += " " + texts[i];
    return text;
}

std::vector<std::string> entryLines(const Property& property, const AnyValue& value)
{
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < value.entries.size(); ++i)
    {
        const Entry& entry = value.entries[i];
        if (i == 0 || property.kind != Kind::Commands)
            lines.emplace_back(property.keyword);
        if (property.kind == Kind::Commands)
            lines.push_back("  " + entry.text);
        else if (!entry.text.empty())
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
        appendNumbers(lines, entry.numbers, property.items.stride(), value.terms, i);
    }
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
