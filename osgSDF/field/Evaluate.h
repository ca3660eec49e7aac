#pragma once

#include <osgSDF/field/Tape.h>

namespace osgSDF {

/** The value and gradient of `steps` at eight points, all in the tape's unit space. */
LaneSamples evaluate(const Tape& tape, const Steps& steps, const LanePoints& points);

/** The tape's values within `radius` of each centre. */
LaneIntervals boundBalls(const Tape& tape, const LanePoints& centers, const Lanes& radius);

}
