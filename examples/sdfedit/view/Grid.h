#pragma once

#include "Orbit.h"

#include <osg/Node>

namespace sdfedit {

/** Red, green and blue for X, Y and Z, and white for anything else. */
osg::Vec4 axisColor(int axis);

/** Lines on the ground, or behind an axis view, that fade away from what the camera looks at. */
osg::ref_ptr<osg::Node> makeGrid(const Orbit& orbit);

}
