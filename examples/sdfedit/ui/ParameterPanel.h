#pragma once

#include "Workbench.h"

namespace sdfedit {

/** Sliders for the parameters of the selected node, or else of the first. */
class ParameterPanel
{
public:
    explicit ParameterPanel(Workbench& bench) : _bench(bench) {}

    void draw();

private:
    void drawRow(const Path& path, osgSDF::ParameterInfo parameter);
    void drawMenu(const Path& path, osgSDF::ParameterInfo parameter);
    void drawNew(const Path& path);
    /** Gives it what was typed. Returns false, and says why, if that has no value. */
    bool assign(const Path& path, osgSDF::ParameterInfo& parameter, const std::string& text);

    Workbench& _bench;
    std::string _draft;
};

}
