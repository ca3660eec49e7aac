#pragma once

#include <osgSDF/src/render/data/Snapshot.h>

#include <osg/State>

#include <functional>

namespace osgSDF {

/**
 * Blends the layers of several nodes, or of a node's instances, in their true order along each ray. Each records its
 * fragments, and one pass then sorts those at each pixel.
 *
 * `underStateOf(i, draw)` calls `draw` under the state of item i. The current state is that of the first item, which is
 * the nearest, and the result is blended under it.
 */
void drawMerged(osg::State& state, const std::vector<const DrawItem*>& items,
                const std::function<void(std::size_t, const std::function<void()>&)>& underStateOf);

}
