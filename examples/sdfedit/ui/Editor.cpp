#include "Editor.h"

#include "Background.h"
#include "FileActions.h"

#include <common/Saving.h>

#include <GLFW/glfw3.h>
#include <imgui.h>

#include <algorithm>
#include <ctime>

namespace sdfedit {
namespace {

double threadSeconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

Studio::Lighting lightingOf(const Workbench& bench, bool hasShadows)
{
    if (!bench.hasStudio)
        return Studio::Lighting::Headlight;
    return hasShadows ? Studio::Lighting::Shadows : Studio::Lighting::Lights;
}

template <class Draw>
void panel(const char* name, const ImVec2& least, const ImVec2& most, ImGuiWindowFlags flags, Draw draw)
{
    ImGui::SetNextWindowPos(least);
    ImGui::SetNextWindowSize({most.x - least.x, most.y - least.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0.0f);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    const bool isShown =
        ImGui::Begin(name, nullptr,
                     flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
    if (isShown)
        draw();
    ImGui::End();
}

}

Editor::Editor(Window& window, int samples, const std::filesystem::path& examples)
    : _window(window), _stage(samples, 2.0f * window.scale()), _menus(_bench, examples)
{
}

void Editor::run(const std::filesystem::path& file, const std::filesystem::path& widgetFile)
{
    startAfresh(_bench);
    if (!file.empty())
        open(_bench, file);
    offerRecovery(_bench);
    for (bool wantsWidgets = false; !_bench.isDone;)
    {
        frame();
        const std::string widgets = _bench.widgets.take();
        wantsWidgets |= !widgetFile.empty() && ImGui::IsKeyPressed(GLFW_KEY_PAUSE, false);
        if (!_bench.isWorking && std::exchange(wantsWidgets, false))
            _bench.dialogs.attempt([&] { common::replaceFile(widgetFile, widgets); });
    }
}

void Editor::frame()
{
    const bool isWaiting = _bench.dialogs.isOpen() || ImGui::IsAnyItemActive() || _stage.isLoading() || _isSettling;
    _window.beginFrame(_bench.isPlaying ? 0.0 : isWaiting ? 0.05 : 0.5);
    const double start = threadSeconds();
    drawPanels();
    _bench.dialogs.draw();
    _menus.runChosen();
    if (!_bench.dialogs.isOpen() && !_bench.hasGesture())
    {
        followDisk(_bench);
        if (const std::string dropped = _window.input().takeDroppedFile(); !dropped.empty())
            open(_bench, dropped);
        else if (_window.takeCloseRequest())
            quit(_bench);
    }
    if (!ImGui::IsAnyItemActive() && !_bench.hasGesture())
        _bench.document().endGesture();
    if (const std::optional<PictureRequest> request = std::exchange(_bench.picture, std::nullopt))
        savePicture(*request);

    // While input is queued, the scene is drawn only once a second, so that the queue can drain.
    _time += _bench.isPlaying ? ImGui::GetIO().DeltaTime : 0.0;
    const bool mayDraw = !_window.input().isBehind() || ImGui::GetTime() > _drawnAt + 1.0;
    const bool isStale = mayDraw && _stage.prepare(_bench.document(), _bench.orbit, look());
    const double edited = threadSeconds();
    if (isStale)
        _stage.draw();
    if (isStale && _bench.hasGesture())
        _dragFrames.push_back({edited - start, threadSeconds() - edited});
    _drawnAt = mayDraw ? ImGui::GetTime() : _drawnAt;
    if (const std::string warnings = _warnings.take(); !warnings.empty())
        _bench.report({warnings});

    const std::filesystem::path& origin = _bench.project.origin();
    _window.setTitle((origin.empty() ? "untitled" : origin.filename().string()) +
                     (_bench.project.isModified() ? "*" : "") + " - sdfedit");
    _window.endFrame();
    try
    {
        if (!_bench.isDone && !_bench.manipulation)
            _bench.project.autosaveIfDue(osg::Timer::instance()->time_s());
    }
    catch (const std::exception& error)
    {
        _bench.report({std::string("There is no autosave. ") + error.what()});
    }
}

void Editor::drawPanels()
{
    _menus.drawBar();
    const float em = ImGui::GetFontSize();
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight();
    const float bottom = std::floor(size.y - em - 2 * ImGui::GetStyle().WindowPadding.y);
    const float left = std::floor(std::min(20 * em, size.x / 3));
    const float right = std::floor(size.x - std::min(22 * em, size.x / 3));
    // The click that ends a manipulation must not also go to a panel.
    const ImGuiWindowFlags flags = _bench.manipulation ? ImGuiWindowFlags_NoInputs : 0;
    const ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

    const osg::ref_ptr<osgSDF::Glsl> glsl = _glsl.subject();
    const float split = glsl ? std::floor(0.6f * bottom) : bottom;
    if (glsl)
        panel("GLSL", {left, split}, {right, bottom}, flags, [&] { _glsl.draw(*glsl); });
    panel("Properties", {right, top}, {size.x, bottom}, flags, [&] { drawSidebar(); });
    panel("Outline", {0, top}, {left, bottom}, flags, [&] {
        _menus.drawPalette();
        _outline.draw();
    });
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    panel("View", {left, top}, {right, split}, fixed, [&] { _viewport.draw(_stage.texture()); });
    ImGui::PopStyleVar();
    panel("Status", {0, bottom}, size, fixed, [&] { drawStatus(); });
}

void Editor::drawSidebar()
{
    if (!ImGui::BeginTabBar("sidebar"))
        return;
    const auto tab = [&](const char* name, auto draw) {
        const bool isOpen = ImGui::BeginTabItem(name);
        _bench.widgets.addLast(name);
        if (!isOpen)
            return;
        ImGui::BeginChild(name, {}, false, _bench.manipulation ? ImGuiWindowFlags_NoInputs : 0);
        draw();
        ImGui::EndChild();
        ImGui::EndTabItem();
    };
    tab("Properties", [&] { _parameters.draw(), _properties.draw(); });
    tab("Materials", [&] { _finishes.draw(); });
    tab("Inspect", [&] { _inspector.draw(); });
    ImGui::EndTabBar();
}

void Editor::drawStatus()
{
    if (_bench.status.empty() && _viewport.hint())
        return ImGui::TextDisabled("%s", _viewport.hint());
    if (_bench.status.empty())
        return ImGui::TextDisabled("Click selects.   Drag orbits.   Right-drag pans.   G, R, S move, rotate, scale.   "
                                   "F3 finds any command.   F1 helps.");
    std::string line = _bench.status;
    std::replace(line.begin(), line.end(), '\n', ' ');
    ImGui::TextColored(_bench.isStatusBad ? ImVec4(1.0f, 0.5f, 0.45f, 1.0f) : ImGui::GetStyleColorVec4(ImGuiCol_Text),
                       "%s", line.c_str());
    if (ImGui::IsWindowHovered())
        ImGui::SetTooltip("%s", _bench.status.c_str());
}

Stage::Look Editor::look()
{
    const decltype(_seen) now{_bench.document().state(), _bench.orbit.viewMatrix()};
    const bool isMoving = _bench.hasGesture() || _bench.isPlaying || _window.input().isBehind();
    _changedAt = std::exchange(_seen, now) != now || (isMoving && _isSettling) ? ImGui::GetTime() : _changedAt;
    _isSettling = ImGui::GetTime() < _changedAt + 0.5;
    if (_bench.analysis && _bench.analysis->first != _bench.document().state())
    {
        _bench.analysis.reset();
        _bench.thinWalls = nullptr;
    }
    const bool hasShadows = _bench.hasShadows && !_isSettling && !_bench.isDragging && _bench.mode != Mode::Sculpt;
    const Studio::Lighting lighting = lightingOf(_bench, hasShadows);
    return {_bench.hasGrid && _bench.mode != Mode::Sculpt,
            true,
            _time,
            lighting,
            _bench.section,
            _bench.thinWalls,
            _isSettling};
}

void Editor::savePicture(const PictureRequest& request)
{
    Orbit orbit = _bench.orbit;
    if (const osg::Vec2d size = orbit.size() * (request.size / std::max(orbit.size().x(), orbit.size().y()));
        request.size > 0)
        orbit.setRectangle({}, {std::round(size.x()), std::round(size.y())});
    const Studio::Lighting lighting = lightingOf(_bench, _bench.hasShadows || request.size > 0);
    if (_stage.prepare(_bench.document(), orbit, {false, false, _time, lighting, _bench.section}))
        _stage.draw();
    inBackground(
        _bench, "Saving",
        [image = _stage.readPicture(), file = request.file](const Progress& /*progress*/) {
            return common::saveImage(*image, file), file;
        },
        [this](const std::filesystem::path& file) { _bench.announce("Saved " + file.string()); });
}

}
