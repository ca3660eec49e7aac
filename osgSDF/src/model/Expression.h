#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace osgSDF {

/** The name by which an expression reads the simulation time. */
constexpr std::string_view timeName = "time";

/** Arithmetic that stands for a number, as in `(width / 2)`. It is immutable, and safe from many threads. */
class Expression
{
public:
    static constexpr std::size_t maxLength = 2000;

    /** `typed` is without the outer parentheses. Throws Error. */
    explicit Expression(std::string typed);

    /** `values` has one for each of names(). The result is finite. Throws Error. */
    double evaluate(std::vector<double> values) const;

    const std::string& text() const { return _text; }
    /** Of the parameters that it reads, in lower case. */
    const std::vector<std::string>& names() const { return _names; }
    bool reads(std::string_view name) const;
    /** For messages. */
    std::string quoted() const;

    /** Whether a name, in lower case, is that of a function, a constant or the time. */
    static bool isReserved(const std::string& name);

private:
    std::string _text;
    std::vector<std::string> _names;
};

using ExpressionPtr = std::shared_ptr<const Expression>;

}
