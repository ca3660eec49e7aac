#pragma once

#include <osgSDF/Properties>

// The kinds of shape on offer, and new ones that suit a scene.

namespace sdfedit {

std::vector<std::string> primitiveKinds();
std::vector<std::string> operatorKinds();

/** As osgSDF::createShape, but a Glsl has a source to start from. */
osg::ref_ptr<osgSDF::Shape> newShape(const std::string& kind);
/** The property that must name a file before the shape shows anything. Empty if there is none. */
std::string fileNeededBy(const osgSDF::Shape& shape);

/** The longest side of its box, or 0 if it is empty or endless. */
double lengthOf(osgSDF::Shape& shape);
/** Multiplies the lengths among a new shape's own properties. */
void scaleLengths(osgSDF::Shape& shape, double factor);
/** Gives a new primitive about this length, in round numbers. */
void fit(osgSDF::Shape& shape, double length);

}
