#pragma once

#include <osgSDF/field/Outline.h>
#include <osgSDF/field/Tape.h>

#include <memory>
#include <string>

namespace osgSDF {

/** A shape as it was at one moment: its tape and its box. */
struct Field
{
    Tape tape;
    /** In the shape's parent's space. Invalid if there is nothing to draw. Its sides may be at infinity. */
    osg::BoundingBoxd box;
    /** Which limit the shape passes, if any. */
    std::string refusal;

    /** For patchField(). Null if the box had to be searched for. Its shapes are only there until the tree changes. */
    std::shared_ptr<const Outline> outline = {};
    bool isEstimateTight = false;
    bool isAnimated = false;
    /** For an endless shape, its finite parts, or else a sample of it. */
    osg::BoundingBoxd heart = {};
};

/** Keeps the `previous` unit space while it fits, so that an edit changes only the leaves that it touches. */
Field makeField(const Shape& shape, const UnitSpace* previous = nullptr, double time = 0.0);

}
