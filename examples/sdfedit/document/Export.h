#pragma once

#include "Document.h"
#include "Job.h"

#include <filesystem>

// Writes shapes as a binary STL, 3MF, glb or OBJ file. These take a copy of the scene, and suit a Job. They return a
// line for the user or throw std::runtime_error, and then leave an existing file untouched.

namespace sdfedit {

/** The shape of each SDFNode that is shown or, for an Assembly, each of its children. */
std::vector<Path> partsOf(const Document& document);

/** A tolerance of 0 stands for a thousandth of each node's length. */
std::string exportScene(osg::Node& scene, const std::filesystem::path& path, double tolerance,
                        const Progress& progress);
/** A file for each child, whose number and name are added to that of `path`. */
std::string exportEach(osg::Group& parts, const std::filesystem::path& path, double tolerance,
                       const Progress& progress);

}
