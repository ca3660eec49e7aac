#pragma once

// The fuzz targets, by name: the SDF block reader in text and binary, the GLSL front end and interpreter, and the
// plugins' readers of .csg, of the files that it imports, and of SVG.

#include <map>
#include <string>

namespace fuzz {

/** Takes any bytes. The library may reject them: the target throws only if an invariant is broken. */
using Target = void (*)(const std::string& bytes);

const std::map<std::string, Target>& targets();

}
