#include "Outline.h"

#include <sdfedit/document/Commands.h>

#include <imgui.h>

namespace sdfedit {
namespace {

bool takesChildren(osg::Object& item)
{
    return asShape(item) ? asShape(item)->asOperator() != nullptr : asSdfNode(item) || isContainer(item);
}

std::string kindOf(const osg::Object& item)
{
    const auto* stroke = dynamic_cast<const osgSDF::Stroke*>(&item);
    return stroke ? nameOf(stroke->getBrush()) + std::string(" stroke") : item.className();
}

void drawLabel(const ImVec2& position, osg::Object& item, bool isCut)
{
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const std::string title =
        (isCut ? "– " : "") + (item.getName().empty() ? kindOf(item) : item.getName().substr(0, 200));
    canvas.AddText(position, ImGui::GetColorU32(isHidden(item) ? ImGuiCol_TextDisabled : ImGuiCol_Text), title.c_str());
    if (!item.getName().empty())
        canvas.AddText({position.x + ImGui::CalcTextSize(title.c_str()).x + ImGui::GetFontSize() / 2, position.y},
                       ImGui::GetColorU32(ImGuiCol_TextDisabled), item.className());
}

}

bool Outline::isOpen(osg::Object& item, std::size_t depth) const
{
    const bool startsOpen = depth < 9 && childCount(item) <= 30;
    return startsOpen != (_toggled.count(&item) != 0);
}

void Outline::toggle(const osg::Object& item)
{
    if (_toggled.erase(&item) == 0)
        _toggled.insert(&item);
    _structure = 0;
}

void Outline::reveal(const Path& path)
{
    osg::Object* item = &_bench.document().top();
    for (std::size_t depth = 1; depth < path.size(); ++depth)
        if (item = childAt(*item, path[depth - 1]); !isOpen(*item, depth))
            toggle(*item);
}

void Outline::draw()
{
    Document& document = _bench.document();
    const bool hasNewSelection = _seenSelection != document.selection() && !document.selection().empty();
    if (hasNewSelection)
        reveal(document.selection().back());
    if (std::exchange(_structure, document.structure()) != document.structure())
    {
        _rows.clear();
        walk(document.top(), [&](osg::Object& item, const Path& path) {
            _rows.push_back(path);
            return isOpen(item, path.size());
        });
    }

    ImGui::BeginChild("outline", {0, 0}, true, _bench.manipulation ? ImGuiWindowFlags_NoInputs : 0);
    const float height = ImGui::GetTextLineHeightWithSpacing();
    if (hasNewSelection)
    {
        const float y =
            height * (std::lower_bound(_rows.begin(), _rows.end(), document.selection().back()) - _rows.begin());
        if (y < ImGui::GetScrollY() || y + 2 * height > ImGui::GetScrollY() + ImGui::GetWindowHeight())
            ImGui::SetScrollY(y - ImGui::GetWindowHeight() / 2);
    }
    ImGuiListClipper clipper;
    for (clipper.Begin(_rows.size(), height); clipper.Step();)
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row)
            drawRow(row);
    if (ImGui::BeginPopupContextWindow())
    {
        _menus.drawItems("Edit");
        _bench.widgets.addLast("Outline menu");
        ImGui::EndPopup();
    }
    ImGui::EndChild();
    _seenSelection = document.selection();
    if (const std::optional<Path> place = std::exchange(_dropPlace, std::nullopt))
        _bench.report(moveTo(document, *place));
}

void Outline::drawRow(std::size_t row)
{
    Document& document = _bench.document();
    const Path& path = _rows[row];
    osg::Object& item = document.at(path);
    const float em = ImGui::GetFontSize();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float arrowX = corner.x + 0.7f * em * std::min<std::size_t>(path.size() - 1, 14);
    const float eyeX = corner.x + ImGui::GetContentRegionAvail().x - em;
    const float pointerX = ImGui::GetIO().MousePos.x;

    ImGui::PushID(row);
    if (ImGui::Selectable("##row", document.isSelected(path)))
    {
        if (pointerX > eyeX)
            _bench.report(setHidden(document, {path}, !isHidden(item)));
        else if (pointerX < arrowX + em && childCount(item) > 0)
            toggle(item);
        else
            click(row);
    }
    const bool isRightClicked = ImGui::IsItemClicked(ImGuiMouseButton_Right);
    const bool isDragged = ImGui::BeginDragDropSource();
    if ((isRightClicked || isDragged) && !document.isSelected(path))
        document.select({path});
    if (isDragged)
    {
        ImGui::SetDragDropPayload("selection", nullptr, 0);
        ImGui::TextUnformatted(item.className());
        ImGui::EndDragDropSource();
    }
    _bench.widgets.addLast("Row " + (item.getName().empty() ? item.className() : item.getName().substr(0, 40)));
    acceptDrop(path, item);
    ImGui::PopID();

    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    if (childCount(item) > 0)
        canvas.AddText({arrowX, corner.y}, dim, isOpen(item, path.size()) ? "▼" : "▶");
    canvas.PushClipRect(corner, {eyeX, corner.y + em}, true);
    drawLabel({arrowX + em, corner.y}, item,
              path.back() > 0 && document.at(parentOf(path)).className() == std::string("Subtract"));
    canvas.PopClipRect();
    canvas.AddText({eyeX, corner.y}, dim, isHidden(item) ? "○" : "◉");
}

void Outline::click(std::size_t row)
{
    Document& document = _bench.document();
    if (ImGui::GetIO().KeyCtrl)
        return document.toggleSelected(_rows[row]);
    if (!ImGui::GetIO().KeyShift || document.selection().empty())
        return document.select({_rows[row]});
    const auto [first, last] = std::minmax(document.selection().front(), _rows[row]);
    document.select(
        {std::lower_bound(_rows.begin(), _rows.end(), first), std::upper_bound(_rows.begin(), _rows.end(), last)});
}

void Outline::acceptDrop(const Path& path, osg::Object& item)
{
    if (!ImGui::BeginDragDropTarget())
        return;
    const ImVec2 least = ImGui::GetItemRectMin();
    const ImVec2 most = ImGui::GetItemRectMax();
    const float fraction = (ImGui::GetIO().MousePos.y - least.y) / (most.y - least.y);
    const bool isInto = takesChildren(item) && fraction > 0.25f && fraction < 0.75f;
    const bool isBefore = fraction < 0.5f;
    const float y = isBefore ? least.y : most.y;
    if (!isInto)
        ImGui::GetWindowDrawList()->AddLine({least.x, y}, {most.x, y}, ImGui::GetColorU32(ImGuiCol_DragDropTarget),
                                            2.0f);
    // A drop just below an open item goes before its first child.
    const bool isFirstChild = !isBefore && childCount(item) > 0 && isOpen(item, path.size());
    if (ImGui::AcceptDragDropPayload("selection", isInto ? 0 : ImGuiDragDropFlags_AcceptNoDrawDefaultRect))
        _dropPlace = isInto         ? childOf(path, childCount(item))
                     : isFirstChild ? childOf(path, 0)
                                    : childOf(parentOf(path), path.back() + !isBefore);
    ImGui::EndDragDropTarget();
}

}
