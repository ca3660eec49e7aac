#pragma once

#include <osg/Vec3d>

#include <istream>
#include <vector>

// Reads the moves of a three-axis milling program, as RS274/NGC (NIST IR 6556) defines them.

namespace mill {

/** The path of the tool's tip for one line, in millimetres. An arc is a polyline. */
struct Move
{
    std::vector<osg::Vec3d> points;
    /** Its T number, or 0 before the first M6. */
    unsigned tool;
    std::size_t line;
};

/**
 * No chord strays farther from its arc than `tolerance`. Moves count from when Z is first given. Throws
 * std::runtime_error with the line, also for any code that would move the tool in a way that is not known here.
 */
std::vector<Move> readGCode(std::istream& text, double tolerance);

}
