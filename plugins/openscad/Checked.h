#pragma once

#include "Statement.h"

#include <osgSDF/Properties>
#include <osgSDF/Shape>

namespace scad {

/** Throws for a value that a shape refuses, where its setter would warn and keep the old one. */
inline void setChecked(osgSDF::Shape& shape, const char* keyword, const osgSDF::PropertyValues& values)
{
    const osgSDF::Problem problem = osgSDF::setProperty(shape, keyword, values);
    if (!problem.message.empty())
        throw Error(problem.message);
}

template <class Point>
osgSDF::PropertyValue valueOf(const std::vector<Point>& points)
{
    osgSDF::PropertyValue value;
    for (const Point& point : points)
        value.numbers.insert(value.numbers.end(), point.ptr(), point.ptr() + Point::num_components);
    return value;
}

}
