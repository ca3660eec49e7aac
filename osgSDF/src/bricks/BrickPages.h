#pragma once

#include <osgSDF/src/bricks/BrickOctree.h>

#include <memory>

namespace osgSDF {

/**
 * An atlas of bricks, as a persistent array: a later version shares the rows and bricks that have not changed. So a
 * version is cheap to make, and a texture is brought from one to another by comparing pointers.
 */
struct BrickPages
{
    /** Two floats for each texel. */
    using Brick = std::array<float, 2 * texelsPerBrick>;
    using Row = std::array<std::shared_ptr<const Brick>, bricksPerRow>;

    std::vector<std::shared_ptr<const Row>> rows;
    /** The same for all versions. */
    std::shared_ptr<const void> identity;
};

}
