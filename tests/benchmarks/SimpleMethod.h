#pragma once

#include <osgSDF/Shape>

#include <osg/Node>

namespace bench {

/**
 * The baseline: a tight box, the field typed into the shader with its numbers as constants, and sphere tracing from the
 * eye until the distance is under 1e-4. It has the headlight, and the shapes' colours.
 */
osg::ref_ptr<osg::Node> simpleMethod(const osgSDF::Shape& shape, const osg::BoundingBox& box, int steps = 40);

}
