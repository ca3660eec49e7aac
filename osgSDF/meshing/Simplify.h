#pragma once

#include <osgSDF/meshing/Contour.h>

namespace osgSDF {

/** Collapses edges while the surface stays manifold and within the tolerance. Throws MeshingProblem. */
void simplify(const MeshJob& job, Surface& surface);

}
