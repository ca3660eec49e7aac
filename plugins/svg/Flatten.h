#pragma once

#include <osg/Vec2d>

#include <string>

namespace svg {

/** A drawing as cairo writes it: only paths, clips and groups, with its styles, text, markers and units resolved. */
struct FlatDrawing
{
    std::string xml;
    /** In the units of `xml`, which have Y down. */
    osg::Vec2d page;
    double millimetersPerUnit;
};

/** Has librsvg draw onto cairo's SVG surface. The text must have passed check(). Throws. */
FlatDrawing flatten(const std::string& text);

}
