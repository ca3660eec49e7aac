#include "Viewport.h"

#include "NumberField.h"
#include "Overlay.h"

#include <sdfedit/document/Typing.h>
#include <sdfedit/document/Units.h>
#include <sdfedit/view/Picking.h>

#include <imgui.h>

namespace sdfedit {

void Viewport::draw(unsigned texture)
{
    Document& document = _bench.document();
    const float em = ImGui::GetFontSize();
    const osg::Vec2d corner = toOsg(ImGui::GetWindowPos());
    _bench.orbit.setRectangle(corner, toOsg(ImGui::GetWindowSize()));
    if (std::exchange(_bench.wantsFraming, false))
        frameScene();
    else if (const osg::BoundingSphere& bounds = document.top().getBound();
             !_bench.hasGesture() && !ImGui::IsMouseDown(ImGuiMouseButton_Left))
        _bench.orbit.follow(std::exchange(_seenBounds, {bounds.center(), bounds.radius()}),
                            {bounds.center(), bounds.radius()});
    const osg::Vec2d size = _bench.orbit.size();
    if (texture != 0)
        ImGui::GetWindowDrawList()->AddImage(
            reinterpret_cast<ImTextureID>(std::uintptr_t(texture)), // NOLINT(performance-no-int-to-ptr)
            toImGui(corner), toImGui(corner + size), {0, 1}, {1, 0});
    drawCompass(_bench.orbit, corner + osg::Vec2d(3 * em, size.y() - 3 * em));
    if (_bench.manipulation)
        return manipulate(*_bench.manipulation);

    drawTools();
    ImGui::SetCursorPos({0, 0});
    ImGui::InvisibleButton("scene", toImGui(size),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    _bench.widgets.addLast("View");
    if (ImGui::IsItemActivated())
        _isClickConsumed = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    const bool isTools = runTool();
    if (ImGui::IsItemActivated())
        _isToolsClick = isTools && !_isClickConsumed;
    if (_mode == Mode::Select && !_bench.isDragging && runHandles(!isTools))
        return;
    navigate();
    if (!ImGui::IsItemDeactivated() || _isClickConsumed || _isToolsClick || _mode == Mode::Sculpt)
        return;
    const Path path = pick(document, _bench.orbit.rayThrough(pointer()));
    if (ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl)
        document.toggleSelected(path);
    else
        document.select({path});
    _bench.announce("");
}

bool Viewport::runTool()
{
    if (_bench.mode == Mode::Drop && _bench.document().selection().size() != 1)
    {
        _bench.report({"Select one thing first."});
        _bench.mode = Mode::Select;
    }
    if (std::exchange(_mode, _bench.mode) != _bench.mode || !_tool)
    {
        _bench.isDragging = false;

        _tool = _mode == Mode::Select    ? makePointTool(_bench)
                : _mode == Mode::Resize  ? makeResizeTool(_bench)
                : _mode == Mode::Drop    ? makeDropTool(_bench)
                : _mode == Mode::Sculpt  ? makeSculptTool(_bench)
                : _mode == Mode::Measure ? makeMeasureTool(_bench)
                                         : makePenTool(_bench, _mode == Mode::DrawProfile);
    }
    if (_bench.dialogs.isOpen() || ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup))
        return false;
    const bool leaves = isPressed(ImGuiKey_Escape) && (!_bench.isDragging || _mode == Mode::Drop);
    const bool hasButton = _tool->run();
    _bench.mode = leaves ? Mode::Select : _bench.mode;
    return hasButton;
}

bool Viewport::runHandles(bool mayGrab)
{
    const float em = ImGui::GetFontSize();
    const std::vector<Handle> handles = handlesOf(_bench.tool, _bench.document(), _bench.orbit, 6 * em);
    const Handle* hot = mayGrab && ImGui::IsItemHovered() ? handleAt(handles, pointer(), em / 2) : nullptr;
    for (const Handle& handle : handles)
    {
        drawHandle(handle, &handle == hot);
        const std::size_t half = handle.line.size() / 2;
        const ImVec2 middle = toImGui((handle.line[half - 1] + handle.line[half]) / 2);
        if (handle.constraint.axis >= 0 && !handle.constraint.isPlane)
            _bench.widgets.add(std::string("Handle ") + "XYZ"[handle.constraint.axis], middle, middle);
    }
    if (!hot || !ImGui::IsItemClicked())
        return false;
    _bench.manipulation.emplace(_bench.document(), _bench.orbit, hot->constraint, pointer());
    return _isClickConsumed = true;
}

void Viewport::drawTools()
{
    ImGui::SetCursorPos(ImGui::GetStyle().ItemSpacing);
    const auto button = [&](const char* label, bool isOn) {
        ImGui::PushStyleColor(ImGuiCol_Button,
                              isOn ? ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive) : ImVec4(0, 0, 0, 0.45f));
        const bool isClicked = ImGui::Button(label);
        ImGui::PopStyleColor();
        _bench.widgets.addLast(std::string("Tool ") + label);
        ImGui::SameLine();
        return isClicked;
    };
    for (const auto& [label, tool] : {std::pair("Move", Tool::Move), {"Rotate", Tool::Rotate}, {"Scale", Tool::Scale}})
        if (button(label, _mode == Mode::Select && _bench.tool == tool))
            std::tie(_bench.mode, _bench.tool) = std::pair(Mode::Select, tool);
    for (const auto& [label, mode] : {std::pair("Resize", Mode::Resize),
                                      {"Drop", Mode::Drop},
                                      {"Profile", Mode::DrawProfile},
                                      {"Path", Mode::DrawPath},
                                      {"Sculpt", Mode::Sculpt},
                                      {"Measure", Mode::Measure}})
        if (button(label, _mode == mode))
            _bench.mode = mode;
    ImGui::Checkbox("Snap", &_bench.snaps);
    if (_mode == Mode::Sculpt)
        drawBrush();
    drawSize();
}

void Viewport::drawBrush()
{
    using osgSDF::Brush;
    BrushSettings& brush = _bench.brush;
    ImGui::SetCursorPosX(ImGui::GetStyle().ItemSpacing.x);
    ImGui::PushID("brush");
    for (const Brush kind : {Brush::Add, Brush::Carve, Brush::Smooth, Brush::Paint})
    {
        brush.kind = ImGui::RadioButton(nameOf(kind), brush.kind == kind) ? kind : brush.kind;
        _bench.widgets.addLast(std::string("Brush ") + nameOf(kind));
        ImGui::SameLine();
    }
    ImGui::Checkbox("Mirror X", &brush.isSymmetric);
    _bench.widgets.addLast("Brush Mirror");
    ImGui::SetCursorPosX(ImGui::GetStyle().ItemSpacing.x);
    ImGui::AlignTextToFramePadding();
    const auto field = [&](const char* label, double& number, const NumberField& kind) {
        ImGui::PushID(label);
        ImGui::TextUnformatted(label);
        ImGui::SameLine();
        if (const auto typed = kind.draw(number, 3 * ImGui::GetFontSize()).typed)
            _bench.dialogs.attempt([&] { number = std::clamp(evaluate(nullptr, *typed), kind.least, kind.most); });
        _bench.widgets.addLast(std::string("Brush ") + label);
        ImGui::SameLine();
        ImGui::PopID();
    };
    field("Radius", brush.radius, {roundNumber(brush.radius / 100), 1e-9});
    const bool isShaping = brush.kind == Brush::Add || brush.kind == Brush::Carve;
    field(isShaping ? "Depth" : "Strength", isShaping ? brush.depth : brush.strength,
          {0.0, 0.05, 1.0, false, "", true});
    if (brush.kind != Brush::Smooth)
        field("Blend", brush.softness, {0.0, 0.0, 2.0, false, "", true});
    if (isShaping)
        ImGui::Checkbox("Colour", &_bench.colorsStrokes), ImGui::SameLine();
    if (brush.kind == Brush::Paint || (isShaping && _bench.colorsStrokes))
    {
        ImGui::ColorEdit3("##color", _bench.paint.ptr(), ImGuiColorEditFlags_NoInputs);
        _bench.widgets.addLast("Brush colour");
    }
    ImGui::PopID();
}

void Viewport::drawSize()
{
    const Document& document = _bench.document();
    const osgSDF::Unit unit = unitOf(document.top());
    if (std::exchange(_size.first, document.revision()) != document.revision())
    {
        const osg::BoundingBoxd all = boundsOf(document.top()), part = worldBounds(document, document.selection());
        _size.second =
            (all.valid() ? "All " + sizeText(all, unit) : "") +
            (part.valid() && sizeText(part, unit) != sizeText(all, unit) ? "     Selected " + sizeText(part, unit)
                                                                         : "");
    }
    const std::string text = _size.second + "     Grid " + shortText(_bench.orbit.gridStep()) + " " +
                             (unit == osgSDF::Unit::Unspecified ? "     No unit" : symbolOf(unit));
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    ImGui::SetCursorPos({ImGui::GetWindowWidth() - size.x - size.y / 2, ImGui::GetWindowHeight() - 1.5f * size.y});
    ImGui::TextUnformatted(text.c_str());
}

void Viewport::frameScene()
{
    const osg::BoundingSphere& bounds = _bench.document().scene().getBound();
    _bench.orbit.frame(_seenBounds = {bounds.center(), bounds.radius()});
}

void Viewport::navigate()
{
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0.0f)
        _bench.orbit.zoom(std::pow(1.2, io.MouseWheel), pointer());
    if (!ImGui::IsItemActive() || _isToolsClick ||
        (!_isClickConsumed && !ImGui::IsMouseDragging(ImGuiMouseButton_Left)))
        return;
    _isClickConsumed = true;
    const osg::Vec2d ems = toOsg(io.MouseDelta) / ImGui::GetFontSize();
    if (io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Right))
        _bench.orbit.pan(toOsg(io.MouseDelta));
    else if (io.KeyCtrl)
        _bench.orbit.zoom(std::pow(1.1, -ems.y()), _bench.orbit.pixelOf(_bench.orbit.center()).value_or(pointer()));
    else if (ems != osg::Vec2d())
        _bench.orbit.turn(-6.0 * ems.x(), 6.0 * ems.y());
}

void Viewport::manipulate(Manipulation& manipulation)
{
    const ImGuiIO& io = ImGui::GetIO();
    for (int axis = 0; axis < 3; ++axis)
        if (ImGui::IsKeyPressed('X' + axis, false))
            manipulation.constrain(axis, io.KeyShift);
    for (const ImWchar character : io.InputQueueCharacters)
        if (character < 128 &&
            std::string_view("0123456789.,+-*/()").find(static_cast<char>(character)) != std::string_view::npos)
            _typed += character == ',' ? '.' : static_cast<char>(character);
    if (isPressed(ImGuiKey_Backspace) && !_typed.empty())
        _typed.pop_back();
    double number = 0.0;
    osgSDF::Problem problem;
    try
    {
        number = _typed.empty() ? 0.0 : evaluate(nullptr, _typed);
    }
    catch (const Refusal& mistake)
    {
        problem = mistake.problem;
    }

    const osgSDF::Problem refusal = manipulation.update(pointer(), _bench.snaps != io.KeyCtrl,
                                                        _typed.empty() ? std::nullopt : std::optional(number));
    _bench.report(refusal);
    if (_bench.status.empty())
        _bench.announce(manipulation.description() + (_typed.empty() ? "" : "      Typed: " + _typed));
    for (const Handle& handle :
         handlesOf(manipulation.constraint().tool, _bench.document(), _bench.orbit, 6 * ImGui::GetFontSize()))
        if (handle.constraint.axis == manipulation.constraint().axis &&
            handle.constraint.isPlane == manipulation.constraint().isPlane)
            drawHandle(handle, true);

    const bool isCancelled = refusal.message == Document::cancelled || isPressed(ImGuiKey_Escape) ||
                             ImGui::IsMouseClicked(ImGuiMouseButton_Right);
    if (!isCancelled && !isPressed(ImGuiKey_Enter) && !ImGui::IsMouseReleased(ImGuiMouseButton_Left))
        return;
    if (isCancelled || !problem.message.empty())
    {
        _bench.document().cancelGesture();
        _bench.report(isCancelled ? osgSDF::Problem() : problem);
    }
    _bench.document().endGesture();
    _bench.manipulation.reset();
    _typed.clear();
}

}
