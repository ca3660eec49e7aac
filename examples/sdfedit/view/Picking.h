#pragma once

#include "Orbit.h"

#include <sdfedit/document/Document.h>

namespace sdfedit {

/** The primitive or the mesh that a ray meets first. Empty if there is none. */
Path pick(const Document& document, const Orbit::Ray& ray);

}
