#include "ParameterPanel.h"

#include "NumberField.h"

#include <sdfedit/document/Commands.h>
#include <sdfedit/document/Numbers.h>
#include <sdfedit/document/Typing.h>

#include <imgui_stdlib.h>

namespace sdfedit {

void ParameterPanel::draw()
{
    const Document& document = _bench.document();
    Path path = document.selection().empty() ? Path() : document.selection().back();
    walk(document.top(), [&](osg::Object& item, const Path& at) {
        path = !document.ownerOf(path) && holdsShape(item) ? at : path;
        return !document.ownerOf(path);
    });
    if (!document.ownerOf(path) || !ImGui::CollapsingHeader("Parameters", ImGuiTreeNodeFlags_DefaultOpen))
        return;
    for (const osgSDF::ParameterInfo& parameter : document.ownerOf(path)->getParameters())
    {
        ImGui::PushID(("parameter " + parameter.name).c_str());
        drawRow(path, parameter);
        ImGui::PopID();
    }
    drawNew(path);
}

bool ParameterPanel::assign(const Path& path, osgSDF::ParameterInfo& parameter, const std::string& text)
try
{
    parameter.value = evaluate(_bench.document().ownerOf(path), text);
    parameter.expression = readsNames(text) ? text : "";
    return true;
}
catch (const Refusal& refusal)
{
    _bench.report(refusal.problem);
    return false;
}

void ParameterPanel::drawRow(const Path& path, osgSDF::ParameterInfo parameter)
{
    const float em = ImGui::GetFontSize();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(parameter.name.c_str());
    ImGui::SameLine(std::max(7.5f * em, ImGui::GetItemRectSize().x + em));
    NumberField field{parameter.value == 0.0 ? 0.01 : roundNumber(std::abs(parameter.value) / 200)};
    field.expression = parameter.expression;
    if ((field.isSlider = parameter.range && parameter.range->first < parameter.range->second))
        std::tie(field.least, field.most) = *parameter.range;
    const NumberField::Result result = field.draw(parameter.value, ImGui::GetContentRegionAvail().x - 1.6f * em);
    _bench.widgets.addLast("Parameter " + parameter.name);
    if (ImGui::IsItemActivated())
        _bench.document().endGesture();
    if (result.isDragged || (result.typed && assign(path, parameter, *result.typed)))
        _bench.report(setParameter(_bench.document(), path, parameter.name, parameter, result.isDragged));
    if (ImGui::SameLine(); ImGui::Button("…"))
        ImGui::OpenPopup("more");
    if (ImGui::BeginPopup("more"))
    {
        drawMenu(path, parameter);
        ImGui::EndPopup();
    }
}

void ParameterPanel::drawMenu(const Path& path, osgSDF::ParameterInfo parameter)
{
    bool hasRange = parameter.range.has_value();
    bool hasChanged = ImGui::Checkbox("Range", &hasRange);
    const double size = parameter.value == 0.0 ? 1.0 : roundNumber(std::abs(parameter.value));
    auto range = parameter.range.value_or(std::pair(parameter.value < 0.0 ? -3 * size : 0.0, 3 * size));
    for (double* limit : {&range.first, &range.second})
    {
        if (!hasRange)
            break;
        ImGui::SameLine();
        ImGui::PushID(limit == &range.first ? "least" : "most");
        const NumberField::Result result = NumberField{size / 100}.draw(*limit, 5 * ImGui::GetFontSize());
        osgSDF::ParameterInfo typed;
        const bool isTyped = result.typed && assign(path, typed, *result.typed);
        *limit = isTyped ? typed.value : *limit;
        hasChanged |= result.isDragged || isTyped;
        ImGui::PopID();
    }
    parameter.range = hasRange ? std::optional(range) : std::nullopt;
    if (hasChanged)
        _bench.report(setParameter(_bench.document(), path, parameter.name, parameter, true));
    if (ImGui::MenuItem("Remove"))
        _bench.report(setParameter(_bench.document(), path, parameter.name, std::nullopt));
}

void ParameterPanel::drawNew(const Path& path)
{
    ImGui::SetNextItemWidth(-1);
    const bool isEntered = ImGui::InputTextWithHint("##new", "A new one, as in: width = 60", &_draft,
                                                    ImGuiInputTextFlags_EnterReturnsTrue);
    _bench.widgets.addLast("New parameter");
    const std::size_t start = _draft.find_first_not_of(' ');
    if (!isEntered || start == _draft.npos)
        return;
    const std::size_t end = _draft.find_first_of(" =", start), value = _draft.find_first_not_of(" =", end);
    osgSDF::ParameterInfo parameter{_draft.substr(start, end - start)};
    if (_bench.document().ownerOf(path)->getParameter(parameter.name))
        return _bench.report({"There is a parameter " + parameter.name + " already."});
    if (!assign(path, parameter, value == _draft.npos ? "1" : _draft.substr(value)))
        return;
    _bench.report(setParameter(_bench.document(), path, parameter.name, parameter));
    if (_bench.status.empty())
        _draft.clear();
}

}
