#pragma once

#include "Context.h"

namespace scad {

/** A text(), laid out as OpenSCAD 2021.01 does it. Gives notice if another font stands in for the one that it names. */
Region glyphsOf(const Statement& text, Context& context);

}
