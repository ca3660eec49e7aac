#pragma once

#include <osgSDF/Properties>

namespace sdfedit {

/**
 * Draws the widgets for a property of any kind but a file, as wide as there is room. Returns whether the user has
 * changed the values. A drag over a pixel changes a length by `lengthStep`.
 */
bool drawField(const osgSDF::PropertyInfo& info, osgSDF::PropertyValues& values, double lengthStep);

}
