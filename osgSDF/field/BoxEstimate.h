#pragma once

#include <osgSDF/field/Outline.h>

#include <osg/BoundingBox>

namespace osgSDF {

/** What closed forms alone say about the true box of a solid. Either box may be invalid, which means empty. */
struct BoxEstimate
{
    /** By how much of its size a tight outer box may pass the inner one. */
    static constexpr double slack = 0.08;

    osg::BoundingBoxd outer;
    osg::BoundingBoxd inner;

    bool isTight() const;
};

BoxEstimate estimateBox(const Outline& outline);

}
