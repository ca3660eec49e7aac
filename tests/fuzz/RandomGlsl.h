#pragma once

#include <string>

namespace fuzz {

/** A valid page, but for a constant index that may be out of range. Each byte chooses a rule of a grammar. */
std::string glslFrom(const std::string& choices);

}
