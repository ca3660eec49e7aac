#pragma once

// Finds and reads the file that a statement names.

#include "Context.h"

namespace scad {

/** Throws unless it is a plain file of at most mostBytes. */
std::string bytesOf(const std::string& path);

const Facets& importedSolid(const Statement& import, Context& context);
Region importedDrawing(const Statement& import, Context& context);
const Heights& heightsOf(const Statement& surface, Context& context);
/** From the samples' space to the statement's. */
osg::Matrixd placementOf(const Heights& heights, const Statement& surface);

}
