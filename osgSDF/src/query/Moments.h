#pragma once

#include <osgSDF/src/query/SolidField.h>
#include <osgSDF/src/query/UnitTransform.h>

#include <array>

namespace osgSDF {

/**
 * The integrals of p p^T over a solid, for homogeneous points p. So element (3, 3) is the volume, the rest of the last
 * row has the first moments, and the others are the second ones.
 */
using Moments = osg::Matrixd;

inline Moments zeroMoments()
{
    return Moments(std::array<double, 16>().data());
}

/**
 * Of the union of some copies of a finite solid, about `center`. It integrates exactly along parallel rays, whose
 * number grows until the volume has settled to about `tolerance` of itself. No mesh is made.
 */
Moments momentsOf(const SolidField& solid, const std::vector<UnitTransform>& copies, const osg::Vec3d& center,
                  double tolerance);

}
