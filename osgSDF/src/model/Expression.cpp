// muparser parses and evaluates. Its operators and functions are replaced, as ours must name a division by zero, work
// in degrees, and not assign.

#include <osgSDF/src/model/Expression.h>

#include <osgSDF/src/util/Error.h>
#include <osgSDF/src/util/Spelling.h>
#include <osgSDF/src/util/Text.h>

#include <osg/Math>

#include <muParser.h>

#include <cmath>

namespace osgSDF {
namespace {

double divisor(double value)
{
    if (value == 0.0)
        throw Error("divides by zero");
    return value;
}

/** Exact at each multiple of 90, so that faces which should coincide do. */
double sine(double degrees)
{
    const double angle = std::remainder(degrees, 360.0);
    return std::abs(angle) == 180.0 ? 0.0 : std::sin(osg::DegreesToRadians(angle));
}

double cosine(double degrees)
{
    return sine(90.0 - std::abs(std::remainder(degrees, 360.0)));
}

/** So that floor(0.3 / 0.1) is 3. */
double nearestIfWhole(double value)
{
    return std::abs(value - std::round(value)) < 1e-9 ? std::round(value) : value;
}

class Parser : public mu::Parser
{
public:
    Parser()
    {
        ClearFun();
        ClearConst();
        EnableBuiltInOprt(false);
        DefineConst("pi", osg::PI);
        defineOperators();
        defineFunctions();
    }

private:
    // clang-format off
    void defineOperators()
    {
        DefineOprt("||", [](double a, double b) -> double { return a != 0.0 || b != 0.0; }, mu::prLOR);
        DefineOprt("&&", [](double a, double b) -> double { return a != 0.0 && b != 0.0; }, mu::prLAND);
        DefineOprt("<", [](double a, double b) -> double { return a < b; }, mu::prCMP);
        DefineOprt("<=", [](double a, double b) -> double { return a <= b; }, mu::prCMP);
        DefineOprt(">", [](double a, double b) -> double { return a > b; }, mu::prCMP);
        DefineOprt(">=", [](double a, double b) -> double { return a >= b; }, mu::prCMP);
        DefineOprt("==", [](double a, double b) -> double { return a == b; }, mu::prCMP);
        DefineOprt("!=", [](double a, double b) -> double { return a != b; }, mu::prCMP);
        DefineOprt("+", [](double a, double b) { return a + b; }, mu::prADD_SUB);
        DefineOprt("-", [](double a, double b) { return a - b; }, mu::prADD_SUB);
        DefineOprt("*", [](double a, double b) { return a * b; }, mu::prMUL_DIV);
        DefineOprt("/", [](double a, double b) { return a / divisor(b); }, mu::prMUL_DIV);
        DefineOprt("%", [](double a, double b) { return a - b * std::floor(a / divisor(b)); }, mu::prMUL_DIV);
        DefineOprt("^", [](double a, double b) { return std::pow(b < 0.0 ? divisor(a) : a, b); }, mu::prPOW, mu::oaRIGHT);
    }

    void defineFunctions()
    {
        // Folding constants would raise the errors of a branch that is not taken.
        const auto define = [&](const char* name, auto function) { DefineFun(name, +function, false); };
        define("sin", [](double x) { return sine(x); });
        define("cos", [](double x) { return cosine(x); });
        define("tan", [](double x) { return sine(x) / divisor(cosine(x)); });
        define("asin", [](double x) { return osg::RadiansToDegrees(std::asin(x)); });
        define("acos", [](double x) { return osg::RadiansToDegrees(std::acos(x)); });
        define("atan", [](double x) { return osg::RadiansToDegrees(std::atan(x)); });
        define("atan2", [](double y, double x) { return osg::RadiansToDegrees(std::atan2(y, x)); });
        define("sqrt", [](double x) { return std::sqrt(x); });
        define("hypot", [](double x, double y) { return std::hypot(x, y); });
        define("exp", [](double x) { return std::exp(x); });
        define("ln", [](double x) { return std::log(x); });
        define("abs", [](double x) { return std::abs(x); });
        define("sign", [](double x) { return x > 0.0 ? 1.0 : x < 0.0 ? -1.0 : 0.0; });
        define("floor", [](double x) { return std::floor(nearestIfWhole(x)); });
        define("ceil", [](double x) { return std::ceil(nearestIfWhole(x)); });
        define("round", [](double x) { return std::round(x); });
        define("min", [](const double* all, int count) { return *std::min_element(all, all + count); });
        define("max", [](const double* all, int count) { return *std::max_element(all, all + count); });
        define("clamp", [](double x, double low, double high) { return std::min(std::max(x, low), high); });
        define("mix", [](double a, double b, double t) { return a + (b - a) * t; });
    }
    // clang-format on
};

/** A parser is too large for each expression to keep one. */
Parser& parser()
{
    static thread_local Parser own;
    return own;
}

std::string causeOf(const mu::ParserError& error, const std::string& text)
{
    const std::size_t end = text.find_last_not_of(' ', static_cast<std::size_t>(error.GetPos()) - 2);
    if (error.GetCode() == mu::ecUNEXPECTED_PARENS && error.GetToken() == "(" && end != text.npos)
    {
        const std::size_t start = text.find_last_not_of(wordLetters, end) + 1;
        std::vector<std::string_view> functions;
        for (const auto& function : parser().GetFunDef())
            functions.emplace_back(function.first);
        if (const std::string name = text.substr(start, end + 1 - start); !name.empty() && name[0] > '9')
            return "There is no function \"" + name + "\"." + suggestion(name, functions);
    }
    std::string message = error.GetMsg();
    return message.erase(message.find_last_not_of(". ") + 1) + ".";
}

}

Expression::Expression(std::string typed) : _text(std::move(typed))
{
    if (_text.size() > maxLength)
        throw Error(quoted() + " is longer than the limit of " + std::to_string(maxLength) + " characters.");
    const std::string lower = lowerCase(_text);
    if (const std::size_t odd = lower.find_first_not_of(std::string(wordLetters) + " .,()+-*/%^<>=!&|?:");
        odd != lower.npos)
        throw Error(quoted() + " has a character that is no part of arithmetic, at position " + std::to_string(odd) +
                    ".");
    try
    {
        parser().ClearVar();
        parser().SetExpr(lower);
        for (const auto& variable : parser().GetUsedVar())
            _names.push_back(variable.first);
    }
    catch (const mu::ParserError& error)
    {
        throw Error(quoted() + ": " + causeOf(error, lower));
    }
    if (parser().GetNumResults() != 1)
        throw Error(quoted() + " is several numbers. Write a decimal point, and give each number its own parentheses.");
}

double Expression::evaluate(std::vector<double> values) const
{
    double result = 0.0;
    try
    {
        parser().ClearVar();
        for (std::size_t i = 0; i < _names.size(); ++i)
            parser().DefineVar(_names[i], &values[i]);
        parser().SetExpr(lowerCase(_text));
        result = parser().Eval();
    }
    catch (const mu::ParserError& error)
    {
        throw Error(quoted() + ": " + causeOf(error, lowerCase(_text)));
    }
    catch (const Error& error)
    {
        throw Error(quoted() + " " + error.what() + ".");
    }
    if (!std::isfinite(result))
        throw Error(quoted() + (std::isnan(result) ? " has no real value." : " is infinite."));
    // Adding zero turns -0 into 0.
    return result + 0.0;
}

bool Expression::reads(std::string_view name) const
{
    return std::find(_names.begin(), _names.end(), name) != _names.end();
}

std::string Expression::quoted() const
{
    constexpr std::size_t longest = 60;
    return "\"(" + _text.substr(0, longest) + (_text.size() > longest ? "..." : "") + ")\"";
}

bool Expression::isReserved(const std::string& name)
{
    return name == timeName || parser().GetConst().count(name) != 0 || parser().GetFunDef().count(name) != 0;
}

}
