#pragma once

#include "Workbench.h"

#include <sdfedit/view/Stage.h>

namespace sdfedit {

/** The palette of materials. Its thumbnails are drawn by the stage, when it is first shown. */
class FinishPanel
{
public:
    FinishPanel(Workbench& bench, Stage& stage) : _bench(bench), _stage(stage) {}

    void draw();

private:
    void makeThumbnails();

    Workbench& _bench;
    Stage& _stage;
    /** All of them, in a row. It lasts as long as the window's context. */
    GLuint _texture = 0;
};

}
