// Cubes and collapses are judged by a few samples, so a sharp bend between those can leave the mesh off the surface.

#pragma once

#include <osgSDF/meshing/Contour.h>

namespace osgSDF {

/** Moves such vertices onto it. Throws MeshingProblem. */
void settleVertices(const MeshJob& job, Surface& surface);

/** Gives such edges a vertex on it. Leaves the quadrics behind. Throws MeshingProblem. */
void splitStrayEdges(const MeshJob& job, Surface& surface);

}
