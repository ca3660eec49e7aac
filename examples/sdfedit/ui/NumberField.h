#pragma once

#include <optional>
#include <string>

namespace sdfedit {

/** A number that is dragged, or clicked and then typed. What is typed counts once it is entered. */
struct NumberField
{
    double step = 0.01;
    double least = -1e15;
    double most = 1e15;
    bool isWhole = false;
    /** Shown in place of the number, which cannot be dragged then. */
    std::string expression = {};
    /** It is a slider from `least` to `most`. */
    bool isSlider = false;

    struct Result
    {
        bool isDragged = false;
        std::optional<std::string> typed = {};
    };

    /** It has the ID that is on top of ImGui's stack. */
    Result draw(double& number, float width) const;
};

}
