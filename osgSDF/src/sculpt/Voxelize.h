#pragma once

#include <osgSDF/src/field/Field.h>
#include <osgSDF/src/sculpt/SculptStep.h>

namespace osgSDF {

/** The step that adds a finite shape, with its colours. */
SculptStep voxelized(const Field& field, double voxelSize);

}
