#pragma once

#include "Statement.h"

namespace scad {

struct Document
{
    Statement root;
    /** What OpenSCAD too would leave out of the solid, each with its line. */
    std::vector<std::string> warnings;
    /** The lines of the statements that are marked with %. */
    std::vector<unsigned> backgroundLines;
};

/** Applies the modifiers, and drops children of the wrong dimension. Throws PlacedError. */
Document parse(std::string_view text);

}
