#pragma once

#include <osgSDF/src/profile/Region.h>

namespace osgSDF {

/** As SVG strokes a path, with its default mitre limit of 4. Throws Error. */
Region stroked(const std::vector<Polyline>& lines, double width, LineJoin join, LineCap cap, double tolerance);

}
