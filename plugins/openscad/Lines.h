#pragma once

#include "Statement.h"

#include <algorithm>

namespace scad {

/** Reads a text by lines and by words. */
class Lines
{
public:
    explicit Lines(std::string_view text) : _rest(text) {}

    /** Goes to the next line. False if there is none. */
    bool next()
    {
        const bool isThere = !_rest.empty();
        _line = _rest.substr(0, _rest.find('\n'));
        _rest.remove_prefix(std::min(_line.size() + 1, _rest.size()));
        _line.remove_suffix(_line.size() - (_line.find_last_not_of(spaces) + 1));
        skipSpace();
        _number += isThere;
        return isThere;
    }

    /** The same, past blank lines and comments. */
    bool nextFilled()
    {
        while (next())
            if (!_line.empty() && _line[0] != '#')
                return true;
        return false;
    }

    /** What is left of this line, with no space around it. */
    std::string_view rest() const { return _line; }

    std::string_view word()
    {
        const std::string_view word = _line.substr(0, _line.find_first_of(spaces));
        _line.remove_prefix(word.size());
        skipSpace();
        return word;
    }

    double number()
    {
        const std::string_view text = word();
        const std::optional<double> number = toNumber(text);
        if (!number)
            fail("Expected a number from -1e9 to 1e9, and found " + excerpt(text) + ".");
        return *number;
    }

    /** A whole number from 0 to below `end`. */
    unsigned below(std::size_t end)
    {
        const double value = number();
        if (value < 0.0 || value >= static_cast<double>(end) || value != static_cast<unsigned>(value))
            fail("Expected a whole number below " + std::to_string(end) + ".");
        return static_cast<unsigned>(value);
    }

    osg::Vec3d point()
    {
        const double x = number(), y = number();
        return {x, y, number()};
    }

    unsigned lineNumber() const { return _number; }

    [[noreturn]] void fail(const std::string& message) const
    {
        throw Error("line " + std::to_string(_number) + ": " + message);
    }

private:
    static constexpr const char* spaces = " \t\r";

    void skipSpace() { _line.remove_prefix(std::min(_line.find_first_not_of(spaces), _line.size())); }

    std::string_view _rest, _line;
    unsigned _number = 0;
};

}
