#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace osgSDF {

/** No length, factor or angle is larger, so squares of them stay inside a float. */
constexpr double largestNumber = 1e15;

/** One property of a shape or of a node: its keyword, its form and its range. Every value is held as doubles. */
struct Property
{
    enum class Kind
    {
        Number,
        Vector,
        Scale,  ///< Three numbers, for which one may stand.
        Color,  ///< Four numbers, of which the last may be left out.
        Choice, ///< An index into `words`.
        Flags   ///< A bit for each of `words`.
    };
    enum class Range
    {
        Any,
        NotNegative,
        Positive,
        NotZero,
        Fraction
    };
    using Values = std::array<double, 4>;

    std::string_view keyword;
    Kind kind;
    Range range;
    Values defaults;
    std::vector<std::string_view> words = {};
    /** Where the values begin among all those of the shape. */
    unsigned offset = 0;

    unsigned count() const;
    /** What is wrong with `values`, as in "must not be negative"; empty if nothing is. */
    std::string problemWith(const double* values) const;
};

}
