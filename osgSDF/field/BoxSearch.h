#pragma once

#include <osgSDF/field/Tape.h>

namespace osgSDF {

/** Shrinks a box in unit space where the field proves it empty. The result is invalid if all of it is. */
osg::BoundingBoxd shrinkBox(const Tape& tape, osg::BoundingBoxd box);

}
