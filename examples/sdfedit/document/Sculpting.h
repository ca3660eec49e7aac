#pragma once

#include "Document.h"

#include <osgSDF/Query>
#include <osgSDF/Stroke>

namespace sdfedit {

inline const char* nameOf(osgSDF::Brush brush)
{
    return std::array{"Add", "Carve", "Smooth", "Paint"}.at(static_cast<std::size_t>(brush));
}

struct BrushSettings
{
    osgSDF::Brush kind = osgSDF::Brush::Add;
    /** In the world. */
    double radius = 1.0;
    /** How far a stroke stands out of the surface or sinks into it, as a fraction of its radius. */
    double depth = 0.5;
    /** The width of the blend or of the paint's edge, as such a fraction. */
    double softness = 0.5;
    double strength = 1.0;
    /** It is mirrored in the plane x = 0 of its Sculpt. */
    bool isSymmetric = true;
    /** In sRGB. Paint with none takes paint off. */
    std::optional<osg::Vec3> color = {};
    /** The voxels along the longest side of a shape that is sculpted for the first time. */
    double resolution = 160.0;
};

/** One gesture that draws a Stroke. The first on a shape puts that into a Sculpt. */
class StrokeGesture
{
public:
    /** `touched` is the shape on which it begins. */
    StrokeGesture(Document& document, const BrushSettings& brush, Path touched);

    /** Takes points of the surface, in the world. It skips those that are too near the last to matter. */
    osgSDF::Problem extend(const std::vector<osgSDF::Hit>& hits);

private:
    /** Returns the path of the new Stroke. */
    Path begin(const osg::Vec3d& center);
    /** With the radius, and no more digits than matter. */
    osg::Vec4d pointIn(const osg::Matrixd& sculptFromWorld, const osg::Vec3d& center) const;

    Document& _document;
    BrushSettings _brush;
    Path _touched;
    /** Empty until it has begun. */
    Path _stroke;
    /** In the world. */
    std::vector<osg::Vec3d> _centers;
};

}
