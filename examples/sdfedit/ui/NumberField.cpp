#include "NumberField.h"

#include <sdfedit/document/Numbers.h>
#include <sdfedit/document/Typing.h>

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace sdfedit {
namespace {

/** The one field that is being typed in. ImGui's own would read `40-4` as 40. */
struct Typing
{
    ImGuiID field = 0;
    std::string text;
    std::string before;
    bool hasStarted = false;
    int tabbedAt = -1;
};

Typing& typing()
{
    static Typing only;
    return only;
}

std::optional<std::string> drawTyping(Typing& state)
{
    if (!state.hasStarted)
        ImGui::SetKeyboardFocusHere();
    ImGui::InputText("##number", &state.text,
                     ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_AllowTabInput |
                         ImGuiInputTextFlags_CallbackCharFilter,
                     [](ImGuiInputTextCallbackData* data) { return data->EventChar == '\t' ? 1 : 0; });
    const bool isTabbed = state.hasStarted && ImGui::IsKeyPressedMap(ImGuiKey_Tab, false);
    if (isTabbed)
    {
        state.tabbedAt = ImGui::GetFrameCount();
        ImGui::ClearActiveID();
    }
    else if (ImGui::IsItemActive() || !state.hasStarted)
    {
        state.hasStarted |= ImGui::IsItemActive();
        return {};
    }
    state.field = 0;
    return state.text == state.before || state.text.empty() ? std::nullopt : std::optional(state.text);
}

}

NumberField::Result NumberField::draw(double& number, float width) const
{
    const ImGuiID id = ImGui::GetID("##number");
    const std::string text = expression.empty() ? digitsOf(number) : expression;
    ImGui::SetNextItemWidth(width);
    Typing& state = typing();
    if (state.field == id)
        return {false, drawTyping(state)};
    // Tab has left the field before this one.
    if (state.tabbedAt == ImGui::GetFrameCount())
        state = {id, text, text};

    double dragged = number;
    std::string format = expression.empty() ? (isWhole ? "%.0f" : "%.6g") : "";
    for (const char c : expression)
        format.append(c == '%' ? 2 : 1, c);
    // For an integer, ImGui accumulates fractions of a step until the rounded value changes.
    const ImGuiSliderFlags flags = ImGuiSliderFlags_NoInput | (isWhole ? 0 : ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PushStyleColor(ImGuiCol_Text,
                          expression.empty() ? ImGui::GetStyleColorVec4(ImGuiCol_Text) : ImVec4(1, 0.85f, 0.4f, 1));
    const bool hasMoved =
        ImGui::DragScalar("##drag", ImGuiDataType_Double, &dragged, isSlider ? (most - least) / width : step, &least,
                          &most, format.c_str(), flags);
    ImGui::PopStyleColor();
    if (isSlider)
    {
        const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
        const float end = low.x + width * std::clamp((number - least) / (most - least), 0.0, 1.0);
        ImGui::GetWindowDrawList()->AddRectFilled({low.x, high.y - ImGui::GetFontSize() / 5}, {end, high.y},
                                                  ImGui::GetColorU32(ImGuiCol_SliderGrabActive));
    }
    if (!expression.empty() && ImGui::IsItemHovered())
        ImGui::SetTooltip("%s = %g", expression.c_str(), number);
    if (ImGui::IsItemDeactivated() && ImGui::IsItemHovered() && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 9.0f)
        state = {id, text, text};
    if (!hasMoved || !expression.empty())
        return {};
    const double finest = isWhole ? 1.0 : isSlider ? powerOfTenBelow((most - least) / 100) : step / 100;
    number = std::clamp(snapped(dragged, finest), least > 0.0 ? std::min(std::max(least, finest), most) : least, most);
    return {true};
}

}
