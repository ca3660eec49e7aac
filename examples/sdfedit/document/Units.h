#pragma once

#include "Document.h"

namespace sdfedit {

/** That of the first node which has one. */
osgSDF::Unit unitOf(osg::Node& scene);
/** As in "mm". Empty if it is unspecified. */
std::string symbolOf(osgSDF::Unit unit);
/** A slicer takes a length of no unit for a millimetre. */
double millimetersPer(osgSDF::Unit unit);
/** To four digits. */
std::string shortText(double number);
/** As in "60 × 40 × 25 mm". */
std::string sizeText(const osg::BoundingBoxd& box, osgSDF::Unit unit);

}
