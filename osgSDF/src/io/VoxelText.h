#pragma once

#include <osgSDF/src/bricks/Voxels.h>
#include <osgSDF/src/io/Tokenizer.h>

// A Grid's Samples in a block: see docs/grids.md.

namespace osgSDF {

/** Throws Error. */
Voxels readVoxels(Tokenizer& tokens);

/** Appends to the last line, and adds more. */
void writeVoxels(const Voxels& voxels, std::vector<std::string>& lines);

}
