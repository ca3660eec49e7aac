#pragma once

#include <osg/Vec3d>

#include <functional>
#include <string>
#include <vector>

namespace test {

/** A shape of the modelling vocabulary, with what a closed form says of it. It is at most 3 from the origin. */
struct Part
{
    std::string name;
    std::string text;
    /** 0 if that is not known. */
    double volume;
    /** Negative inside. Null if that is not known. */
    std::function<double(const osg::Vec3d&)> oracle = {};
    /** The oracle is the distance, and the shape's field should be too. */
    bool isExact = false;
};

const std::vector<Part>& parts();

}
