#pragma once

#include "Workbench.h"

#include <osgSDF/Glsl>

struct ImFont;

namespace sdfedit {

/** The source of the selected Glsl. Text that does not compile stays here, and the shape stays as it was. */
class GlslPane
{
public:
    GlslPane(Workbench& bench, ImFont* font) : _bench(bench), _font(font) {}

    /** Null unless a Glsl was selected last. */
    osgSDF::Glsl* subject() const;
    void draw(osgSDF::Glsl& glsl);

private:
    void drawMargin(const GlslDraft& draft, const osg::Vec2& corner);

    Workbench& _bench;
    ImFont* _font;
};

}
