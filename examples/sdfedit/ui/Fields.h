#pragma once

#include "WidgetMap.h"

#include <osgSDF/Properties>

#include <optional>

namespace sdfedit {

/** What the number fields of one property share. */
struct Field
{
    const osgSDF::PropertyInfo& info;
    /** For each number, as osgSDF::getExpressions gives them. */
    const std::vector<std::string>& expressions;
    /** A drag over a pixel changes a length by this. */
    double lengthStep;
    WidgetMap& widgets;
    /** How many numbers have been drawn. */
    std::size_t count = 0;
    /** The index of a number, and what has been typed for it. */
    std::optional<std::pair<std::size_t, std::string>> typed = {};
};

/** Draws the widgets for a property of any kind but a file, as wide as there is room. Returns whether it has changed
 * the values. */
bool drawField(Field& field, osgSDF::PropertyValues& values);

}
