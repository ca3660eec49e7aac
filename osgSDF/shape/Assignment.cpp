#include <osgSDF/shape/Assignment.h>

#include <osgSDF/shape/Models.h>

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
    return {name, std::move(numbers)};
}

}
