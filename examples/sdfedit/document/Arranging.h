#pragma once

#include "Document.h"

#include <osgSDF/Query>

// Places the selection exactly, by the boxes of items and by the surfaces of the scene.

namespace sdfedit {

/** To the item that was selected last. `side` is 0 for the low faces along the axis, 0.5 for the centres, and 1 for the
 * high. */
osgSDF::Problem align(Document& document, int axis, double side);
/** Leaves equal gaps between the items, of which the outermost stay. */
osgSDF::Problem distribute(Document& document, int axis);

/** The faces and centres that a move of the selection snaps to: those of the boxes of other parts. */
class SnapTargets
{
public:
    explicit SnapTargets(const Document& document);

    /** A shift along an axis that brings a face or the centre of the selection to one, if that is within reach of
     * `shift`. */
    std::optional<double> nearest(int axis, double shift, double reach) const;

private:
    std::array<std::vector<double>, 3> _shifts;
};

/** The solids of a scene as they are now. Later edits do not change it. */
class Surface
{
public:
    /** The items at `without` are left out. */
    explicit Surface(const Document& document, const std::vector<Path>& without = {});

    std::optional<osgSDF::Hit> castRay(const osg::Vec3d& start, const osg::Vec3d& end) const;

private:
    std::vector<osgSDF::Query> _queries;
};

/** A rotation whose Z is a normal of length 1. Its X is level, so that text reads upright on a wall. */
osg::Matrixd frameOn(const osg::Vec3d& normal);

/** Part of a gesture. It stands the selected item on a point, with its Z along the normal. A cutter is sunk halfway. */
osgSDF::Problem standOn(Document& document, const osg::Vec3d& point, const osg::Vec3d& normal);

/** Whether an item takes away from the solid, or confines it. */
bool isCutter(const Document& document, Path path);

}
