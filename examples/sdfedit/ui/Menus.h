#pragma once

#include "Actions.h"

namespace sdfedit {

/** The ways to reach the actions: the menu bar, the keys, the palette and a search. */
class Menus
{
public:
    Menus(Workbench& bench, const std::filesystem::path& examples);

    void drawBar();
    void drawItems(const std::string& menu);
    void drawPalette();
    /** Runs what was chosen in this frame, now that no panel is going through the scene. */
    void runChosen();

private:
    void drawButtons(const std::string& menu);
    void search();
    const Action* pressed() const;

    Workbench& _bench;
    std::vector<Action> _actions;
    const Action* _chosen = nullptr;
    bool _wantsAddMenu = false;
};

}
