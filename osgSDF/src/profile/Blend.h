#pragma once

#include <osgSDF/Combination>
#include <osgSDF/src/profile/Region.h>

namespace osgSDF {

/** As combined(), with the smooth minimum that solids have. Throws Error. */
Region blended(const Region& a, const Region& b, Role role, double size, BlendKind kind, double tolerance);

}
