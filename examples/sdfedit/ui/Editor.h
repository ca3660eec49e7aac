#pragma once

#include "BusyScreen.h"
#include "FinishPanel.h"
#include "GlslPane.h"
#include "InspectPanel.h"
#include "Outline.h"
#include "ParameterPanel.h"
#include "PropertyPanel.h"
#include "Viewport.h"
#include "Window.h"

#include <sdfedit/document/Warnings.h>
#include <sdfedit/view/Stage.h>

namespace sdfedit {

/** Lays the panels out in a window, and runs them. */
class Editor
{
public:
    /** The processor time of this thread, in seconds, in a frame in which the selection was dragged. */
    struct DragFrame
    {
        double editing;
        /** OSG's cull and draw, with the driver's part. */
        double drawing;
    };

    Editor(Window& window, int samples, const std::filesystem::path& examples);

    /** Runs until the user quits. With no file, it starts with a box. The Pause key writes `widgetFile`, if given. */
    void run(const std::filesystem::path& file, const std::filesystem::path& widgetFile);
    void setShadows(bool hasShadows) { _bench.hasShadows = hasShadows; }
    const std::vector<DragFrame>& dragFrames() const { return _dragFrames; }

private:
    void frame();
    void drawPanels();
    void drawStatus();
    void drawSidebar();
    /** Shadows and fine pixels are left out while anything moves. */
    Stage::Look look();
    void savePicture(const PictureRequest& request);

    Window& _window;
    BusyScreen _busyScreen{_window};
    Warnings _warnings;
    Workbench _bench;
    Stage _stage;
    Menus _menus;
    Outline _outline{_bench, _menus};
    PropertyPanel _properties{_bench};
    ParameterPanel _parameters{_bench};
    FinishPanel _finishes{_bench, _stage};
    InspectPanel _inspector{_bench};
    GlslPane _glsl{_bench, _window.codeFont()};
    Viewport _viewport{_bench};
    double _time = 0.0;
    double _drawnAt = 0.0;
    /** The scene and the view as they last changed, and when that was. */
    std::tuple<std::uint64_t, osg::Matrixd> _seen;
    double _changedAt = 0.0;
    bool _isSettling = false;
    std::vector<DragFrame> _dragFrames;
};

}
