#pragma once

// The simplest shape for each of OpenSCAD's solids, under a matrix. Each is null if the solid is empty.

#include "Readers.h"

#include <osgSDF/Shape>

namespace scad {

using ShapePointer = osg::ref_ptr<osgSDF::Shape>;

constexpr std::size_t mostHullPoints = 4000;

ShapePointer solidOf(const Extruded& solid, const osg::Matrixd& matrix);
ShapePointer solidOf(const Revolved& solid, const osg::Matrixd& matrix);
ShapePointer solidOf(const Facets& local, const osg::Matrixd& matrix);
/** Of what sphereOf() and cylinderOf() give. */
ShapePointer ballOf(const Revolved& sphere, const osg::Matrixd& matrix);
ShapePointer frustumOf(const Revolved& cylinder, const osg::Matrixd& matrix);

/** Of at most mostHullPoints. */
ShapePointer hullOf(const std::vector<osg::Vec3d>& points);
ShapePointer heightFieldOf(const Heights& heights);

/** Leaves out null shapes, and needs no Union for one. */
ShapePointer unionOf(const std::vector<ShapePointer>& shapes);

}
