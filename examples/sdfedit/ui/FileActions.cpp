#include "FileActions.h"

#include "Background.h"
#include "FileChooser.h"
#include "NumberField.h"

#include <osgSDF/Primitives>
#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Commands.h>
#include <sdfedit/document/Export.h>
#include <sdfedit/document/NamedFiles.h>
#include <sdfedit/document/Typing.h>
#include <sdfedit/document/Units.h>

#include <imgui.h>

namespace sdfedit {
namespace {

namespace fs = std::filesystem;

bool hasFaultyGlsl(const Workbench& bench)
{
    return std::any_of(bench.drafts.begin(), bench.drafts.end(), [](const auto& draft) {
        return draft.second.text != draft.second.accepted && draft.second.accepted == draft.first->getSource();
    });
}

void afterSaving(Workbench& bench, const std::function<void()>& action)
{
    const auto dropDrafts = [&bench, action] {
        bench.drafts.clear();
        afterSaving(bench, action);
    };
    if (hasFaultyGlsl(bench))
        return bench.dialogs.ask("Lose the GLSL that has an error?", "Only code that compiles can be saved.",
                                 {{"Lose it", dropDrafts}, {"Go back"}});
    if (!bench.project.isModified())
        return action();
    bench.dialogs.ask("Save your work?", "The scene has changes that are not saved.",
                      {{"Save", [&bench, action] { save(bench, action); }}, {"Discard", action}, {"Cancel"}});
}

void saveTo(Workbench& bench, const fs::path& path, const std::function<void()>& then)
{
    fs::path backup;
    if (!bench.dialogs.attempt([&] { backup = bench.project.save(path); }))
        return;
    bench.announce("Saved " + path.string());
    if (!backup.empty())
        bench.report(
            {bench.status + ", in a new layout. The old text, with its comments, is in " + backup.filename().string()});
    if (hasFaultyGlsl(bench))
        bench.report({bench.status + ", but with the last GLSL that compiled."});
    if (then)
        then();
}

/** Reads a file, and builds its fields, in the background. */
template <class Then>
void read(Workbench& bench, const fs::path& path, const Then& then)
{
    const auto work = [path](const Progress& /*progress*/) {
        Opened opened = readScene(path);
        opened.scene->getBound();
        return opened;
    };
    inBackground(bench, "Opening", work, [&bench, then](const Opened& opened) {
        then(opened);
        if (!opened.warnings.empty())
            bench.dialogs.tell("It opened with warnings", opened.warnings);
    });
}

void reload(Workbench& bench)
{
    read(bench, bench.project.origin(), [&bench](const Opened& opened) {
        const std::vector<Path> selection = bench.document().selection();
        bench.project.adopt(opened, fs::path(bench.project.origin()), bench.project.isCopy());
        bench.document().select(selection);
        bench.announce("Reloaded " + bench.project.origin().string());
    });
}

}

fs::path besideProject(const Workbench& bench, const std::string& extension)
{
    const fs::path& origin = bench.project.origin();
    const fs::path folder = bench.project.isCopy() ? fs::path() : origin.parent_path();
    return folder / (extension.empty() ? "" : (origin.empty() ? "untitled" : origin.stem().string()) + extension);
}

void startAfresh(Workbench& bench)
{
    afterSaving(bench, [&bench] {
        const osg::ref_ptr<osgSDF::Box> box = new osgSDF::Box({20, 20, 20});
        box->setRounding(1.0);
        const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(box);
        node->setUnit(osgSDF::Unit::Millimeter);
        bench.project.startWith(node.get());
        bench.document().select({{0, 0}});
        bench.orbit = Orbit();
        bench.orbit.frame({{}, 27.0});
        bench.announce("");
    });
    bench.wantsFraming = false;
}

void open(Workbench& bench, const fs::path& path, bool asCopy)
{
    afterSaving(bench, [&bench, path, asCopy] {
        read(bench, path, [&bench, path, asCopy](const Opened& opened) {
            bench.project.adopt(opened, path, asCopy);
            bench.wantsFraming = true;
            bench.announce("Opened " + path.string());
        });
    });
}

void chooseRecent(Workbench& bench)
{
    bench.dialogs.show("Open recent", [&bench, files = bench.project.recentFiles()] {
        const fs::path* chosen = nullptr;
        for (const fs::path& file : files)
            chosen = ImGui::Selectable(file.c_str(), &file == files.data()) ? &file : chosen;
        if (files.empty())
            ImGui::TextUnformatted("No file has been opened yet.");
        chosen = confirmButton("Open the latest") && !files.empty() ? files.data() : chosen;
        if (chosen)
            open(bench, *chosen);
        return cancelButton() || chosen;
    });
}

void revert(Workbench& bench)
{
    if (bench.project.origin().empty())
        return bench.report({"This has never been saved."});
    if (!bench.project.isModified())
        return reload(bench);
    bench.dialogs.ask("Revert?", "The changes since the last save will be lost.",
                      {{"Revert", [&bench] { reload(bench); }}, {"Cancel"}});
}

void followDisk(Workbench& bench)
{
    if (!bench.project.takeChangeOnDisk())
        return;
    if (!bench.project.isModified() && !hasFaultyGlsl(bench))
        return reload(bench);
    bench.dialogs.ask("The file has changed",
                      "Another program has written " + bench.project.origin().string() +
                          ", and there are unsaved edits here. If you keep them, the next save asks for a name.",
                      {{"Keep my edits"}, {"Reload it", [&bench] { reload(bench); }}, {"Cancel"}});
}

void importScene(Workbench& bench)
{
    chooseFile(bench.dialogs, {"Import into the scene", besideProject(bench)}, [&bench](const fs::path& path) {
        read(bench, path, [&bench, path](const Opened& opened) {
            lookForFilesIn(fs::absolute(path).parent_path());
            // A file in another unit keeps its true size.
            const double ours = osgSDF::getMetersPerUnit(unitOf(bench.document().top()));
            const double scale = ours > 0.0 ? tidied(osgSDF::getMetersPerUnit(unitOf(*opened.scene)) / ours) : 0.0;
            const osg::ref_ptr<osg::MatrixTransform> holder =
                new osg::MatrixTransform(scale > 0.0 ? osg::Matrixd::scale(scale, scale, scale) : osg::Matrixd());
            holder->setName(path.stem().string());
            holder->addChild(opened.scene);
            bench.report(addNode(bench.document(), holder.get()));
        });
    });
}

void chooseAndOpen(Workbench& bench)
{
    chooseFile(bench.dialogs, {"Open", besideProject(bench)}, [&bench](const fs::path& path) { open(bench, path); });
}

void save(Workbench& bench, const std::function<void()>& then)
{
    if (bench.project.ownsOrigin())
        saveTo(bench, fs::path(bench.project.origin()), then);
    else
        saveAs(bench, then);
}

void saveAs(Workbench& bench, const std::function<void()>& then)
{
    const char* extension = bench.project.origin().extension() == ".osgb" ? ".osgb" : ".osgt";
    chooseFile(bench.dialogs, {"Save as .osgt or .osgb", besideProject(bench, extension), {".osgt", ".osgb"}},
               [&bench, then](const fs::path& path) { saveTo(bench, path, then); });
}

void exportMesh(Workbench& bench, Scope scope)
{
    const Document& document = bench.document();
    const std::vector<Path> paths = scope == Scope::All         ? std::vector<Path>(1)
                                    : scope == Scope::Selection ? document.outermostSelection()
                                                                : partsOf(document);
    if (paths.empty())
        return bench.report({scope == Scope::Selection ? "Select something first." : "There is no shape to export."});
    const osg::ref_ptr<osg::Group> scene = sceneOf(document, paths);
    const osgSDF::Unit unit = unitOf(*scene);
    const std::string size =
        "It measures " + sizeText(boundsOf(*scene), unit) +
        (unit == osgSDF::Unit::Unspecified ? "and has no Unit, so a slicer takes millimetres." : "");
    const auto tolerance = std::make_shared<double>(0.0);
    const auto askTolerance = [&bench, tolerance, size] {
        ImGui::TextUnformatted(size.c_str());
        if (const auto typed = NumberField{0.001, 0.0}.draw(*tolerance, 6 * ImGui::GetFontSize()).typed)
            bench.dialogs.attempt([&] { *tolerance = evaluate(nullptr, *typed); });
        ImGui::SameLine();
        ImGui::TextUnformatted("Tolerance. 0 is a thousandth of the length.");
    };
    const auto write = [&bench, scene, scope, tolerance](const fs::path& path) {
        const auto work = [scene, scope, path, within = *tolerance](const Progress& progress) {
            return scope == Scope::EachPart ? exportEach(*scene, path, within, progress)
                                            : exportScene(*scene, path, within, progress);
        };
        inBackground(bench, "Exporting", work, [&bench](const std::string& summary) { bench.announce(summary); });
    };
    chooseFile(bench.dialogs,
               {"Export as .stl, .3mf, .glb or .obj",
                besideProject(bench, ".stl"),
                {".stl", ".3mf", ".glb", ".obj"},
                askTolerance},
               write);
}

void takeScreenshot(Workbench& bench)
{
    chooseFile(bench.dialogs, {"Save a screenshot", besideProject(bench, ".png"), {".png", ".jpg"}},
               [&bench](const fs::path& path) { bench.picture = {path}; });
}

void renderPicture(Workbench& bench)
{
    const auto size = std::make_shared<int>(3840);
    const auto askSize = [size] {
        for (const int pixels : {1920, 3840, 7680})
            ImGui::RadioButton(std::to_string(pixels).c_str(), size.get(), pixels), ImGui::SameLine();
        ImGui::TextUnformatted("pixels on the longer side");
    };
    chooseFile(bench.dialogs, {"Render a picture", besideProject(bench, ".png"), {".png", ".jpg"}, askSize},
               [&bench, size](const fs::path& path) {
                   bench.picture = {path, *size};
               });
}

void withFileLoaded(Workbench& bench, const osg::ref_ptr<osgSDF::Shape>& shape, const std::string& keyword,
                    const fs::path& file, const std::function<void()>& then)
{
    const auto work = [=](const Progress& /*progress*/) {
        osgSDF::Problem problem =
            shape ? osgSDF::setProperty(*shape, keyword, {{{}, file.string()}}) : osgSDF::Problem();
        if (shape && problem.message.empty())
            osgSDF::findProblem(*shape);
        return problem;
    };
    inBackground(bench, "Reading", work, [&bench, shape, then](const osgSDF::Problem& problem) {
        problem.message.empty() ? then() : bench.report(problem);
    });
}

void turnIntoShape(Workbench& bench)
{
    bench.dialogs.attempt([&] {
        const auto bake = [nodes = shapesOfModels(bench.document())](const Progress& progress) {
            for (std::size_t i = 0; i < nodes.size() && progress(i > 0 ? 1.0 * i / nodes.size() : -1.0); ++i)
                nodes[i].second->getBound();
            return nodes;
        };
        inBackground(bench, "Baking", bake, [&bench](const Replacements& nodes) {
            bench.report(replaceNodes(bench.document(), "Turn into a shape", nodes));
        });
    });
}

void quit(Workbench& bench)
{
    afterSaving(bench, [&bench] {
        bench.project.abandon();
        bench.isDone = true;
    });
}

void offerRecovery(Workbench& bench)
{
    const auto orphan = std::make_shared<std::unique_ptr<Autosave>>(Autosave::adoptOrphan(Autosave::usualFolder()));
    if (!*orphan)
        return;
    const fs::path origin = (*orphan)->origin();
    const auto recover = [&bench, orphan] {
        bench.wantsFraming = bench.dialogs.attempt([&] { bench.project.recover(*orphan); });
    };
    bench.dialogs.ask("Recover unsaved work?",
                      "The editor stopped with changes to " + (origin.empty() ? "a new scene" : origin.string()) +
                          " unsaved.",
                      {{"Recover", recover}, {"Discard", [orphan] { (*orphan)->discard(); }}, {"Ask next time"}});
}

}
