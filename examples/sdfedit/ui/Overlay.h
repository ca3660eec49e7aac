#pragma once

#include <sdfedit/view/Handles.h>

#include <imgui.h>

// Lines over the picture of the scene, drawn in the current window.
namespace sdfedit {

inline ImVec2 toImGui(const osg::Vec2d& pixel)
{
    return ImVec2(pixel.x(), pixel.y());
}

inline osg::Vec2d toOsg(const ImVec2& pixel)
{
    return {pixel.x, pixel.y};
}

inline osg::Vec2d pointer()
{
    return toOsg(ImGui::GetIO().MousePos);
}

inline bool isPressed(ImGuiKey key)
{
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
}

/** Whether the pointer is over the last item, and near a point in the world. */
bool isNearPointer(const Orbit& orbit, const osg::Vec3d& point);

// These take points in the world.
void drawDot(const Orbit& orbit, const osg::Vec3d& point, bool isHot, bool isHollow = false);
void drawLine(const Orbit& orbit, const osg::Vec3d& from, const osg::Vec3d& to, bool isFaint = false);
void drawLabel(const Orbit& orbit, const osg::Vec3d& point, const std::string& text);
void drawCircle(const Orbit& orbit, const osg::Vec3d& center, const osg::Vec3d& normal, double radius);

void drawCompass(const Orbit& orbit, const osg::Vec2d& center);
void drawHandle(const Handle& handle, bool isHot);

}
