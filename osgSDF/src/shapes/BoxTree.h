#pragma once

#include <osgSDF/src/util/Boxes.h>
#include <osgSDF/src/util/Texel.h>

namespace osgSDF {

struct BoxedItem
{
    osg::BoundingBoxd box;
    std::vector<Texel> texels;
};

/** Appends the table of shaders/shared/box_tree.glsl. There must be an item. */
void appendBoxTree(std::vector<Texel>& table, std::vector<BoxedItem> items, std::ptrdiff_t itemsInLeaf);

}
