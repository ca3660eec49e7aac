#pragma once

#include <osgSDF/field/Tape.h>

#include <string>

namespace osgSDF {

/** A shape as it was at one moment: its tape and its box. */
struct Field
{
    Tape tape;
    /** In the shape's parent's space. Invalid if there is nothing to draw. */
    osg::BoundingBoxd box;
    /** Which limit the shape passes, if any. */
    std::string refusal;
};

/** Keeps the `previous` unit space while it fits, so that an edit changes only the leaves that it touches. */
Field makeField(const Shape& shape, const UnitSpace* previous = nullptr);

}
