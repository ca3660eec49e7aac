#pragma once

#include "Workbench.h"

#include <memory>

namespace sdfedit {

/** What the left button does in the view. Its functions run while the view is ImGui's last item. */
class PointerTool
{
public:
    virtual ~PointerTool() = default;

    /** Draws, and follows the pointer. Returns whether it has the left button, which otherwise selects and orbits. */
    virtual bool run() = 0;
    /** For the status line. */
    virtual const char* hint() const = 0;
};

/** Drags the points of the selected profile or path. */
std::unique_ptr<PointerTool> makePointTool(Workbench& bench);
std::unique_ptr<PointerTool> makeResizeTool(Workbench& bench);
/** Draws a closed profile, or else the path of a Sweep. */
std::unique_ptr<PointerTool> makePenTool(Workbench& bench, bool drawsProfile);
std::unique_ptr<PointerTool> makeDropTool(Workbench& bench);
std::unique_ptr<PointerTool> makeSculptTool(Workbench& bench);
std::unique_ptr<PointerTool> makeMeasureTool(Workbench& bench);

}
