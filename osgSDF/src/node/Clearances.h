#pragma once

#include <osgSDF/src/node/Tessellate.h>

// Runs distance/Clearance.h over all pairs of instances and meshes that can be the nearest.

namespace osgSDF {

/** A node's solids, in the space of a query. */
struct PlacedSolids
{
    std::shared_ptr<const SolidSet> set;
    std::vector<PlacedInstance> instances;
};

/** These are the API's boundary: an Error becomes a warning. */
std::optional<Clearance> findClearance(const PlacedSolids& solids, const PlacedSolids& others, double maxDistance);
std::optional<Clearance> findClearance(const PlacedSolids& solids, const osg::Node& scene, const osg::Matrixd& matrix,
                                       double maxDistance);

}
