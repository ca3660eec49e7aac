#include "Sculpting.h"

#include "Numbers.h"
#include "Restructuring.h"

#include <osgSDF/Shapes>

namespace sdfedit {
namespace {

/** Appends those after `first`, up to `last`, that are needed to stay within a tolerance (Douglas and Peucker 1973). */
void simplify(const osg::Vec3d* first, const osg::Vec3d* last, double tolerance, std::vector<osg::Vec3d>& kept)
{
    const osg::Vec3d run = *last - *first;
    const auto offChord = [&](const osg::Vec3d& p) {
        return (p - *first - run * std::clamp((p - *first) * run / std::max(run.length2(), 1e-300), 0.0, 1.0)).length();
    };
    const osg::Vec3d* worst =
        std::max_element(first, last, [&](auto& a, auto& b) { return offChord(a) < offChord(b); });
    if (worst == last || offChord(*worst) <= tolerance)
        return kept.push_back(*last);
    simplify(first, worst, tolerance, kept);
    simplify(worst, last, tolerance, kept);
}

}

bool Stroke::extend(const osg::Vec3d& point, const osg::Vec3d& normal)
{
    const osg::Vec3d center = point + normal * (_brush.radius * (1.0 - _brush.depth) * (_brush.carves ? 1.0 : -1.0));
    // A pointer that slides off one limb onto another must not draw a bridge.
    const double step = _points.empty() ? _brush.radius : (center - _points.back()).length();
    if (step < _brush.radius / 4 ||
        (!_points.empty() && std::abs((center - _points.back()) * normal) > 3 * _brush.radius))
        return false;
    _points.push_back(center);
    return true;
}

std::vector<osg::Vec3d> Stroke::path() const
{
    std::vector<osg::Vec3d> kept(_points.begin(), _points.begin() + (_points.empty() ? 0 : 1));
    if (!_points.empty())
        simplify(&_points.front(), &_points.back(), _brush.radius / 15, kept);
    return kept;
}

osg::ref_ptr<osgSDF::Shape> Stroke::shapeIn(const osg::Matrixd& worldFromNode) const
{
    const osg::Matrixd nodeFromWorld = osg::Matrixd::inverse(worldFromNode);
    const double radius = _brush.radius * nodeFromWorld.getScale().x(), step = powerOfTenBelow(radius / 50);
    std::vector<osg::Vec4d> points;
    osg::Vec3d last;
    for (const osg::Vec3d& inWorld : path())
    {
        const osg::Vec3d p = inWorld * nodeFromWorld;
        // A Mirror keeps only what lies at a positive x, so the stroke is folded there.
        if (_brush.isSymmetric && p.x() * last.x() < 0.0)
            points.emplace_back(snapped(last + (p - last) * (last.x() / (last.x() - p.x())), step),
                                snapped(radius, step));
        points.emplace_back(snapped({_brush.isSymmetric ? std::abs(p.x()) : p.x(), p.y(), p.z()}, step),
                            snapped(radius, step));
        last = p;
    }
    const osg::ref_ptr<osgSDF::Tube> tube = new osgSDF::Tube;
    tube->setPoints(points);
    if (_brush.color)
        tube->setColor(*_brush.color);
    if (!_brush.isSymmetric)
        return tube;
    const osg::ref_ptr<osgSDF::Mirror> mirror = new osgSDF::Mirror;
    mirror->addChild(tube);
    return mirror;
}

osgSDF::Problem Stroke::addTo(Document& document) const
{
    return document.edit(_brush.carves ? "Carve" : "Sculpt", [&] {
        const Path node = currentNode(document), root = childOf(node, 0);
        if (_points.empty() || !asSdfNode(document.at(node)) || !document.find(root))
            throw Refusal({"Draw the stroke on a shape."});
        const osg::Matrixd matrix = document.worldMatrix(node);
        const double size = _brush.radius / matrix.getScale().x();
        const double blend = snapped(_brush.softness * size, powerOfTenBelow(size / 10));
        // Strokes of one brush share an operator, which keeps the tree shallow.
        const std::string kind = _brush.carves ? "Subtract" : "Union";
        const auto* top = dynamic_cast<const osgSDF::Combination*>(&document.at(root));
        if (!top || top->className() != kind || top->getBlend() != blend || !top->getMatrix().isIdentity())
        {
            const osg::ref_ptr<osgSDF::Shape> group = osgSDF::createShape(kind);
            osgSDF::setProperty(*group, "Blend", {{{blend}}});
            // A stroke with no colour has that of what it is drawn on.
            osgSDF::setProperty(*group, "Color", osgSDF::getProperty(document.at(root), "Color"));
            enclose(document, root, group);
        }
        document.insert(childOf(root, childCount(document.at(root))), *shapeIn(matrix));
        document.select({});
    });
}

}
