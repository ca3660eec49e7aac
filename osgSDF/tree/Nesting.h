#pragma once

#include <osgSDF/tree/Declaration.h>

namespace osgSDF {

/** The most shapes in one node, counting a shared shape once for each use. */
constexpr std::size_t maxShapes = 1000000;
constexpr unsigned maxNestedMirrors = 32;
constexpr unsigned maxNestedCompounds = 8;

/** How many operators of the costly kinds lie on one path through a tree. */
struct Nesting
{
    unsigned mirrors = 0;
    unsigned compounds = 0;

    /** Counts one more shape. Returns which limit that passes, if any. */
    std::string enter(const Declaration& declaration);
};

}
