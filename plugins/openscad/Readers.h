#pragma once

// The files that import() and surface() name. Each reader takes the file's bytes, and throws Error.

#include "Facets.h"
#include "Sweeps.h"

namespace scad {

/** Text or binary. */
Facets readStl(std::string_view bytes);
Facets readOff(std::string_view bytes);

/** Samples at whole x and y, row by row from y = 0. There are at least two rows and two columns. */
struct Heights
{
    unsigned columns = 0, rows = 0;
    std::vector<double> values;

    /** Where the solid below them ends. */
    double floor() const;
};

Heights readDat(std::string_view bytes);
/** Each cell is four triangles about its mean. */
Facets facetsOf(const Heights& heights);

struct DxfSettings
{
    /** Empty for all. */
    std::string layer;
    osg::Vec2d origin;
    double scale;
    Fineness fineness;
};

/** Adds to `warnings` what OpenSCAD too would leave out. */
Region readDxf(std::string_view bytes, const DxfSettings& settings, std::vector<std::string>& warnings);

}
