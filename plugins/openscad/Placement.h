#pragma once

#include <osgSDF/Shape>

#include <optional>

namespace scad {

/** Of the upper left 3 x 3. */
double determinantOf(const osg::Matrixd& matrix);

/** The factor by which a matrix scales, if it does so evenly. */
std::optional<double> evenScaleOf(const osg::Matrixd& matrix);

/** Puts a new shape under any affine matrix that can be inverted. A shear takes a Union around it. */
osg::ref_ptr<osgSDF::Shape> placed(osgSDF::Shape* shape, const osg::Matrixd& matrix);

}
