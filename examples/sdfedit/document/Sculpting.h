#pragma once

#include "Document.h"

#include <osgSDF/Tube>

namespace sdfedit {

struct Brush
{
    bool carves = false;
    /** In the world. */
    double radius = 1.0;
    /** How far a stroke stands out of the surface or sinks into it, as a fraction of its radius. */
    double depth = 0.5;
    /** The width of the blend, as such a fraction. */
    double softness = 0.5;
    /** It is mirrored in the plane x = 0 of its node. */
    bool isSymmetric = true;
    std::optional<osg::Vec3> color = {};
};

/** The path of a brush over a surface. It becomes one Tube. */
class Stroke
{
public:
    explicit Stroke(const Brush& brush) : _brush(brush) {}

    const Brush& brush() const { return _brush; }

    /** Takes a point of the surface, in the world. Returns false if that is too near the last to matter. */
    bool extend(const osg::Vec3d& point, const osg::Vec3d& normal);
    /** Where the brush has been, with no more points than its curves need. */
    std::vector<osg::Vec3d> path() const;
    /** In a node's space. It must have a point. */
    osg::ref_ptr<osgSDF::Shape> shapeIn(const osg::Matrixd& worldFromNode) const;
    /** Joins it to the whole shape of the selected node, as one undo step. */
    osgSDF::Problem addTo(Document& document) const;

private:
    Brush _brush;
    std::vector<osg::Vec3d> _points;
};

}
