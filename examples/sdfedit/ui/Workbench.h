#pragma once

#include "Dialogs.h"
#include "WidgetMap.h"

#include <osgSDF/Glsl>
#include <sdfedit/document/Analysis.h>
#include <sdfedit/document/Numbers.h>
#include <sdfedit/document/Project.h>
#include <sdfedit/document/Sculpting.h>
#include <sdfedit/view/Manipulation.h>
#include <sdfedit/view/Studio.h>

namespace sdfedit {

/** The text in the GLSL pane. */
struct GlslDraft
{
    /** The shape's source as last read, to notice changes from elsewhere, such as an undo. */
    std::string accepted;
    std::string text;
    osgSDF::Problem problem;
    std::optional<double> typedAt;
};

/** What the left button does in the view. */
enum class Mode
{
    Select,
    Resize,
    Drop,
    DrawProfile,
    DrawPath,
    Sculpt,
    Measure
};

/** A picture that was asked for. */
struct PictureRequest
{
    std::filesystem::path file;
    /** Of the longer side, in pixels. With 0 it is the view as it is. */
    int size = 0;
};

/** The state that the panels and the menus have in common. */
struct Workbench
{
    Document& document() { return project.document(); }

    /** What a dragged length is rounded to at a point: the grid while snapping, and otherwise about a pixel. */
    double stepAt(const osg::Vec3d& point) const
    {
        return snaps != ImGui::GetIO().KeyCtrl ? orbit.gridStep()
                                               : powerOfTenBelow(3 * std::abs(orbit.pixelLength(point)) + 1e-12);
    }

    /** Shows a problem in the status line. An empty one clears the line. */
    void report(const osgSDF::Problem& problem)
    {
        status = problem.message;
        isStatusBad = true;
    }
    void announce(const std::string& news)
    {
        status = news;
        isStatusBad = false;
    }

    Project project{Autosave::usualFolder()};
    Dialogs dialogs;
    WidgetMap widgets;
    Orbit orbit;
    Mode mode = Mode::Select;
    Tool tool = Tool::Move;
    BrushSettings brush;
    osg::Vec3 paint = {0.8f, 0.3f, 0.2f};
    /** Whether what is added or carved has that colour too. */
    bool colorsStrokes = false;
    /** A drag in the view is under way, other than a Manipulation. */
    bool isDragging = false;
    bool hasGesture() const { return manipulation || isDragging; }

    std::optional<Section> section;
    /** Of the document in that state. */
    std::optional<std::pair<std::uint64_t, Analysis>> analysis;
    osg::ref_ptr<osg::Node> thinWalls;
    bool hasStudio = true;
    bool hasShadows = true;
    std::optional<Manipulation> manipulation;
    std::map<osg::ref_ptr<osgSDF::Glsl>, GlslDraft> drafts;
    bool snaps = false;
    bool hasGrid = true;
    bool isPlaying = false;
    /** The view frames the scene once it knows its size. */
    bool wantsFraming = true;
    std::optional<PictureRequest> picture;
    /** A job is running behind a dialog. */
    bool isWorking = false;
    bool isDone = false;
    std::string status;
    bool isStatusBad = false;
};

}
