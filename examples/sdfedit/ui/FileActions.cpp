#include "FileActions.h"

#include "FileChooser.h"

#include <osgSDF/Primitives>
#include <sdfedit/document/Export.h>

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
    if (!bench.dialogs.attempt([&] { bench.project.save(path); }))
        return;
    bench.announce("Saved " + path.string());
    if (hasFaultyGlsl(bench))
        bench.report({bench.status + ", but with the last GLSL that compiled."});
    if (then)
        then();
}

void showProgress(Workbench& bench, const std::shared_ptr<Export>& job)
{
    bench.dialogs.show("Exporting", [&bench, job] {
        ImGui::ProgressBar(job->progress(), {20 * ImGui::GetFontSize(), 0});
        if (cancelButton())
            job->cancel();
        const std::optional<Export::Outcome> outcome = job->outcome();
        if (outcome && outcome->isWritten)
            bench.announce(outcome->message);
        else if (outcome)
            bench.dialogs.tell("Nothing was exported", outcome->message);
        return outcome.has_value();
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
        const osg::ref_ptr<osgSDF::Shape> box = new osgSDF::Box;
        osgSDF::setProperty(*box, "Rounding", {{{0.05}}});
        bench.project.startWith(osg::ref_ptr(new osgSDF::SDFNode(box)).get());
        bench.document().select({{0, 0}});
        bench.orbit = Orbit();
        bench.announce("");
    });
    bench.wantsFraming = false;
}

void open(Workbench& bench, const fs::path& path, bool asCopy)
{
    afterSaving(bench, [&bench, path, asCopy] {
        bench.dialogs.attempt([&] {
            const std::string warnings = bench.project.open(path, asCopy);
            bench.wantsFraming = true;
            bench.announce("Opened " + path.string());
            if (!warnings.empty())
                bench.dialogs.tell("It opened with warnings", warnings);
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

void exportMesh(Workbench& bench)
{
    const auto tolerance = std::make_shared<double>(0.0);
    const auto askTolerance = [tolerance] {
        ImGui::SetNextItemWidth(6 * ImGui::GetFontSize());
        ImGui::InputDouble("Tolerance. 0 is a thousandth of the length.", tolerance.get(), 0, 0, "%g");
    };
    chooseFile(bench.dialogs,
               {"Export as .stl, .3mf, .glb or .obj",
                besideProject(bench, ".stl"),
                {".stl", ".3mf", ".glb", ".obj"},
                askTolerance},
               [&bench, tolerance](const fs::path& path) {
                   showProgress(bench, std::make_shared<Export>(bench.document(), path, *tolerance));
               });
}

void takeScreenshot(Workbench& bench)
{
    chooseFile(bench.dialogs, {"Save a screenshot", besideProject(bench, ".png"), {".png", ".jpg"}},
               [&bench](const fs::path& path) { bench.screenshot = path; });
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
