#pragma once

#include <map>
#include <string>

namespace fuzz {

/** Takes any bytes. Refusing them is fine; it throws only if the library has broken a promise. */
using Target = void (*)(const std::string& bytes);

const std::map<std::string, Target>& targets();

}
