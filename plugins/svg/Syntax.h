// The small languages of SVG's attributes. librsvg leaves out what it cannot parse, and does not say so.

#pragma once

#include <optional>
#include <string>
#include <vector>

namespace svg {

/** Takes letters and numbers from the front of a text, in any locale. It skips spaces and commas. */
class Scanner
{
public:
    explicit Scanner(std::string_view text) : _rest(text) {}

    std::string_view rest();
    /** Takes the text if it comes next. */
    bool take(std::string_view text);
    std::optional<double> number();

private:
    std::string_view _rest;
};

/** The numbers at the start of a text. */
std::vector<double> numbersIn(std::string_view text);

/** Roughly how long a path is: the steps between its points, along X and Y. It stops at a fault. */
double roughLengthOfPath(std::string_view data);

// Each gives the rest of the text from the first fault, or nothing if there is none.

std::optional<std::string> faultInPathData(std::string_view text);
std::optional<std::string> faultInTransform(std::string_view text);
std::optional<std::string> faultInPoints(std::string_view text);
std::optional<std::string> faultInViewBox(std::string_view text);
std::optional<std::string> faultInCoordinate(std::string_view text);
std::optional<std::string> faultInSize(std::string_view text);

}
