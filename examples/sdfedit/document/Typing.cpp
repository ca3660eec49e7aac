#include "Typing.h"

#include "Numbers.h"
#include "Tree.h"

#include <osgDB/FileNameUtils>

#include <array>
#include <charconv>

namespace sdfedit {

double evaluate(const osgSDF::ParameterOwner* owner, const std::string& text)
{
    double number = 0.0;
    // A plain number keeps all its digits.
    const char* const end = text.data() + text.size();
    if (const auto [last, error] = std::from_chars(text.data(), end, number);
        last == end && error == std::errc() && std::isfinite(number))
        return number;
    const osg::ref_ptr<osgSDF::SDFNode> bare = new osgSDF::SDFNode;
    if (const osgSDF::Problem problem = (owner ? owner : bare.get())->evaluate(text, number); !problem.message.empty())
        throw Refusal(problem);
    return tidied(number);
}

bool readsNames(const std::string& text)
{
    double ignored = 0.0;
    return osgDB::convertToLowerCase(text).find("time") != std::string::npos ||
           !osg::ref_ptr(new osgSDF::SDFNode)->evaluate(text, ignored).message.empty();
}

double& numberAt(osgSDF::PropertyValues& values, std::size_t index)
{
    std::size_t value = 0;
    for (; index >= values.at(value).numbers.size(); ++value)
        index -= values[value].numbers.size();
    return values[value].numbers[index];
}

std::string digitsOf(double number)
{
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

}
