#include "InspectPanel.h"

#include "Background.h"
#include "NumberField.h"

#include <sdfedit/document/Adding.h>
#include <sdfedit/document/Numbers.h>
#include <sdfedit/document/Typing.h>
#include <sdfedit/document/Units.h>

#include <osg/Geometry>

namespace sdfedit {
namespace {

/** Red triangles, a little in front of the surface. */
osg::ref_ptr<osg::Node> marksOf(const Analysis& analysis)
{
    const osg::ref_ptr<osg::Vec3Array> points = new osg::Vec3Array;
    for (std::size_t i = 0; i < analysis.thinWalls.size(); i += 3)
    {
        const osg::Vec3d* corners = &analysis.thinWalls[i];
        osg::Vec3d normal = (corners[1] - corners[0]) ^ (corners[2] - corners[0]);
        normal.normalize();
        for (int k = 0; k < 3; ++k)
            points->push_back(corners[k] + normal * (2e-3 * analysis.box.radius()));
    }
    const osg::Vec4 red(1.0f, 0.1f, 0.1f, 1.0f);
    const osg::ref_ptr<osg::Geometry> marks = new osg::Geometry;
    marks->setVertexArray(points);
    marks->setColorArray(new osg::Vec4Array(1, &red), osg::Array::BIND_OVERALL);
    marks->addPrimitiveSet(new osg::DrawArrays(GL_TRIANGLES, 0, points->size()));
    marks->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    return marks;
}

}

void InspectPanel::drawNumber(const char* label, double& number)
{
    ImGui::PushID(label);
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(10 * ImGui::GetFontSize());
    if (const auto typed = NumberField{0.01, 1e-6}.draw(number, ImGui::GetContentRegionAvail().x).typed)
        _bench.dialogs.attempt([&] { number = std::max(evaluate(nullptr, *typed), 1e-6); });
    ImGui::PopID();
}

void InspectPanel::drawSection()
{
    const osg::BoundingBoxd box = boundsOf(_bench.document().top());
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted("Section");
    for (int axis = -1; axis < 3; ++axis)
    {
        const std::string label = axis < 0 ? "None" : std::string(1, "XYZ"[axis]);
        if (ImGui::SameLine(); ImGui::RadioButton(label.c_str(), (_bench.section ? _bench.section->axis : -1) == axis))
            _bench.section = axis < 0 || !box.valid() ? std::nullopt : std::optional(Section{axis, box.center()[axis]});
        _bench.widgets.addLast("Section " + label);
    }
    if (!_bench.section || !box.valid())
        return;
    auto& [axis, position, keepsHighSide] = *_bench.section;
    keepsHighSide = _bench.orbit.backward()[axis] < 0.0;
    const NumberField field{0.0, box._min[axis], box._max[axis] + 1e-9, false, "", true};
    double& number = position;
    if (const auto typed = field.draw(number, ImGui::GetContentRegionAvail().x).typed)
        _bench.dialogs.attempt([&] { number = evaluate(nullptr, *typed); });
}

void InspectPanel::analyse()
{
    const Document& document = _bench.document();
    const double wall = _leastWall / millimetersPer(unitOf(document.top()));
    inBackground(
        _bench, "Measuring",
        [scene = sceneOf(document, {Path()}), wall](const Progress& progress) {
            return sdfedit::analyse(*scene, wall, progress);
        },
        [&bench = _bench, state = document.state()](const Analysis& analysis) {
            bench.analysis = {state, analysis};
            bench.thinWalls = analysis.thinWalls.empty() ? nullptr : marksOf(analysis);
        });
}

void InspectPanel::draw()
{
    ImGui::PushID("inspect");
    drawSection();
    ImGui::Separator();
    drawNumber("Density, g/cm³", _density);
    drawNumber("Least wall, mm", _leastWall);
    if (ImGui::Button("Measure, and mark thin walls"))
        analyse();
    _bench.widgets.addLast("Analyse");
    ImGui::PopID();
    if (!_bench.analysis)
        return;
    const Analysis& analysis = _bench.analysis->second;
    const osgSDF::Unit unit = unitOf(_bench.document().top());
    const double millimeters = millimetersPer(unit), volume = analysis.volume * std::pow(millimeters / 10, 3);
    const osg::Vec3d center = snapped(analysis.centerOfMass, powerOfTenBelow(analysis.box.radius() / 100));
    ImGui::Text("Size      %s", sizeText(analysis.box, unit).c_str());
    ImGui::Text("Volume    %s cm³", shortText(volume).c_str());
    ImGui::Text("Mass      %s g", shortText(volume * _density).c_str());
    ImGui::Text("Centre    %g  %g  %g", center.x(), center.y(), center.z());
    if (analysis.thinWalls.empty())
        ImGui::TextUnformatted("No wall is too thin.");
    else
        ImGui::TextColored({1.0f, 0.5f, 0.45f, 1.0f}, "%s mm² of surface is too thin.",
                           shortText(analysis.thinArea * millimeters * millimeters).c_str());
    if (unit == osgSDF::Unit::Unspecified)
        ImGui::TextWrapped("The node has no Unit, so a length of 1 counts as a millimetre.");
}

}
