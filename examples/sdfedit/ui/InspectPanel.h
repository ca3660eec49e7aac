#pragma once

#include "Workbench.h"

namespace sdfedit {

/** The section view, and the size, mass and thin walls of the scene. */
class InspectPanel
{
public:
    explicit InspectPanel(Workbench& bench) : _bench(bench) {}

    void draw();

private:
    void drawSection();
    void drawNumber(const char* label, double& number);
    void analyse();

    Workbench& _bench;
    /** In g/cm³. This is that of PLA. */
    double _density = 1.24;
    /** In millimetres. This is two lines of a usual nozzle. */
    double _leastWall = 0.8;
};

}
