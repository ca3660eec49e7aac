#pragma once

#include "Shapes.h"

namespace test {

/** Those that the Reference knows. field/PartTests.cpp has oracles for the others. */
std::vector<const osgSDF::ShapeType*> referenceTypes();

/** A shape of one of those kinds with random properties, about 2 across unless it is endless. An operator gets
 * children. */
ShapePtr randomShape(const osgSDF::ShapeType& type, Random& random);

/** Any kinds of shape inside one another, this many operators deep. The Reference knows only Offsets of primitives. */
ShapePtr randomComposition(Random& random, unsigned depth, bool suitsReference = true);

}
