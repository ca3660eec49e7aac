#pragma once

#include <osgSDF/src/render/passes/NodeDraw.h>

namespace osgSDF {

/** A translucent node, or one instance of it, and the pixels that it can cover. */
struct LayerEntry
{
    Rectangle window;
    /** Which of the nodes it is, and which instance. Entries are in the order of their nodes. */
    std::size_t node;
    std::size_t instance;
};

/**
 * Gives each entry a rectangle of an atlas, for its part of one piece of the window. The sizes are known beforehand, so
 * nothing can overflow, as lists for each pixel could, and nothing past OpenGL 3.3 is needed.
 *
 * In its tables, two numbers below 4096 share a float. An entry's texel has its corner in the atlas, its size, its
 * corner in the piece, and its instance.
 */
struct FragmentAtlas
{
    /** The entries of one node. */
    struct Run
    {
        int first = 0, count = 0;
        /** Holds them all. */
        Rectangle region = {};
    };

    Rectangle piece;
    int width = 0, height = 0;
    /** One for each node. */
    std::vector<Run> runs = {};
    /** Has the range of each tile of 32 x 32 pixels; then the entries, in runs; and then again for each tile. */
    std::shared_ptr<AppendBuffer<Texel>> table = {};
};

/**
 * Halves the rectangle around the entries until those of each piece fit an atlas of the given size, and calls `use` for
 * each piece. An atlas is at most 2048 on a side.
 */
void forEachAtlas(const std::vector<LayerEntry>& entries, std::size_t nodeCount, int width, int maxHeight,
                  const std::function<void(const FragmentAtlas&)>& use);

}
