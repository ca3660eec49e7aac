// What SVG's strokes have and a Path lacks: dashes, dots and a miter limit.

#pragma once

#include "Outline.h"

#include <osgSDF/Path>

namespace svg {

/** In one drawing. */
constexpr std::size_t maxDashes = 20000;

struct Pen
{
    double width;
    osgSDF::LineCap cap;
    osgSDF::LineJoin join;
    double miterLimit;
    /** Lengths that are on and off in turn. Empty for a solid line. */
    std::vector<double> dashes;
    double dashOffset;
};

struct Stroke
{
    /** For a Path to stroke, with the pen's width and cap, and with `join`. */
    Outline lines;
    osgSDF::LineJoin join;
    /** To be filled by the nonzero rule: dots, and the tips of miters. */
    Outline patches;
};

/** Counts `dashesLeft` down, and throws if it runs out. */
Stroke strokeOf(const Outline& outline, const Pen& pen, std::size_t& dashesLeft);

}
