#include <osgSDF/shape/Assignment.h>

#include <osgSDF/shape/Models.h>

#include <algorithm>

namespace osgSDF {

Entry textEntry(const Property& property, const std::string& text, const osgDB::Options* options)
{
    if (text.size() > longestText)
        throw ShapeProblem(std::string(property.keyword) + " is longer than the limit of " +
                           std::to_string(longestText) + " bytes.");
    return property.kind == Property::Kind::File    ? fileEntry(text, options)
           : property.kind == Property::Kind::Model ? modelEntry(text, options)
           : property.kind == Property::Kind::Image ? imageEntry(property, text, options)
                                                    : Entry{text};
}

Entry listEntry(const Property& property, std::vector<double> numbers, const std::string& name)
{
    if (const std::string problem = property.problemWithList(numbers); !problem.empty())
        throw ShapeProblem(std::string(property.keyword) + " " + problem + ".");
    // It is saved without quotes.
    const auto isOfName = [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
    };
    if (property.kind == Property::Kind::Named && (name.empty() || !std::all_of(name.begin(), name.end(), isOfName)))
        throw ShapeProblem(std::string(property.keyword) + " takes a name of letters, digits and underscores.");
    return {name, std::move(numbers)};
}

}
