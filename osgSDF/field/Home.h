#pragma once

#include <osgSDF/field/Field.h>

namespace osgSDF {

/** What stands in for an endless field's box, so that a viewer which frames it starts in the open, with a view. */
osg::BoundingBoxd homeOf(const Field& field, double maxDistance);

}
