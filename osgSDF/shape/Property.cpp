#include <osgSDF/shape/Property.h>

#include <cmath>

namespace osgSDF {
namespace {

const char* problemWithNumber(double value, Property::Range range)
{
    using Range = Property::Range;
    if (!std::isfinite(value))
        return "must be a finite number";
    if (range == Range::Fraction && (value < 0.0 || value > 1.0))
        return "must lie between 0 and 1";
    if (range == Range::NotNegative && value < 0.0)
        return "must not be negative";
    if (range == Range::Positive && value <= 0.0)
        return "must be greater than 0";
    if (range == Range::NotZero && value == 0.0)
        return "must not be 0";
    if (std::abs(value) > largestNumber)
        return "must not be larger than 1e15";
    if ((range == Range::Positive || range == Range::NotZero) && std::abs(value) < 1.0 / largestNumber)
        return "must not be nearer to 0 than 1e-15";
    return nullptr;
}

}

unsigned Property::count() const
{
    if (kind == Kind::Color)
        return 4;
    return kind == Kind::Vector || kind == Kind::Scale ? 3 : 1;
}

std::string Property::problemWith(const double* values) const
{
    if (kind == Kind::Choice || kind == Kind::Flags)
    {
        const double lowest = kind == Kind::Flags ? 1.0 : 0.0;
        const auto end = static_cast<double>(kind == Kind::Flags ? std::size_t(1) << words.size() : words.size());
        if (values[0] >= lowest && values[0] < end)
            return {};
        std::string problem = kind == Kind::Flags ? "must be one or more of" : "must be one of";
        for (const std::string_view word : words)
            problem.append(" ").append(word);
        return problem;
    }
    for (unsigned i = 0; i < count(); ++i)
        if (const char* problem = problemWithNumber(values[i], range))
            return problem;
    if (kind == Kind::Color && values[3] != 1.0)
        return "must have an alpha of 1, as this version has no translucent shapes";
    return {};
}

}
