#include "Menus.h"

#include <osgDB/FileNameUtils>

#include <GLFW/glfw3.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <iterator>
#include <sstream>

namespace sdfedit {
namespace {

std::string nameOf(const std::vector<Shortcut>& shortcuts)
{
    if (shortcuts.empty())
        return "";
    const auto [key, modifiers] = shortcuts[0];
    const std::string name = key == ' '             ? "Space"
                             : key == GLFW_KEY_TAB  ? "Tab"
                             : key == GLFW_KEY_HOME ? "Home"
                             : key >= GLFW_KEY_F1   ? "F" + std::to_string(key - GLFW_KEY_F1 + 1)
                                                    : std::string(1, static_cast<char>(key));
    return std::string(modifiers & Shortcut::Ctrl ? "Ctrl+" : "") + (modifiers & Shortcut::Shift ? "Shift+" : "") +
           (modifiers & Shortcut::Alt ? "Alt+" : "") + name;
}

/** The actions that have every word of the query. The shortest come first, since they fit best. */
std::vector<const Action*> matches(const std::vector<Action>& actions, const std::string& query)
{
    std::vector<const Action*> found;
    for (const Action& action : actions)
    {
        const std::string text = osgDB::convertToLowerCase(" " + action.menu + " " + action.label);
        std::istringstream words(osgDB::convertToLowerCase(query));
        if (action.run && std::all_of(std::istream_iterator<std::string>(words), {}, [&](const std::string& word) {
                return text.find(" " + word) != std::string::npos;
            }))
            found.push_back(&action);
    }
    std::stable_sort(found.begin(), found.end(), [&](const Action* a, const Action* b) {
        return !query.empty() && a->menu.size() + a->label.size() < b->menu.size() + b->label.size();
    });
    return found;
}

}

Menus::Menus(Workbench& bench, const std::filesystem::path& examples)
    : _bench(bench), _actions(makeActions(bench, examples))
{
    _actions.push_back({"Help", "Search commands...", [this] { search(); }, {{GLFW_KEY_F3}}});
    _actions.push_back({"Help", "Add menu at the pointer", [this] { _wantsAddMenu = true; }, {{'A', Shortcut::Shift}}});
}

void Menus::drawItems(const std::string& menu)
{
    for (const Action& action : _actions)
        if (action.menu == menu && !action.run)
            ImGui::Separator();
        else if (action.menu == menu &&
                 ImGui::MenuItem(action.label.c_str(), nameOf(action.shortcuts).c_str(), action.isOn && *action.isOn))
            _chosen = &action;
}

void Menus::drawBar()
{
    const auto drawMenu = [&](const std::string& menu) {
        if (!ImGui::BeginMenu(menu.c_str(), !_bench.manipulation))
            return;
        drawItems(menu);
        ImGui::EndMenu();
    };
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0.8f * ImGui::GetFontSize(), ImGui::GetStyle().ItemSpacing.y});
    if (ImGui::BeginMainMenuBar())
    {
        for (std::size_t i = 0; i < _actions.size(); ++i)
            if (i == 0 || _actions[i].menu != _actions[i - 1].menu)
                drawMenu(_actions[i].menu);
        ImGui::EndMainMenuBar();
    }
    ImGui::PopStyleVar();
    if (std::exchange(_wantsAddMenu, false))
        ImGui::OpenPopup("add");
    if (ImGui::BeginPopup("add"))
    {
        for (const char* menu : {"Add", "Cut", "Intersect", "Wrap in"})
            drawMenu(menu);
        ImGui::EndPopup();
    }
}

void Menus::drawButtons(const std::string& menu)
{
    constexpr int columns = 3;
    const float width = (ImGui::GetContentRegionAvail().x - (columns - 1) * ImGui::GetStyle().ItemSpacing.x) / columns;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.0f, ImGui::GetStyle().FramePadding.y / 2});
    int count = 0;
    for (const Action& action : _actions)
    {
        if (action.menu != menu)
            continue;
        if (count++ % columns != 0)
            ImGui::SameLine();
        if (ImGui::Button(action.label.c_str(), {width, 0}))
            _chosen = &action;
        _bench.widgets.addLast(menu + "/" + action.label);
    }
    ImGui::PopStyleVar();
}

void Menus::drawPalette()
{
    if (!ImGui::BeginTabBar("palette"))
        return;
    for (const char* menu : {"Add", "Cut", "Intersect", "Wrap in"})
    {
        const bool isOpen = ImGui::BeginTabItem(menu);
        _bench.widgets.addLast(menu);
        if (!isOpen)
            continue;
        // All tabs have the same height, so that the outline below does not move.
        ImGui::BeginChild("buttons", {0, 10 * (ImGui::GetFrameHeightWithSpacing() - ImGui::GetStyle().FramePadding.y)});
        drawButtons(menu);
        ImGui::EndChild();
        ImGui::EndTabItem();
    }
    ImGui::EndTabBar();
}

void Menus::search()
{
    _bench.dialogs.show("Search commands", [this, query = std::string(), row = 0]() mutable {
        constexpr int rows = 12;
        if (ImGui::IsWindowAppearing())
            ImGui::SetKeyboardFocusHere();
        ImGui::SetNextItemWidth(22 * ImGui::GetFontSize());
        row = ImGui::InputTextWithHint("##query", "cut sphere", &query) ? 0 : row;
        const std::vector<const Action*> found = matches(_actions, query);
        const int count = std::min<int>(rows, found.size());
        row = std::max(
            0, std::min(count - 1, row + ImGui::IsKeyPressed(GLFW_KEY_DOWN) - ImGui::IsKeyPressed(GLFW_KEY_UP)));
        for (int i = 0; i < rows; ++i)
            if (i >= count)
                ImGui::NewLine();
            else if (ImGui::Selectable((found[i]->menu + ": " + found[i]->label).c_str(), i == row))
                _chosen = found[i];
        const bool isConfirmed = confirmButton("Run");
        if (isConfirmed && count > 0)
            _chosen = found[row];
        return cancelButton() || isConfirmed || _chosen;
    });
}

const Action* Menus::pressed() const
{
    const ImGuiIO& io = ImGui::GetIO();
    const unsigned modifiers = io.KeyCtrl * Shortcut::Ctrl | io.KeyShift * Shortcut::Shift | io.KeyAlt * Shortcut::Alt;
    for (const Action& action : _actions)
        for (const Shortcut& shortcut : action.shortcuts)
            if (shortcut.modifiers == modifiers && ImGui::IsKeyPressed(shortcut.key, false) &&
                (!ImGui::IsAnyItemActive() || (io.WantTextInput && action.menu == "File")))
                return &action;
    return nullptr;
}

void Menus::runChosen()
{
    // Without its keyboard navigation, ImGui leaves a menu open on Escape.
    const ImGuiContext& gui = *ImGui::GetCurrentContext();
    if (!gui.OpenPopupStack.empty() && ImGui::IsKeyPressedMap(ImGuiKey_Escape, false) && !gui.IO.WantTextInput &&
        !(gui.OpenPopupStack.back().Window && (gui.OpenPopupStack.back().Window->Flags & ImGuiWindowFlags_Modal)))
        ImGui::ClosePopupToLevel(gui.OpenPopupStack.Size - 1, true);
    const bool isBusy =
        _bench.hasGesture() || _bench.dialogs.isOpen() || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (const Action* action = _chosen || isBusy ? std::exchange(_chosen, nullptr) : pressed())
        action->run();
}

}
