#pragma once

#include <osgSDF/field/Tape.h>

namespace osgSDF {

/** The value and gradient of `steps` at eight points, all in the tape's unit space. */
LaneSamples evaluate(const Tape& tape, const Steps& steps, const LanePoints& points);

/** The values of `steps` within `radius` of each centre. */
LaneIntervals boundBalls(const Tape& tape, const Steps& steps, const LanePoints& centers, const Lanes& radius);

inline LaneIntervals boundBalls(const Tape& tape, const LanePoints& centers, const Lanes& radius)
{
    return boundBalls(tape, tape.steps, centers, radius);
}

/** What makes the field at one point. Its colours are those of osgSDF_Surface in shaders/field.glsl. */
struct Spot
{
    float value;
    /** The one with the greatest share. */
    std::uint32_t leaf;
    osg::Vec4f color;
    osg::Vec4f body;
};

Spot spotAt(const Tape& tape, const Steps& steps, const osg::Vec3f& point);

}
