#pragma once

#include "Workbench.h"

// The File menu, with the questions that it asks. What would lose unsaved work asks first.

namespace sdfedit {

/** Starts a new scene with a rounded box. */
void startAfresh(Workbench& bench);
void open(Workbench& bench, const std::filesystem::path& path, bool asCopy = false);
void chooseAndOpen(Workbench& bench);
void chooseRecent(Workbench& bench);
/** Opens the project's file again, and keeps the view. */
void revert(Workbench& bench);
/** Call this often. A file that another program has changed is reloaded or, if it has edits here, asked about. */
void followDisk(Workbench& bench);
void importScene(Workbench& bench);
void save(Workbench& bench, const std::function<void()>& then = {});
void saveAs(Workbench& bench, const std::function<void()>& then = {});

enum class Scope
{
    All,
    Selection,
    EachPart
};
void exportMesh(Workbench& bench, Scope scope);
void takeScreenshot(Workbench& bench);
void renderPicture(Workbench& bench);

/** Has a shape that is in no document read a file, and bake, in the background. Then it calls `then`. It may be null.
 */
void withFileLoaded(Workbench& bench, const osg::ref_ptr<osgSDF::Shape>& shape, const std::string& keyword,
                    const std::filesystem::path& file, const std::function<void()>& then);
/** Replaces each selected model by a node with a Mesh shape. */
void turnIntoShape(Workbench& bench);
void quit(Workbench& bench);

/** Offers to recover an autosave, if an earlier run has left one behind. */
void offerRecovery(Workbench& bench);

/** A file beside the project's own, with its name and this extension. With no extension, the project's folder. */
std::filesystem::path besideProject(const Workbench& bench, const std::string& extension = "");

}
