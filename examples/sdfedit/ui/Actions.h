#pragma once

#include "Workbench.h"

namespace sdfedit {

struct Shortcut
{
    enum Modifier : unsigned
    {
        Ctrl = 1,
        Shift = 2,
        Alt = 4
    };

    /** GLFW's, in which a letter or a digit stands for itself. */
    int key;
    unsigned modifiers = 0;
};

/** Something that a user can ask for, by menu, key, palette or search. */
struct Action
{
    std::string menu;
    std::string label;
    std::function<void()> run;
    /** The menu shows the first. */
    std::vector<Shortcut> shortcuts = {};
    /** For a switch. */
    const bool* isOn = nullptr;
};

/** In the order of the menus. One with no label is a gap. */
std::vector<Action> makeActions(Workbench& bench, const std::filesystem::path& examples);

}
