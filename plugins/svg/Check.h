#pragma once

#include <string>

namespace svg {

/**
 * Throws, with the line and the cause, if the drawing is broken, is too large, needs another file, or shows anything
 * that has no outline.
 */
void check(const std::string& text);

}
