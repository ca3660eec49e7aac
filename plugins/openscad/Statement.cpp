#include "Statement.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace scad {
namespace {

template <class Type>
const Type& as(const Value& value, const char* type)
{
    if (const Type* content = std::get_if<Type>(&value.content))
        return *content;
    throw Error(std::string("Expected ") + type + ".");
}

/** Adds the argument's name to an error. */
template <class Result, class Read>
Result readArgument(const Statement& statement, std::string_view argument, Result otherwise, Read read)
{
    try
    {
        const Value* value = statement.find(argument);
        return value ? read(*value) : std::move(otherwise);
    }
    catch (const Error& error)
    {
        throw Error(std::string(argument) + ": " + error.what());
    }
}

}

double Value::number() const
{
    const double number = as<double>(*this, "a number");
    if (!(std::abs(number) <= largestNumber))
        throw Error("Expected a number from -1e9 to 1e9.");
    return number;
}

const Value::List& Value::list() const
{
    return as<List>(*this, "a list");
}

std::vector<double> Value::numbers(std::size_t least, std::size_t most) const
{
    if (list().size() < least || list().size() > most)
        throw Error("Expected " + std::to_string(most) + " numbers, and found " + std::to_string(list().size()) + ".");
    std::vector<double> numbers;
    for (const Value& item : list())
        numbers.push_back(item.number());
    return numbers;
}

unsigned Value::index(std::size_t count) const
{
    const double index = number();
    if (index < 0.0 || index >= static_cast<double>(count) || index != std::floor(index))
        throw Error("An index names none of the " + std::to_string(count) + " points.");
    return static_cast<unsigned>(index);
}

const Value* Statement::find(std::string_view argument) const
{
    for (const auto& [key, value] : arguments)
        if (key == argument && value.content.index() != 0)
            return &value;
    return nullptr;
}

double Statement::number(std::string_view argument, double otherwise) const
{
    return readArgument(*this, argument, otherwise, [](const Value& value) { return value.number(); });
}

bool Statement::flag(std::string_view argument) const
{
    return readArgument(*this, argument, false, [](const Value& value) { return as<bool>(value, "true or false"); });
}

std::string Statement::text(std::string_view argument, const char* otherwise) const
{
    return readArgument(*this, argument, std::string(otherwise),
                        [](const Value& value) { return as<std::string>(value, "a string"); });
}

osg::Vec3d Statement::vector(std::string_view argument, std::size_t count, double otherwise) const
{
    return readArgument(*this, argument, osg::Vec3d(otherwise, otherwise, otherwise), [&](const Value& value) {
        std::vector<double> numbers = std::holds_alternative<double>(value.content)
                                          ? std::vector<double>(count, value.number())
                                          : value.numbers(2, count);
        numbers.resize(3, otherwise);
        return osg::Vec3d(numbers[0], numbers[1], numbers[2]);
    });
}

const Value::List& Statement::list(std::string_view argument) const
{
    static const Value::List none;
    return *readArgument(*this, argument, &none, [](const Value& value) { return &value.list(); });
}

std::string Statement::place() const
{
    return "line " + std::to_string(line) + ": " + std::string(name);
}

std::optional<double> toNumber(std::string_view text)
{
    if (!text.empty() && text[0] == '+')
        text.remove_prefix(1);
    double number = 0.0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !(std::abs(number) <= largestNumber))
        return std::nullopt;
    return number;
}

std::string extensionOf(const std::string& file)
{
    const std::size_t dot = file.rfind('.');
    std::string extension = dot == std::string::npos ? "" : file.substr(dot + 1);
    for (char& letter : extension)
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    return extension;
}

std::string excerpt(std::string_view text)
{
    constexpr std::size_t most = 200;
    std::string shown(text.substr(0, most));
    const auto isControl = [](unsigned char letter) { return letter < ' ' || letter == 127; };
    std::replace_if(shown.begin(), shown.end(), isControl, '?');
    return '"' + shown + (text.size() > most ? "...\"" : "\"");
}

}
