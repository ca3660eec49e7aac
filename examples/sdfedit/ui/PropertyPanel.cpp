#include "PropertyPanel.h"

#include "Fields.h"
#include "FileActions.h"
#include "FileChooser.h"

#include <osgSDF/Glsl>
#include <sdfedit/document/Commands.h>
#include <sdfedit/document/Numbers.h>
#include <sdfedit/document/Typing.h>

#include <imgui.h>

namespace sdfedit {

using Info = osgSDF::PropertyInfo;

void PropertyPanel::addSection(const std::string& title, const Path& path, Info::Group group)
{
    const osg::Object& item = _bench.document().at(path);
    const auto* glsl = dynamic_cast<const osgSDF::Glsl*>(&item);
    Section section{title, path, {}};
    for (const Info& info : osgSDF::getProperties(item))
    {
        // The source has a pane of its own.
        const bool isReplaced = info.keyword == "Outline" || info.keyword == "Hole" || info.keyword == "Profile";
        if (info.group != group || (glsl && info.keyword == "Source") ||
            (isReplaced && childCount(_bench.document().at(path)) > 0))
            continue;
        Row& row = section.rows.emplace_back(
            Row{info, osgSDF::getProperty(item, info.keyword), osgSDF::getExpressions(item, info.keyword)});
        if (!glsl || info.kind != Info::Kind::Named)
            continue;
        row.values.clear();
        row.expressions.clear();
        for (const std::string& name : glsl->getUniformNames())
            row.values.push_back({glsl->getUniform(name), name});
    }
    if (!section.rows.empty())
        _sections.push_back(std::move(section));
}

void PropertyPanel::collect(const Path& path)
{
    const Document& document = _bench.document();
    _sections.clear();
    if (asShape(document.at(path)))
    {
        addSection(std::string(document.at(path).className()) + "###shape", path, Info::Group::Own);
        addSection("Placement", path, Info::Group::Placement);
        if (osg::Object& parent = document.at(parentOf(path)); !osgSDF::getProperty(parent, "Blend").empty())
            addSection(std::string("Joined by a ") + parent.className() + "###parent", parentOf(path),
                       Info::Group::Own);
        addSection("Material", path, Info::Group::Material);
    }
    const Path node = asShape(document.at(path)) ? document.nodePathOf(path) : path;
    addSection(std::string("Settings of the ") + document.at(node).className() + "###node", node, Info::Group::Own);
}

void PropertyPanel::draw()
{
    Document& document = _bench.document();
    if (document.selection().empty())
        return ImGui::TextWrapped("Click a part to see its properties.");
    const Path path = document.selection().back();
    if (std::exchange(_revision, document.revision()) != document.revision())
        collect(path);
    if (_sections.empty())
    {
        ImGui::TextWrapped("This %s is no shape. Move it with the handles, or with G, R and S.",
                           document.at(path).className());
        if (ImGui::Button("Turn it into a shape"))
            turnIntoShape(_bench);
    }
    // IDs depend on the item, so that typing does not carry over to another item's field.
    ImGui::PushID(document.find(path));
    for (Section& section : _sections)
    {
        ImGui::PopID();
        const bool isOpen = ImGui::CollapsingHeader(section.title.c_str(), ImGuiTreeNodeFlags_DefaultOpen);
        ImGui::PushID(document.find(section.path));
        for (std::size_t i = 0; isOpen && i < section.rows.size(); ++i)
            drawRow(section.path, section.rows[i]);
    }
    ImGui::PopID();
}

void PropertyPanel::drawRow(const Path& path, Row& row)
{
    Document& document = _bench.document();
    const Info& info = row.info;
    const float em = ImGui::GetFontSize();
    const bool canInherit = info.group == Info::Group::Material;
    const bool isNamed = info.kind == Info::Kind::Named && info.keyword == "Uniform";
    const bool canClear = (canInherit || isNamed || info.kind == Info::Kind::File) && !row.values.empty();
    const osgSDF::PropertyValues before = isNamed ? row.values : osgSDF::PropertyValues();
    ImGui::PushID(info.keyword.c_str());
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(ImGui::GetStyleColorVec4(canInherit && !canClear ? ImGuiCol_TextDisabled : ImGuiCol_Text), "%s",
                       info.keyword.c_str());
    const bool isList = info.kind >= Info::Kind::List && !row.values.empty() && !row.values[0].numbers.empty();
    if (!isList)
        ImGui::SameLine(std::max(7.5f * em, ImGui::GetItemRectSize().x + em));
    ImGui::BeginGroup();
    ImGui::PushItemWidth(canClear ? -1.6f * em : -1.0f);
    const double lengthStep = roundNumber(_bench.orbit.pixelLength(_bench.orbit.center()) / 2);
    Field field{info, row.expressions, lengthStep, _bench.widgets};
    bool hasChanged = false;
    if (info.kind == Info::Kind::File)
        drawFile(path, row);
    else
        hasChanged = drawField(field, row.values);
    ImGui::PopItemWidth();
    ImGui::EndGroup();
    _bench.widgets.addLast(info.keyword);
    if (ImGui::IsItemActivated())
        document.endGesture();
    if (ImGui::IsItemDeactivated())
        _revision = 0;
    if (canClear && (ImGui::SameLine(), ImGui::Button("×")))
    {
        row.values.clear();
        hasChanged = true;
    }
    if (canClear && ImGui::IsItemHovered())
        ImGui::SetTooltip(canInherit ? "Inherit it again" : isNamed ? "Take the values in the source" : "Remove it");
    ImGui::PopID();
    if (field.typed && !isNamed)
        _bench.report(enter(document, path, info.keyword, field.typed->first, field.typed->second));
    else if (field.typed)
        hasChanged = _bench.dialogs.attempt(
            [&] { numberAt(row.values, field.typed->first) = evaluate(document.ownerOf(path), field.typed->second); });
    if (hasChanged)
        commit(path, row, before);
}

void PropertyPanel::commit(const Path& path, const Row& row, const osgSDF::PropertyValues& before)
{
    Document& document = _bench.document();
    const Info& info = row.info;
    const bool isNamed = info.keyword == "Uniform";
    if (!isNamed || row.values.empty())
        _bench.report(adjust(document, path, info.keyword, row.values));
    for (std::size_t i = 0; isNamed && i < row.values.size(); ++i)
        if (row.values[i].numbers != before[i].numbers)
            _bench.report(adjustUniform(document, path, row.values[i].text, row.values[i].numbers));
    // Uniforms are not read back during a drag, so that an integer one can accumulate fractions of a step.
    if (!isNamed || row.values.empty())
        _revision = 0;
}

void PropertyPanel::drawFile(const Path& path, const Row& row)
{
    const std::string name = row.values.empty() ? "Choose..."
                             : row.values[0].text.empty()
                                 ? "In the scene"
                                 : std::filesystem::path(row.values[0].text).filename().string();
    if (!ImGui::Button((name + "###file").c_str(), {ImGui::CalcItemWidth(), 0}))
        return;
    chooseFile(_bench.dialogs, {row.info.keyword, besideProject(_bench)},
               [&bench = _bench, path, keyword = row.info.keyword](const std::filesystem::path& file) {
                   // A copy reads the file first, so that the shape itself then finds it in the library's cache.
                   const osg::ref_ptr<osgSDF::Shape> shape = asShape(bench.document().at(path));
                   withFileLoaded(bench, shape ? osg::clone(shape.get()) : nullptr, keyword, file,
                                  [&bench, path, keyword, file] {
                                      bench.report(adjust(bench.document(), path, keyword, {{{}, file.string()}}));
                                  });
               });
}

}
