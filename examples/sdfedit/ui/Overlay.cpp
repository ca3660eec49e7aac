#include "Overlay.h"

#include <sdfedit/view/Grid.h>

namespace sdfedit {
namespace {

constexpr ImU32 accent = IM_COL32(255, 200, 70, 255), shadow = IM_COL32(0, 0, 0, 160);

ImU32 colorOf(int axis)
{
    const osg::Vec4 color = axisColor(axis);
    return ImGui::GetColorU32({color.r(), color.g(), color.b(), color.a()});
}

}

bool isNearPointer(const Orbit& orbit, const osg::Vec3d& point)
{
    const std::optional<osg::Vec2d> pixel = orbit.pixelOf(point);
    return pixel && ImGui::IsItemHovered() && (*pixel - pointer()).length() < 0.6 * ImGui::GetFontSize();
}

void drawDot(const Orbit& orbit, const osg::Vec3d& point, bool isHot, bool isHollow)
{
    const float radius = ImGui::GetFontSize() * (isHot ? 0.42f : 0.28f);
    if (const std::optional<osg::Vec2d> pixel = orbit.pixelOf(point))
    {
        ImGui::GetWindowDrawList()->AddCircleFilled(toImGui(*pixel), radius + 1.5f, shadow);
        ImGui::GetWindowDrawList()->AddCircleFilled(toImGui(*pixel), radius, isHollow ? IM_COL32_WHITE : accent);
    }
}

void drawLine(const Orbit& orbit, const osg::Vec3d& from, const osg::Vec3d& to, bool isFaint)
{
    const std::optional<osg::Vec2d> a = orbit.pixelOf(from), b = orbit.pixelOf(to);
    if (a && b)
        ImGui::GetWindowDrawList()->AddLine(toImGui(*a), toImGui(*b), isFaint ? IM_COL32(255, 255, 255, 130) : accent,
                                            ImGui::GetFontSize() / (isFaint ? 14 : 8));
}

void drawLabel(const Orbit& orbit, const osg::Vec3d& point, const std::string& text)
{
    const std::optional<osg::Vec2d> pixel = orbit.pixelOf(point);
    if (!pixel)
        return;
    const osg::Vec2d corner = *pixel + osg::Vec2d(0.8, -1.5) * ImGui::GetFontSize(), margin(3, 2);
    ImGui::GetWindowDrawList()->AddRectFilled(
        toImGui(corner - margin), toImGui(corner + toOsg(ImGui::CalcTextSize(text.c_str())) + margin), shadow, 3.0f);
    ImGui::GetWindowDrawList()->AddText(toImGui(corner), IM_COL32_WHITE, text.c_str());
}

void drawCircle(const Orbit& orbit, const osg::Vec3d& center, const osg::Vec3d& normal, double radius)
{
    constexpr int sides = 32;
    osg::Quat tilt;
    tilt.makeRotate(osg::Vec3d(0, 0, 1), normal);
    const auto at = [&](int i) {
        return center + osg::Quat(2 * osg::PI * i / sides, osg::Z_AXIS) * tilt * osg::Vec3d(radius, 0, 0);
    };
    for (int i = 0; i < sides; ++i)
        drawLine(orbit, at(i), at(i + 1));
}

void drawCompass(const Orbit& orbit, const osg::Vec2d& center)
{
    const double em = ImGui::GetFontSize();
    for (int axis = 0; axis < 3; ++axis)
    {
        const osg::Vec3d seen = orbit.rotation().inverse() * osg::Vec3d(axis == 0, axis == 1, axis == 2);
        const osg::Vec2d arm(seen.x() * em, -seen.y() * em);
        const std::string name(arm.length() > 0.2 * em, "XYZ"[axis]);
        ImGui::GetWindowDrawList()->AddLine(toImGui(center), toImGui(center + arm * 1.5), colorOf(axis), em / 8);
        ImGui::GetWindowDrawList()->AddText(toImGui(center + arm * 2.1 - osg::Vec2d(0.3 * em, 0.5 * em)), colorOf(axis),
                                            name.c_str());
    }
}

void drawHandle(const Handle& handle, bool isHot)
{
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float em = ImGui::GetFontSize();
    const ImU32 color = colorOf(handle.constraint.axis);
    for (const bool isShadow : {true, false})
    {
        for (const osg::Vec2d& pixel : handle.line)
            canvas.PathLineTo(toImGui(pixel));
        canvas.PathStroke(isShadow ? IM_COL32(0, 0, 0, 110) : color, 0,
                          em * (isHot ? 0.27f : 0.14f) + (isShadow ? 2 : 0));
    }
    if (handle.line.size() != 2)
        return;
    osg::Vec2d along = handle.line[1] - handle.line[0];
    along *= 0.35 * em / along.length();
    const osg::Vec2d across(-along.y(), along.x());
    const osg::Vec2d tip = handle.line[1];
    if (handle.constraint.tool == Tool::Move)
        canvas.AddTriangleFilled(toImGui(tip + along), toImGui(tip - along * 1.5 + across),
                                 toImGui(tip - along * 1.5 - across), color);
    else
        canvas.AddRectFilled(toImGui(tip - osg::Vec2d(em, em) / 3), toImGui(tip + osg::Vec2d(em, em) / 3), color);
}

}
