#pragma once

#include <osgSDF/src/sculpt/SculptStep.h>

// The brushes, on one block of a narrow-band level set (Museth, Breen, Whitaker and Barr, "Level Set Surface Editing
// Operators", 2002). `tool` has the distances to the stroke's Tube.

namespace osgSDF {

/** Unites a tool with the block or, if the brush carves, subtracts it. `colors` may be null, for the step's colour. */
Voxels::Block combined(const Voxels::Block& block, const Voxels::Values& tool, const Voxels::Colors* colors,
                       const SculptStep& step);

Voxels::Block painted(const Voxels::Block& block, const Voxels::Values& tool, const SculptStep& step);

/** Moves the values towards their Gaussian mean, which is a step of mean curvature flow. */
Voxels::Block smoothed(const BlockMap& blocks, const osg::Vec3i& place, const Voxels::Values& tool,
                       const SculptStep& step);

}
