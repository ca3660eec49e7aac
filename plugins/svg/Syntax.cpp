// The grammars are those of SVG 1.1.

#include "Syntax.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace svg {
namespace {

std::optional<std::string> faultAt(std::string_view rest)
{
    return std::string(rest);
}

std::optional<std::string> faultUnlessAtEnd(Scanner& scanner)
{
    return scanner.rest().empty() ? std::nullopt : faultAt(scanner.rest());
}

/** Gives `take` each number, with its command and its index among that command's numbers. Returns the fault. */
template <class Take>
std::optional<std::string> scanPath(std::string_view text, Take take)
{
    constexpr std::string_view commands = "MmLlHhVvCcSsQqTtAaZz";
    constexpr std::array<unsigned, 10> counts{2, 2, 1, 1, 6, 4, 4, 2, 7, 0};
    Scanner scanner(text == "none" ? "" : text);
    for (bool isFirst = true; !scanner.rest().empty(); isFirst = false)
    {
        const std::string_view start = scanner.rest();
        std::size_t letter = commands.find(start[0]);
        if (letter == commands.npos || (isFirst && letter > 1))
            return faultAt(start);
        scanner.take(start.substr(0, 1));
        const unsigned count = counts[letter / 2];
        do
        {
            for (unsigned i = 0; i < count; ++i)
            {
                // An arc's two flags need no space after them.
                const bool isFlag = count == 7 && (i == 3 || i == 4);
                const std::optional<double> number = isFlag ? std::nullopt : scanner.number();
                if (isFlag ? !scanner.take("0") && !scanner.take("1") : !number)
                    return faultAt(scanner.rest().empty() ? start : scanner.rest());
                take(commands[letter], i, number.value_or(0.0));
            }
            // More points after a move are lines.
            letter += letter < 2 ? 2 : 0;
        } while (count > 0 && Scanner(scanner).number());
    }
    return std::nullopt;
}

unsigned skipNumbers(Scanner& scanner)
{
    unsigned count = 0;
    while (scanner.number())
        ++count;
    return count;
}

}

std::string_view Scanner::rest()
{
    _rest.remove_prefix(std::min(_rest.find_first_not_of(" \t\r\n,"), _rest.size()));
    return _rest;
}

bool Scanner::take(std::string_view text)
{
    const bool isNext = rest().substr(0, text.size()) == text;
    _rest.remove_prefix(isNext ? text.size() : 0);
    return isNext;
}

std::optional<double> Scanner::number()
{
    const std::string_view text = rest().substr(rest().substr(0, 1) == "+" ? 1 : 0);
    double value = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || !(std::abs(value) < 1e38))
        return std::nullopt;
    _rest.remove_prefix(end - _rest.data());
    return value;
}

std::vector<double> numbersIn(std::string_view text)
{
    Scanner scanner(text);
    std::vector<double> numbers;
    while (const std::optional<double> number = scanner.number())
        numbers.push_back(*number);
    return numbers;
}

double roughLengthOfPath(std::string_view data)
{
    double length = 0.0;
    std::array<double, 2> pen{};
    scanPath(data, [&](char command, unsigned index, double number) {
        const bool isRelative = command >= 'a';
        const int kind = isRelative ? command - 'a' + 'A' : command;
        // An arc has five numbers before its end.
        if (kind == 'A' && index < 5)
            return;
        double& coordinate = pen[kind == 'V' ? 1 : (kind == 'A' ? index - 5 : index % 2)];
        const double step = isRelative ? number : number - coordinate;
        length += kind == 'M' ? 0.0 : std::abs(step);
        coordinate += step;
    });
    return length;
}

std::optional<std::string> faultInPathData(std::string_view text)
{
    return scanPath(text, [](char, unsigned, double) {});
}

std::optional<std::string> faultInTransform(std::string_view text)
{
    struct Kind
    {
        std::string_view name;
        unsigned least, most;
    };
    constexpr Kind kinds[] = {{"matrix", 6, 6}, {"translate", 1, 2}, {"scale", 1, 2},
                              {"rotate", 1, 3}, {"skewX", 1, 1},     {"skewY", 1, 1}};
    Scanner scanner(text == "none" ? "" : text);
    while (!scanner.rest().empty())
    {
        const std::string_view start = scanner.rest();
        const Kind* kind =
            std::find_if(std::begin(kinds), std::end(kinds), [&](const Kind& each) { return scanner.take(each.name); });
        if (kind == std::end(kinds) || !scanner.take("("))
            return faultAt(start);
        const unsigned count = skipNumbers(scanner);
        if ((count != kind->least && count != kind->most) || !scanner.take(")"))
            return faultAt(start);
    }
    return std::nullopt;
}

std::optional<std::string> faultInPoints(std::string_view text)
{
    Scanner scanner(text);
    for (std::string_view start = text; scanner.number(); start = scanner.rest())
        if (!scanner.number())
            return faultAt(start);
    return faultUnlessAtEnd(scanner);
}

std::optional<std::string> faultInViewBox(std::string_view text)
{
    Scanner scanner(text);
    if (!scanner.number() || !scanner.number() || !(scanner.number() > 0.0) || !(scanner.number() > 0.0))
        return faultAt(text);
    return faultUnlessAtEnd(scanner);
}

std::optional<std::string> faultInCoordinate(std::string_view text)
{
    constexpr std::string_view units[] = {"", "%", "px", "mm", "cm", "in", "pt", "pc", "em", "ex"};
    Scanner scanner(text);
    const bool isLength = scanner.number() && std::count(std::begin(units), std::end(units), scanner.rest()) > 0;
    return isLength && text.find_first_of(" ,") == text.npos ? std::nullopt : faultAt(text);
}

std::optional<std::string> faultInSize(std::string_view text)
{
    if (text == "auto" || text == "inherit")
        return std::nullopt;
    return Scanner(text).number() < 0.0 ? faultAt(text) : faultInCoordinate(text);
}

}
