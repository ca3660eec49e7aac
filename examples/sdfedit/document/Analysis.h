#pragma once

#include "Job.h"

#include <osgSDF/Query>

// What a scene measures. These take a copy of the scene, and suit a Job. They throw std::runtime_error.

namespace sdfedit {

/** One for each SDFNode that is shown, in the scene's space. */
std::vector<osgSDF::Query> queriesOf(osg::Node& scene);

struct Analysis
{
    osg::BoundingBoxd box;
    double volume = 0.0;
    osg::Vec3d centerOfMass;
    /** Three corners for each triangle of a wall that is too thin. */
    std::vector<osg::Vec3d> thinWalls = {};
    double thinArea = 0.0;
};

/** A wall is thin where a ray along the inward normal leaves the solid within `leastWall`, through a face opposite. */
Analysis analyse(osg::Node& scene, double leastWall, const Progress& progress);

}
