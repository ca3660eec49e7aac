#pragma once

#include <osgSDF/src/model/Property.h>

// Glyph outlines by FreeType, placed by HarfBuzz. All of it throws Error.

namespace osgSDF {

/** The bytes of DejaVu Sans. The build takes them from the installed font. */
extern const std::string_view defaultFontBytes;

/** For Property::load. What it loads is the file's bytes, as a std::string. */
Entry fontEntry(const std::string& name, const osgDB::Options* options);

/** Lengths are in ems. */
struct ShapedText
{
    struct Line
    {
        /** As the commands of a Path, from the start of its baseline. */
        NamedNumbers commands;
        double advance = 0.0;
    };

    std::vector<Line> lines;
    double lineHeight = 0.0;
};

/** `font` is null for the default one. `spacing` is a factor on each advance. */
ShapedText shapeText(const std::string& utf8, const Entry* font, double spacing);

}
