#pragma once

#include <string>

namespace sdfedit {

/**
 * Makes the changes between two texts that the library has written, `before` and `after`, in the text that a person
 * typed for the first. All else stays: comments, labels, spelling and layout. The caller must check that the result
 * reads as `after`. Throws std::runtime_error if the texts do not correspond.
 */
std::string withChanges(const std::string& typed, const std::string& before, const std::string& after);

}
