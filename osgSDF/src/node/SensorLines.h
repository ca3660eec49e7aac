#pragma once

#include <osgSDF/SDFNode>

namespace osgSDF {

/** Two ends for each segment, in the node's space. */
struct SensorLines
{
    std::vector<osg::Vec3d> edges, spokes;
};

/** A SphereSector's are known. Any other shape is meshed, and has the creases of that. */
SensorLines linesOf(const SDFNode& node);

}
