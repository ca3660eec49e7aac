#pragma once

#include "Manipulation.h"

namespace sdfedit {

/** A part of a dragger, as a line through pixels. */
struct Handle
{
    Grip grip;
    std::vector<osg::Vec2d> line;
};

/** A tool's handles around the selection, `size` pixels long. None that would be seen end on. */
std::vector<Handle> handlesOf(Tool tool, const Document& document, const Orbit& orbit, double size);

/** The nearest within `reach` pixels, or null. */
const Handle* handleAt(const std::vector<Handle>& handles, const osg::Vec2d& pixel, double reach);

}
