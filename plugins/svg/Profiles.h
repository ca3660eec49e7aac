#pragma once

#include "Flatten.h"

#include <osgSDF/Shape>

namespace svg {

/** Paths for all that is painted on the page, in millimetres, with Y up from the page's lower left. Throws. */
osg::ref_ptr<osgSDF::Shape> profileOf(const FlatDrawing& drawing);

}
