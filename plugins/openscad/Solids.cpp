#include "Solids.h"

#include "Checked.h"
#include "Convex.h"
#include "Placement.h"

#include <osgSDF/Box>
#include <osgSDF/Cone>
#include <osgSDF/Cylinder>
#include <osgSDF/Extrusion>
#include <osgSDF/HeightField>
#include <osgSDF/Hull>
#include <osgSDF/Mesh>
#include <osgSDF/Polygon>
#include <osgSDF/Polyhedron>
#include <osgSDF/Prism>
#include <osgSDF/Revolution>
#include <osgSDF/Sphere>
#include <osgSDF/Union>

#include <osg/Geometry>

#include <algorithm>
#include <functional>

namespace scad {
namespace {

constexpr std::size_t mostCorners = 20000, mostPolyhedronTriangles = 20000;

template <class Outlined>
osg::ref_ptr<Outlined> outlined(const Region& region)
{
    osg::ref_ptr<Outlined> shape = new Outlined;
    osgSDF::PropertyValues holes;
    std::transform(region.begin() + 1, region.end(), std::back_inserter(holes), valueOf<osg::Vec2d>);
    setChecked(*shape, "Outline", {valueOf(region[0])});
    setChecked(*shape, "Hole", holes);
    return shape;
}

bool isUprightRectangle(const Region& region)
{
    const osg::BoundingBoxd box = boundsOf(region);
    const auto isCorner = [&](const osg::Vec2d& point) {
        return (point.x() == box.xMin() || point.x() == box.xMax()) &&
               (point.y() == box.yMin() || point.y() == box.yMax());
    };
    return cornerCountOf(region) == 4 && std::all_of(region[0].begin(), region[0].end(), isCorner);
}

/** The facets that stand for a twist or an uneven taper, if they differ visibly from it and are not too many. */
std::optional<Facets> visibleFacetsOf(const Extruded& solid)
{
    const bool isPointed = solid.scale.x() < 1e-6 || solid.scale.y() < 1e-6;
    if (solid.hasFlatSides() && !isPointed)
        return std::nullopt;
    if (solid.triangleCount() > mostPolyhedronTriangles)
        return std::nullopt;
    Facets facets = facetsOf(solid);
    const bool looksSmooth = std::abs(solid.twist) * smoothSides <= 360.0 * solid.slices &&
                             std::abs(volumeOf(facets) - solid.smoothVolume()) < 1e-3 * solid.smoothVolume();
    if ((looksSmooth && !isPointed) || !isClosed(facets))
        return std::nullopt;
    return facets;
}

ShapePointer sampledOf(const Facets& facets)
{
    const osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
    geometry->setVertexArray(new osg::Vec3dArray(facets.vertices.begin(), facets.vertices.end()));
    const unsigned* indices = facets.triangles[0].data();
    geometry->addPrimitiveSet(new osg::DrawElementsUInt(GL_TRIANGLES, 3 * facets.triangles.size(), indices));
    const osg::ref_ptr<osgSDF::Mesh> mesh = new osgSDF::Mesh;
    mesh->setResolution(256);
    if (!mesh->setModel(*geometry))
        throw Error("Its triangles make no solid.");
    return mesh;
}

}

ShapePointer solidOf(const Extruded& solid, const osg::Matrixd& matrix)
{
    if (solid.region.empty())
        return nullptr;
    if (const std::optional<Facets> facets = visibleFacetsOf(solid))
        return solidOf(*facets, matrix);
    const osg::Matrixd centered = osg::Matrixd::translate(0.0, 0.0, solid.bottom + solid.height / 2.0) * matrix;
    if (solid.hasFlatSides() && solid.scale.x() == 1.0 && isUprightRectangle(solid.region))
    {
        const osg::BoundingBoxd box = boundsOf(solid.region);
        return placed(new osgSDF::Box(box._max - box._min + osg::Vec3d(0.0, 0.0, solid.height)),
                      osg::Matrixd::translate(box.center()) * centered);
    }
    std::vector<ShapePointer> pieces;
    for (const Region& piece : split(solid.region, mostCorners))
    {
        if (piece.empty())
            continue;
        const auto extrusion = outlined<osgSDF::Extrusion>(piece);
        setChecked(*extrusion, "Height", {{{solid.height}}});
        setChecked(*extrusion, "Twist", {{{solid.twist}}});
        setChecked(*extrusion, "TopScale", {{{std::max(solid.scale.x(), 1e-3), std::max(solid.scale.y(), 1e-3)}}});
        pieces.push_back(placed(extrusion, centered));
    }
    return unionOf(pieces);
}

ShapePointer solidOf(const Revolved& solid, const osg::Matrixd& matrix)
{
    std::vector<ShapePointer> pieces;
    for (const Region& piece : split(solid.region, mostCorners))
    {
        if (piece.empty())
            continue;
        const osg::ref_ptr<osgSDF::Revolution> revolution = new osgSDF::Revolution;
        if (piece.size() == 1)
            setChecked(*revolution, "Profile", {valueOf(piece[0])});
        else
            revolution->addChild(outlined<osgSDF::Polygon>(piece));
        setChecked(*revolution, "Angle", {{{solid.angle}}});
        revolution->setSides(solid.isSmooth() ? 0 : solid.sides);
        pieces.push_back(placed(revolution, osg::Matrixd::rotate(osg::inDegrees(solid.start), 0.0, 0.0, 1.0) * matrix));
    }
    return unionOf(pieces);
}

ShapePointer solidOf(const Facets& local, const osg::Matrixd& matrix)
{
    if (local.triangles.empty())
        return nullptr;
    // The matrix goes into the vertices, as a stretched shape's field is only a bound.
    const Facets facets = transformed(local, matrix);
    if (facets.vertices.size() <= mostHullPoints && isConvex(local))
        return hullOf(facets.vertices);
    if (facets.triangles.size() > mostPolyhedronTriangles || !isClosed(facets))
        return sampledOf(facets);
    if (volumeOf(facets) == 0.0)
        return nullptr;
    std::vector<unsigned> indices;
    for (const Triangle& triangle : facets.triangles)
        indices.insert(indices.end(), triangle.begin(), triangle.end());
    const osg::ref_ptr<osgSDF::Polyhedron> polyhedron = new osgSDF::Polyhedron;
    setChecked(*polyhedron, "Vertices", {valueOf(facets.vertices)});
    polyhedron->setTriangles(indices);
    return polyhedron;
}

ShapePointer hullOf(const std::vector<osg::Vec3d>& points)
{
    ShapePointer hull = new osgSDF::Hull;
    setChecked(*hull, "Points", {valueOf(points)});
    return hull;
}

ShapePointer ballOf(const Revolved& sphere, const osg::Matrixd& matrix)
{
    if (sphere.region.empty() || !sphere.isSmooth())
        return solidOf(sphere, matrix);
    return placed(new osgSDF::Sphere(sphere.region[0][0].length()), matrix);
}

ShapePointer frustumOf(const Revolved& cylinder, const osg::Matrixd& matrix)
{
    if (cylinder.region.empty())
        return nullptr;
    const Ring& profile = cylinder.region[0];
    const double bottom = profile.front().y(), top = profile.back().y();
    double lower = 0.0, upper = 0.0;
    for (const osg::Vec2d& corner : profile)
        (corner.y() == bottom ? lower : upper) += corner.x();
    const osg::Matrixd centered = osg::Matrixd::translate(0.0, 0.0, (bottom + top) / 2.0) * matrix;
    if (lower == upper && cylinder.isSmooth())
        return placed(new osgSDF::Cylinder(lower, top - bottom), centered);
    if (lower == upper)
    {
        const osg::ref_ptr<osgSDF::Prism> prism = new osgSDF::Prism;
        prism->setSides(cylinder.sides);
        prism->setRadius(lower);
        prism->setHeight(top - bottom);
        // OpenSCAD has a corner on +X, where a Prism has a face.
        return placed(prism, osg::Matrixd::rotate(osg::PI / cylinder.sides, 0.0, 0.0, 1.0) * centered);
    }
    if (!cylinder.isSmooth())
        return solidOf(cylinder, matrix);
    const osg::ref_ptr<osgSDF::Cone> cone = new osgSDF::Cone(lower, top - bottom);
    cone->setTopRadius(upper);
    return placed(cone, centered);
}

ShapePointer heightFieldOf(const Heights& heights)
{
    const auto [lowest, highest] = std::minmax_element(heights.values.begin(), heights.values.end());
    const double range = std::max(*highest - *lowest, 1e-6);
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(static_cast<int>(heights.columns), static_cast<int>(heights.rows), 1, GL_LUMINANCE, GL_FLOAT);
    std::transform(heights.values.begin(), heights.values.end(), reinterpret_cast<float*>(image->data()),
                   [&, least = *lowest](double height) { return static_cast<float>((height - least) / range); });
    const osg::ref_ptr<osgSDF::HeightField> field = new osgSDF::HeightField;
    if (!field->setImage(image))
        throw Error("Its heights are too many.");
    const osg::Vec3d size(heights.columns - 1, heights.rows - 1, range);
    field->setSize(size);
    field->setBase(*lowest - heights.floor());
    field->setPosition({size.x() / 2.0, size.y() / 2.0, *lowest});
    return field;
}

ShapePointer unionOf(const std::vector<ShapePointer>& shapes)
{
    std::vector<ShapePointer> present;
    std::copy_if(shapes.begin(), shapes.end(), std::back_inserter(present), std::mem_fn(&ShapePointer::valid));
    if (present.size() <= 1)
        return present.empty() ? nullptr : present[0];
    const osg::ref_ptr<osgSDF::Union> all = new osgSDF::Union;
    for (const ShapePointer& shape : present)
        all->addChild(shape);
    return all;
}

}
