#pragma once

#include <osgSDF/field/Outline.h>

#include <osg/BoundingBox>

namespace osgSDF {

/** What closed forms alone say about the true box of a solid. Either box may be invalid, which means empty. */
struct BoxEstimate
{
    osg::BoundingBoxd outer;
    osg::BoundingBoxd inner;

    bool isTight() const;
};

BoxEstimate estimateBox(const Outline& outline);

}
