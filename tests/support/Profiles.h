#pragma once

#include "Stage.h"

namespace test {

/**
 * Draws a stage's scene in a core context and in a compatibility one, and throws unless the pictures and our messages
 * agree. Both leave out what only the fixed-function pipeline has: they have one light, and a shader for all meshes.
 */
void compareProfiles(Stage& stage);

}
