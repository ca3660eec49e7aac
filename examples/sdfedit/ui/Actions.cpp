#include "Actions.h"

#include "FileActions.h"
#include "FileChooser.h"

#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Commands.h>
#include <sdfedit/document/Palette.h>

#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_stdlib.h>

namespace sdfedit {
namespace {

using Actions = std::vector<Action>;
constexpr unsigned ctrl = Shortcut::Ctrl;
constexpr unsigned shift = Shortcut::Shift;
constexpr unsigned alt = Shortcut::Alt;

const char* const mouseHelp = R"(Click a part to select it, and Shift-click to select more.
Drag a handle to move, rotate or scale. Hold Ctrl to snap.
Drag elsewhere, or with the middle button, to orbit. With Shift or the right button, that pans. The wheel zooms.

G, R and S move, rotate and scale with the pointer. Then X, Y or Z holds to an axis, and with Shift to the other two. Type a number to be exact. Click or press Enter to finish, and Escape to cancel.

Drag a number to change it, or click it to type a number or an expression, such as width - 4. Tab goes to the next. Drag a row of the outline to reorder or regroup.)";

void askName(Workbench& bench)
{
    if (bench.document().selection().empty())
        return bench.report({"Select something first."});
    const Path path = bench.document().selection().back();
    bench.dialogs.show("Rename", [&bench, path, name = bench.document().at(path).getName()]() mutable {
        if (ImGui::IsWindowAppearing())
            ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(20 * ImGui::GetFontSize());
        ImGui::InputText("##name", &name, ImGuiInputTextFlags_AutoSelectAll);
        const bool isConfirmed = confirmButton("Rename");
        if (isConfirmed)
            bench.report(rename(bench.document(), path, name));
        return cancelButton() || isConfirmed;
    });
}

void addPrimitive(Workbench& bench, const std::string& kind, const std::string& operatorKind)
{
    const osg::ref_ptr<osgSDF::Shape> shape = newShape(kind);
    const std::string keyword = fileNeededBy(*shape);
    if (keyword.empty())
        return bench.report(addShape(bench.document(), *shape, operatorKind));
    chooseFile(bench.dialogs, {"The " + kind + "'s " + keyword, besideProject(bench)}, [=, &bench](const auto& path) {
        withFileLoaded(bench, shape, keyword, path,
                       [=, &bench] { bench.report(addShape(bench.document(), *shape, operatorKind)); });
    });
}

void manipulate(Workbench& bench, Tool tool)
{
    if (bench.document().selection().empty())
        return bench.report({"Select something first."});
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    bench.manipulation.emplace(bench.document(), bench.orbit, Constraint{tool},
                               ImGui::IsMousePosValid() ? osg::Vec2d(pointer.x, pointer.y) : osg::Vec2d());
}

bool copy(Workbench& bench)
{
    return bench.dialogs.attempt([&] {
        ImGui::SetClipboardText(copySelection(bench.document()).c_str());
        bench.announce("Copied");
    });
}

osgSDF::Problem pasteClipboard(Document& document)
{
    const char* text = ImGui::GetClipboardText();
    return text && *text ? paste(document, text) : osgSDF::Problem{"The clipboard has no text."};
}

void selectParents(Document& document)
{
    if (!document.selection().empty() && document.selection().back().size() > 1)
        document.select({parentOf(document.selection().back())});
}

void frameSelection(Workbench& bench)
{
    const osg::BoundingBoxd box = worldBounds(bench.document(), bench.document().selection());
    bench.wantsFraming = !box.valid();
    bench.orbit.frame(box.valid() ? osg::BoundingSphered(box) : osg::BoundingSphered());
}

Actions fileActions(Workbench& bench)
{
    return {{"File", "New", [&] { startAfresh(bench); }, {{'N', ctrl}}},
            {"File", "Open...", [&] { chooseAndOpen(bench); }, {{'O', ctrl}}},
            {"File", "Open recent...", [&] { chooseRecent(bench); }, {{'O', ctrl | shift}}},
            {"File", "Revert", [&] { revert(bench); }},
            {"File", "Save", [&] { save(bench); }, {{'S', ctrl}}},
            {"File", "Save as...", [&] { saveAs(bench); }, {{'S', ctrl | shift}}},
            {"File", "", {}},
            {"File", "Import...", [&] { importScene(bench); }, {{'I', ctrl}}},
            {"File", "Export...", [&] { exportMesh(bench, Scope::All); }, {{'E', ctrl}}},
            {"File", "Export the selection...", [&] { exportMesh(bench, Scope::Selection); }, {{'E', ctrl | shift}}},
            {"File", "Export each part...", [&] { exportMesh(bench, Scope::EachPart); }},
            {"File", "Render a picture...", [&] { renderPicture(bench); }, {{GLFW_KEY_F12, shift}}},
            {"File", "Screenshot...", [&] { takeScreenshot(bench); }, {{GLFW_KEY_F12}}},
            {"File", "", {}},
            {"File", "Quit", [&] { quit(bench); }, {{'Q', ctrl}}}};
}

Actions editActions(Workbench& bench)
{
    const auto command = [&](auto work) {
        return [&bench, work] { bench.report(std::invoke(work, bench.document())); };
    };
    const auto replay = [&](const char* verb, auto nameOf, auto step) {
        return [=, &bench] {
            const std::string name = std::invoke(nameOf, bench.document());
            bench.report(std::invoke(step, bench.document()));
            if (bench.status.empty())
                bench.announce(name.empty() ? "There is no such step." : verb + name);
        };
    };
    const auto clear = [&](const char* keyword) {
        return [=, &bench] { bench.report(reset(bench.document(), keyword)); };
    };
    const auto hide = [](Document& document) { return setHidden(document, document.selection(), true); };
    return {
        {"Edit", "Undo", replay("Undone: ", &Document::undoName, &Document::undo), {{'Z', ctrl}}},
        {"Edit", "Redo", replay("Redone: ", &Document::redoName, &Document::redo), {{'Z', ctrl | shift}, {'Y', ctrl}}},
        {"Edit", "", {}},
        {"Edit",
         "Cut to the clipboard",
         [&] { copy(bench) ? bench.report(erase(bench.document())) : void(); },
         {{'X', ctrl}}},
        {"Edit", "Copy", [&] { copy(bench); }, {{'C', ctrl}}},
        {"Edit", "Paste", command(pasteClipboard), {{'V', ctrl}}},
        {"Edit", "", {}},
        {"Edit", "Move", [&] { manipulate(bench, Tool::Move); }, {{'G'}}},
        {"Edit", "Rotate", [&] { manipulate(bench, Tool::Rotate); }, {{'R'}}},
        {"Edit", "Scale", [&] { manipulate(bench, Tool::Scale); }, {{'S'}}},
        {"Edit", "Reset position", clear("Position"), {{'G', alt}}},
        {"Edit", "Reset rotation", clear("Rotation"), {{'R', alt}}},
        {"Edit", "Reset scale", clear("Scale"), {{'S', alt}}},
        {"Edit", "Snap", [&] { bench.snaps = !bench.snaps; }, {{GLFW_KEY_TAB, shift}}, &bench.snaps},
        {"Edit", "", {}},
        {"Edit", "Rename...", [&] { askName(bench); }, {{GLFW_KEY_F2}}},
        {"Edit", "Duplicate", command(duplicate), {{'D', shift}, {'D', ctrl}}},
        {"Edit", "Duplicate linked", command(duplicateLinked), {{'D', alt}}},
        {"Edit", "Delete", command(erase), {{'X'}, {GLFW_KEY_DELETE}}},
        {"Edit", "Unwrap", command(unwrap)},
        {"Edit", "Turn mesh into a shape", [&] { turnIntoShape(bench); }},
        {"Edit", "Add a separate node", command([](Document& document) { return addNode(document); })},
        {"Edit", "", {}},
        {"Edit", "Hide", command(hide), {{'H'}}},
        {"Edit", "Show all", command(showAll), {{'H', alt}}},
        {"Edit", "Select parent", [&] { selectParents(bench.document()); }, {{'P'}, {'['}}},
        {"Edit", "Select nothing", [&] { bench.document().select({}); }, {{'A', alt}}}};
}

Actions shapeActions(Workbench& bench)
{
    Actions actions;
    for (const auto& way : {std::pair("Add", "Union"), {"Cut", "Subtract"}, {"Intersect", "Intersect"}})
        for (const std::string& kind : primitiveKinds())
            actions.push_back({way.first, kind, [=, &bench] { addPrimitive(bench, kind, way.second); }});
    for (const std::string& kind : operatorKinds())
        actions.push_back({"Wrap in", kind, [=, &bench] { bench.report(wrap(bench.document(), kind)); }});
    for (const std::string& kind : nodeKinds())
        actions.push_back({"Wrap in", kind, [=, &bench] { bench.report(wrapInNode(bench.document(), kind)); }});
    for (const std::vector<std::string>& kinds : {primitiveKinds(), operatorKinds()})
        for (const std::string& kind : kinds)
            actions.push_back({"Change to", kind, [=, &bench] { bench.report(changeKind(bench.document(), kind)); }});
    return actions;
}

Actions toolActions(Workbench& bench)
{
    const auto use = [&](Mode mode) { return [=, &bench] { bench.mode = mode; }; };
    Actions actions{{"Tools", "Resize by faces", use(Mode::Resize), {{'T'}}},
                    {"Tools", "Drop on a surface", use(Mode::Drop), {{'D'}}},
                    {"Tools", "Draw a profile", use(Mode::DrawProfile), {{'L'}}},
                    {"Tools", "Draw a path", use(Mode::DrawPath), {{'L', shift}}},
                    {"Tools", "Sculpt", use(Mode::Sculpt), {{'B'}}},
                    {"Tools", "Measure", use(Mode::Measure), {{'M'}}}};
    for (int axis = 0; axis < 3; ++axis)
    {
        const std::string along = std::string(" along ") + "XYZ"[axis];
        actions.push_back({"Tools", "", {}});
        for (const auto& side : {std::pair("low faces", 0.0), {"centres", 0.5}, {"high faces", 1.0}})
            actions.push_back({"Tools", "Align " + (side.first + along),
                               [=, &bench] { bench.report(align(bench.document(), axis, side.second)); }});
        actions.push_back(
            {"Tools", "Distribute" + along, [=, &bench] { bench.report(distribute(bench.document(), axis)); }});
    }
    return actions;
}

Actions viewActions(Workbench& bench)
{
    const auto from = [&](double yaw, double pitch) { return [=, &bench] { bench.orbit.lookFrom(yaw, pitch); }; };
    const auto turn = [&](double yaw, double pitch) { return [=, &bench] { bench.orbit.turn(yaw, pitch); }; };
    return {{"View", "Frame selection", [&] { frameSelection(bench); }, {{'.'}, {'F'}}},
            {"View", "Frame all", [&] { bench.wantsFraming = true; }, {{GLFW_KEY_HOME}}},
            {"View", "", {}},
            {"View", "Front", from(0, 0), {{'1'}}},
            {"View", "Back", from(180, 0), {{'1', ctrl}}},
            {"View", "Right", from(90, 0), {{'3'}}},
            {"View", "Left", from(-90, 0), {{'3', ctrl}}},
            {"View", "Top", from(0, 90), {{'7'}}},
            {"View", "Bottom", from(0, -90), {{'7', ctrl}}},
            {"View", "Opposite side", [&] { bench.orbit.lookFromBehind(); }, {{'9'}}},
            {"View", "Perspective on or off", [&] { bench.orbit.togglePerspective(); }, {{'5'}}},
            {"View", "", {}},
            {"View", "Orbit left", turn(-15, 0), {{'4'}}},
            {"View", "Orbit right", turn(15, 0), {{'6'}}},
            {"View", "Orbit up", turn(0, 15), {{'8'}}},
            {"View", "Orbit down", turn(0, -15), {{'2'}}},
            {"View", "", {}},
            {"View", "Grid", [&] { bench.hasGrid = !bench.hasGrid; }, {}, &bench.hasGrid},
            {"View", "Studio lights", [&] { bench.hasStudio = !bench.hasStudio; }, {}, &bench.hasStudio},
            {"View", "Shadows", [&] { bench.hasShadows = !bench.hasShadows; }, {}, &bench.hasShadows},
            {"View", "Play", [&] { bench.isPlaying = !bench.isPlaying; }, {{' '}}, &bench.isPlaying}};
}

}

Actions makeActions(Workbench& bench, const std::filesystem::path& examples)
{
    Actions actions;
    for (const Actions& part :
         {fileActions(bench), editActions(bench), shapeActions(bench), toolActions(bench), viewActions(bench)})
        actions.insert(actions.end(), part.begin(), part.end());
    for (const std::filesystem::path name : namesIn(examples))
        if (name.extension() == ".osgt")
            actions.push_back({"Examples", name.stem(), [=, &bench] { open(bench, examples / name, true); }});
    actions.push_back(
        {"Help", "Mouse and keys", [&] { bench.dialogs.tell("Mouse and keys", mouseHelp); }, {{GLFW_KEY_F1}}});
    return actions;
}

}
