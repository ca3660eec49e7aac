#include "Fields.h"

#include "NumberField.h"

#include <sdfedit/document/Numbers.h>

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <utility>

namespace sdfedit {
namespace {

using Info = osgSDF::PropertyInfo;
using Numbers = std::vector<double>;

/** Longer lists only show their length. */
constexpr std::size_t mostRows = 100;

double stepOf(const Info& info, double lengthStep)
{
    const bool isAngle = info.keyword == "Rotation" || (info.most > 10.0 && info.most <= 360.0);
    if (info.isWhole)
        return 0.1;
    if (info.dimension < 0)
        return roundNumber(0.005 / lengthStep);
    return info.dimension > 0 || info.kind == Info::Kind::Commands ? lengthStep : isAngle ? 0.5 : 0.005;
}

bool drawNumbers(Field& field, double* numbers, std::size_t count, float width)
{
    const Info& info = field.info;
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x / 2;
    const std::size_t columns = std::min<std::size_t>(count, count == 4 ? 4 : count == 6 ? 2 : 3);
    bool hasChanged = false;
    for (std::size_t i = 0; i < count; ++i, ++field.count)
    {
        if (i % columns != 0)
            ImGui::SameLine(0, gap);
        ImGui::PushID(i);
        const NumberField number{stepOf(info, field.lengthStep), info.least, info.most, info.isWhole,
                                 field.count < field.expressions.size() ? field.expressions[field.count] : ""};
        const NumberField::Result result = number.draw(numbers[i], (width + gap) / columns - gap);
        field.widgets.addLast(info.keyword + " " + std::to_string(field.count));
        if (result.typed)
            field.typed = {field.count, *result.typed};
        hasChanged |= result.isDragged;
        ImGui::PopID();
    }
    return hasChanged;
}

/** ImGui's own field for this puts the caret where it is clicked, so that typing garbles the colour. */
bool drawHex(std::array<float, 4>& color, std::size_t count)
{
    std::string text;
    for (std::size_t i = 0; i < count; ++i)
        for (const int shift : {4, 0})
            text += "0123456789ABCDEF"[std::lround(255 * std::min(color[i], 1.0f)) >> shift & 15];
    if (!ImGui::InputText("##hex", &text, ImGuiInputTextFlags_CharsHexadecimal | ImGuiInputTextFlags_AutoSelectAll) ||
        (text.size() != 6 && text.size() != 2 * count))
        return false;
    for (std::size_t i = 0; i < text.size() / 2; ++i)
        color[i] = std::stoi(text.substr(2 * i, 2), nullptr, 16) / 255.0f;
    return true;
}

bool drawColor(Numbers& numbers, float width)
{
    std::array<float, 4> color{1, 1, 1, 1};
    std::copy(numbers.begin(), numbers.end(), color.begin());
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_AlphaBar |
                                      ImGuiColorEditFlags_AlphaPreviewHalf |
                                      (numbers.size() < 4 ? ImGuiColorEditFlags_NoAlpha : 0);
    ImGui::SetNextItemWidth(width - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x);
    const bool isTyped = drawHex(color, numbers.size());
    ImGui::SameLine();
    if (!ImGui::ColorEdit4("", color.data(), flags) && !isTyped)
        return false;
    std::transform(color.begin(), color.begin() + numbers.size(), numbers.begin(),
                   [](float channel) { return snapped(channel, 0.001); });
    return true;
}

bool drawChoice(Field& field, double& choice)
{
    const Info& info = field.info;
    const double before = choice;
    if (bool isOn = choice != 0.0; info.words.front() == "FALSE")
        return ImGui::Checkbox("", &isOn) && (choice = isOn ? 1.0 : 0.0) != before;
    if (!ImGui::BeginCombo("", info.words.at(choice).c_str()))
        return false;
    for (std::size_t i = 0; i < info.words.size(); ++i)
    {
        if (ImGui::Selectable(info.words[i].c_str(), i == before))
            choice = i;
        field.widgets.addLast(info.words[i]);
    }
    ImGui::EndCombo();
    return choice != before;
}

bool drawFlags(const Info& info, double& flags)
{
    auto bits = static_cast<unsigned>(flags);
    for (std::size_t i = 0; i < info.words.size(); ++i)
    {
        if (i > 0)
            ImGui::SameLine();
        ImGui::CheckboxFlags(info.words[i].c_str(), &bits, 1u << i);
    }
    return std::exchange(flags, bits) != bits;
}

bool drawText(osgSDF::PropertyValues& values)
{
    std::string text = values.empty() ? "" : values[0].text;
    if (!ImGui::InputText("", &text, ImGuiInputTextFlags_AutoSelectAll))
        return false;
    values.assign(text.empty() ? 0 : 1, {{}, text});
    return true;
}

/** A row for each item, with buttons that add one after it and remove it. */
bool drawList(Field& field, Numbers& numbers, float width)
{
    const Info& info = field.info;
    const std::size_t size = info.words.size();
    const std::size_t count = numbers.size() / size;
    if (count > mostRows)
    {
        ImGui::TextDisabled("%zu items", count);
        field.count += numbers.size();
        return false;
    }
    if (count == 0 && ImGui::Button("+"))
    {
        // A long item may be a box, so its first half is less than its second.
        for (std::size_t i = 0; i < size; ++i)
            numbers.push_back(i < size / 2 && size > 4 ? -1.0 : 1.0);
        return true;
    }
    const ImVec2 button(ImGui::GetFontSize() * 1.2f, 0);
    bool hasChanged = false;
    for (std::size_t row = 0; row < count && !hasChanged; ++row)
    {
        const auto item = numbers.begin() + row * size;
        ImGui::PushID(row);
        hasChanged = drawNumbers(field, &*item, size, width - 2 * button.x - 2);
        const bool adds = (ImGui::SameLine(0, 1), ImGui::Button("+", button));
        const bool removes = (ImGui::SameLine(0, 1), ImGui::Button("–", button));
        ImGui::PopID();
        Numbers added(item, item + size);
        for (std::size_t i = 0; adds && count > 1 && i < size; ++i)
            added[i] = tidied((added[i] + numbers[(row + 1) % count * size + i]) / 2);
        if (adds)
            numbers.insert(item + size, added.begin(), added.end());
        else if (removes)
            numbers.erase(item, item + size);
        hasChanged |= adds || removes;
    }
    return hasChanged;
}

bool drawLists(Field& field, osgSDF::PropertyValues& values, float width)
{
    const Info& info = field.info;
    bool hasChanged = false;
    for (std::size_t i = 0; i < std::min(values.size(), mostRows); ++i)
    {
        ImGui::PushID(i);
        Numbers& numbers = values[i].numbers;
        if (info.kind >= Info::Kind::Named)
            ImGui::TextUnformatted(values[i].text.c_str());
        hasChanged |= info.kind >= Info::Kind::Named ? drawNumbers(field, numbers.data(), numbers.size(), width)
                                                     : drawList(field, numbers, width);
        if (info.kind == Info::Kind::Lists && ImGui::SmallButton("Remove this list"))
        {
            values.erase(values.begin() + i);
            hasChanged = true;
        }
        ImGui::PopID();
    }
    if (info.kind != Info::Kind::Lists || !ImGui::Button("Add a list"))
        return hasChanged;
    // A small triangle.
    Numbers& numbers = values.emplace_back().numbers;
    for (std::size_t i = 0; i < 3 * info.words.size(); ++i)
        numbers.push_back(i / info.words.size() == i % info.words.size() + 1 ? tidied(20 * field.lengthStep) : 0.0);
    return true;
}

}

bool drawField(Field& field, osgSDF::PropertyValues& values)
{
    const Info& info = field.info;
    const float width = ImGui::CalcItemWidth();
    if (info.kind == Info::Kind::Text)
        return drawText(values);
    if (info.kind >= Info::Kind::Lists)
        return drawLists(field, values, width);
    if (info.kind == Info::Kind::List && !values.empty())
        return drawList(field, values[0].numbers, width);

    Numbers numbers = values.empty() ? info.defaults : values[0].numbers;
    const bool isColor = info.kind == Info::Kind::Color ||
                         (info.group == Info::Group::Material && numbers.size() == 3 && info.least == 0.0);
    const bool hasChanged = isColor                           ? drawColor(numbers, width)
                            : info.kind == Info::Kind::Choice ? drawChoice(field, numbers[0])
                            : info.kind == Info::Kind::Flags  ? drawFlags(info, numbers[0])
                            : info.kind == Info::Kind::List   ? drawList(field, numbers, width)
                                                            : drawNumbers(field, numbers.data(), numbers.size(), width);
    if (hasChanged)
        values = {{numbers}};
    return hasChanged;
}

}
