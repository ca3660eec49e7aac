#pragma once

#include <osgSDF/src/io/Tokenizer.h>
#include <osgSDF/src/model/Instance.h>
#include <osgSDF/src/model/NamedFiles.h>
#include <osgSDF/src/model/Parameters.h>

#include <functional>

// The text of a property's value, in both directions.

namespace osgSDF {

/**
 * Reads what follows `keyword`, and any file that it names, and checks it against the property. A value that has terms
 * is left for a Reevaluation to fill in and to check. Throws Error.
 */
AnyValue readValue(Tokenizer& tokens, const Token& keyword, const Property& property,
                   const osgDB::Options* options = nullptr);

/**
 * Reads numbers for as long as they come, but at most `most` + 1 of them. Expressions are added to `terms`, as those
 * of `entry`, and are an error without it. Throws Error.
 */
std::vector<double> readNumberList(Tokenizer& tokens, std::string_view keyword, std::size_t most,
                                   Terms* terms = nullptr, std::size_t entry = 0);

/** The keyword and the values, with the fewest digits that read back exactly. */
std::string propertyText(const Property& property, const AnyValue::Numbers& values, const Terms& terms = {});

/** The keyword and the entries. A long list has several lines, and all but its first are indented. */
std::vector<std::string> entryLines(const Property& property, const AnyValue& value);

/** Reads what follows the keyword Parameter in a block. Throws Error. */
void readParameter(Tokenizer& tokens, const Token& keyword, ParameterSet& parameters);
std::string parameterText(const ParameterSet::Item& item);

/** In quotes, with escapes. */
std::string stringText(const std::string& text);

/**
 * The `Instances { }` setting of a block. The first reads what follows the keyword, and throws Error. An instance with
 * expressions then has only its source.
 */
std::vector<Instance> readInstances(Tokenizer& tokens);
void writeInstances(const std::vector<Instance>& instances, const ParameterSet& parameters,
                    const std::function<void(const std::string&)>& writeLine);

/** The expression at that place, in its parentheses, or else `number`. */
std::string textOr(const Terms& terms, const Term& place, std::string number);

/** To the last line, and to more. An item of `stride` numbers stays on one. */
template <class Number>
void appendNumbers(std::vector<std::string>& lines, const std::vector<Number>& numbers, std::size_t stride,
                   const Terms& terms = {}, std::size_t entry = 0)
{
    constexpr std::size_t longestLine = 100;
    for (std::size_t i = 0; i < numbers.size(); ++i)
    {
        if (i % stride == 0 && lines.back().size() > longestLine)
            lines.emplace_back();
        lines.back() += (i % stride == 0 && (lines.back().empty() || (i > 0 && stride > 1)) ? "  " : " ") +
                        textOr(terms, {entry, i, {}}, numberText(numbers[i]));
    }
}

}
