#pragma once

#include <osgSDF/src/io/Tokenizer.h>
#include <osgSDF/src/model/Instance.h>
#include <osgSDF/src/model/NamedFiles.h>

#include <functional>

// The text of a property's value, in both directions.

namespace osgSDF {

/** Reads what follows `keyword`, and any file that it names, and checks it against the property. Throws Error. */
AnyValue readValue(Tokenizer& tokens, const Token& keyword, const Property& property,
                   const osgDB::Options* options = nullptr);

/** Reads numbers for as long as they come, but at most `most` + 1 of them. Throws Error. */
std::vector<double> readNumberList(Tokenizer& tokens, std::string_view keyword, std::size_t most);

/** The keyword and the values, with the fewest digits that read back exactly. */
std::string propertyText(const Property& property, const AnyValue::Numbers& values);

/** The keyword and the entry. A long list has several lines, and all but the first are indented. */
std::vector<std::string> entryLines(const Property& property, const Entry& entry);

/** In quotes, with escapes. */
std::string stringText(const std::string& text);

/** The `Instances { }` setting of a block. The first reads what follows the keyword, and throws Error. */
std::vector<Instance> readInstances(Tokenizer& tokens);
void writeInstances(const std::vector<Instance>& instances, const std::function<void(const std::string&)>& writeLine);

/** To the last line, and to more. An item of `stride` numbers stays on one. */
template <class Number>
void appendNumbers(std::vector<std::string>& lines, const std::vector<Number>& numbers, std::size_t stride)
{
    constexpr std::size_t longestLine = 100;
    for (std::size_t i = 0; i < numbers.size(); ++i)
    {
        if (i % stride == 0 && lines.back().size() > longestLine)
            lines.emplace_back();
        lines.back() +=
            (i % stride == 0 && (lines.back().empty() || (i > 0 && stride > 1)) ? "  " : " ") + numberText(numbers[i]);
    }
}

}
