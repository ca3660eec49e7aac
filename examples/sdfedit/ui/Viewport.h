#pragma once

#include "PointerTools.h"

namespace sdfedit {

/** The picture of the scene, with its tools, and what the mouse and the keys do there. */
class Viewport
{
public:
    explicit Viewport(Workbench& bench) : _bench(bench) {}

    /** Fills the current window with a texture. */
    void draw(unsigned texture);

    /** What the pointer can do now, or null for the usual. */
    const char* hint() const { return _tool ? _tool->hint() : nullptr; }

private:
    void drawTools();
    void drawBrush();
    void drawSize();
    /** Returns whether the mode's tool has the left button. */
    bool runTool();
    /** Returns whether one is grabbed. */
    bool runHandles(bool mayGrab);
    void frameScene();
    void navigate();
    void manipulate(Manipulation& manipulation);

    Workbench& _bench;
    /** Whether the pressed button began a drag, so that its release must not select. */
    bool _isClickConsumed = false;
    std::string _typed;
    Mode _mode = Mode::Select;
    std::unique_ptr<PointerTool> _tool;
    /** Whether the pressed button belongs to the tool. */
    bool _isToolsClick = false;
    osg::BoundingSphered _seenBounds;
    /** For the revision of the document. */
    std::pair<std::uint64_t, std::string> _size;
};

}
