#pragma once

#include "Dialogs.h"

#include <osgSDF/Glsl>
#include <sdfedit/document/Project.h>
#include <sdfedit/view/Manipulation.h>

namespace sdfedit {

/** The text in the GLSL pane. */
struct GlslDraft
{
    /** The shape's source when it was last looked at. */
    std::string accepted;
    std::string text;
    osgSDF::Problem problem;
    std::optional<double> typedAt;
};

/** What the panels and the menus share. */
struct Workbench
{
    Document& document() { return project.document(); }

    /** Puts a problem in the status line, or clears that. */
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
    Orbit orbit;
    Tool tool = Tool::Move;
    std::optional<Manipulation> manipulation;
    std::map<osg::ref_ptr<osgSDF::Glsl>, GlslDraft> drafts;
    bool snaps = false;
    bool hasGrid = true;
    bool isPlaying = false;
    /** The view frames the scene once it knows its size. */
    bool wantsFraming = true;
    /** Where the next picture goes. */
    std::filesystem::path screenshot;
    bool isDone = false;
    std::string status;
    bool isStatusBad = false;
};

}
