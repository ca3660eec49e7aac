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

void drawCompass(const Orbit& orbit, const osg::Vec2d& center);
void drawHandle(const Handle& handle, bool isHot);

}
