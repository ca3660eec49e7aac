#pragma once

#include <osgSDF/src/render/data/Snapshot.h>

#include <osg/State>

// Draws the nodes of a batch. Each gets a schedule of passes, then their programs, and then those are run.

namespace osgSDF {

struct DrawContext;
struct NodeDraw;

void drawNode(DrawContext& context, const NodeDraw& node);

/** Draws under the host's current state, which it leaves as it was. Every item must have shader code. */
void drawItems(osg::State& state, const std::vector<DrawItem>& items);

/** Calls `draw` for a mesh, with a program that discards what the cutter removes. It ends in the state of the stack. */
void drawCutMesh(osg::State& state, const DrawItem& cutter, const std::function<void()>& draw);

/**
 * Starts to compile the programs that a draw of the items would need, and uploads their data. It assumes the host's
 * state of the context's last draw, or else the current one.
 */
void warmUp(osg::State& state, const std::vector<DrawItem>& items);

}
