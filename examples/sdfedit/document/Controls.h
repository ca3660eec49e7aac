#pragma once

#include "Document.h"

// What of a shape can be dragged in the view: the points of its lists, and its faces.

namespace sdfedit {

/** A corner of a profile, a point of a path, or a control point of a Bézier curve. */
struct ControlPoint
{
    std::string keyword;
    /** Which of the property's values has it, and where its numbers begin there. */
    std::size_t value;
    std::size_t first;
    /** In the shape's own space. */
    osg::Vec3d position;
    /** The axis that it cannot move along, or -1. */
    int fixedAxis;
    /** The point that the outline comes to it from, or -1. */
    int previous = -1;
    bool isOnCurve = true;
};

/** Empty if there are too many to show. */
std::vector<ControlPoint> controlPointsOf(const osg::Object& item);
/** Part of a gesture. */
osgSDF::Problem movePoint(Document& document, const Path& path, const ControlPoint& point, const osg::Vec3d& position);
/** On the straight edge that ends at `point`. */
osgSDF::Problem insertPoint(Document& document, const Path& path, const ControlPoint& point,
                            const osg::Vec3d& position);
osgSDF::Problem removePoint(Document& document, const Path& path, const ControlPoint& point);

/** A face of a primitive, and the number that moves it. */
struct Face
{
    std::string keyword;
    std::size_t index;
    /** In the shape's own space. */
    osg::Vec3d center;
    osg::Vec3d normal;
    /** The number is a radius, so the face opposite moves too. Otherwise that stays. */
    bool isRadial;
};

std::vector<Face> facesOf(osg::Object& item);
/** Part of a gesture. It gives the face's number a new value. */
osgSDF::Problem moveFace(Document& document, const Path& path, const Face& face, double number);

/** A point that was clicked, and the tangent that was dragged out of it, if any. */
struct PenPoint
{
    osg::Vec2d position;
    osg::Vec2d tangent = {};
};

/** A closed profile: a Polygon if it has no curves, and otherwise a Path. */
osg::ref_ptr<osgSDF::Shape> profileThrough(const std::vector<PenPoint>& points);

}
