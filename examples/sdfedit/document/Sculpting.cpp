#include "Sculpting.h"

#include "Numbers.h"
#include "Palette.h"
#include "Restructuring.h"

#include <osgSDF/Shapes>

namespace sdfedit {
namespace {

using osgSDF::Brush;

bool isSculpt(const osg::Object& item)
{
    return dynamic_cast<const osgSDF::Sculpt*>(&item) != nullptr;
}

/** The whole solid that a shape belongs to, or a Sculpt within that. The parts of an Assembly stay apart. */
Path subjectOf(const Document& document, const Path& touched)
{
    Path path = document.nodePathOf(touched);
    if (path.empty() || path == touched || !asSdfNode(document.at(path)))
        throw Refusal({"Draw the stroke on a shape."});
    do
        path.push_back(touched[path.size()]);
    while (path != touched && dynamic_cast<const osgSDF::Assembly*>(&document.at(path)));

    Path found;
    walk(document.at(path), [&](osg::Object& item, Path inner) {
        inner.insert(inner.begin(), path.begin(), path.end());
        if (isSculpt(item) && !isHidden(item) && (found.empty() || isWithin(touched, inner)))
            found = inner;
        return !isSculpt(item) && !isHidden(item);
    });
    return found.empty() || isSculpt(document.at(path)) ? path : found;
}

/** What looks like an sRGB colour on a shape. Those of a metallic-roughness material are linear (IEC 61966-2-1). */
osg::Vec3 colorWithin(const Document& document, Path path, osg::Vec3d color)
{
    bool isLinear = false;
    for (; const osgSDF::Shape* shape = asShape(document.at(path)); path.pop_back())
        isLinear |= shape->getMaterial() && shape->getMaterial()->isMetallicRoughness();
    for (int i = 0; i < 3 && isLinear; ++i)
        color[i] = color[i] <= 0.04045 ? color[i] / 12.92 : std::pow((color[i] + 0.055) / 1.055, 2.4);
    return snapped(color, 0.001);
}

/** The Sculpt takes over the shape's place and looks, so that its strokes share them and mirror about its middle. */
void encloseInSculpt(Document& document, const Path& path, double resolution)
{
    const osg::ref_ptr<osgSDF::Shape> bare = osg::clone(&shapeAt(document, path), osg::CopyOp::SHALLOW_COPY);
    const osg::ref_ptr<osgSDF::Sculpt> sculpt = new osgSDF::Sculpt;
    sculpt->setVoxelSize(roundNumber(lengthOf(*bare) / resolution + 1e-12));
    if (bare->getMaterial())
        sculpt->setMaterial(osg::clone(bare->getMaterial()));
    if (bare->getMedium())
        sculpt->setMedium(osg::clone(bare->getMedium()));
    bare->inheritMaterial();
    const auto moveUnlessComputed = [&](std::initializer_list<const char*> keywords) {
        for (const char* keyword : keywords)
            for (const std::string& text : osgSDF::getExpressions(*bare, keyword))
                if (!text.empty())
                    return;
        for (const char* keyword : keywords)
        {
            osgSDF::setProperty(*sculpt, keyword, osgSDF::getProperty(*bare, keyword));
            osgSDF::setProperty(*bare, keyword, {});
        }
    };
    moveUnlessComputed({"Color"});
    moveUnlessComputed({"Position", "Rotation"});
    sculpt->addChild(bare);
    document.replace(path, *sculpt);
}

}

StrokeGesture::StrokeGesture(Document& document, const BrushSettings& brush, Path touched)
    : _document(document), _brush(brush), _touched(std::move(touched))
{
    document.endGesture();
}

osg::Vec4d StrokeGesture::pointIn(const osg::Matrixd& sculptFromWorld, const osg::Vec3d& center) const
{
    const double radius = _brush.radius * sculptFromWorld.getScale().x(), step = powerOfTenBelow(radius / 100);
    return {snapped(center * sculptFromWorld, step), snapped(radius, step)};
}

Path StrokeGesture::begin(const osg::Vec3d& center)
{
    const Path sculpt = subjectOf(_document, _touched);
    if (!isSculpt(_document.at(sculpt)))
        encloseInSculpt(_document, sculpt, _brush.resolution);
    const osg::Vec4d point = pointIn(osg::Matrixd::inverse(_document.worldMatrix(sculpt)), center);
    const osg::ref_ptr<osgSDF::Stroke> stroke = new osgSDF::Stroke;
    stroke->setPoints({point, point});
    stroke->setBrush(_brush.kind);
    stroke->setSymmetry(_brush.isSymmetric ? osgSDF::Symmetry::X : osgSDF::Symmetry::Off);
    if (_brush.kind != Brush::Smooth)
        stroke->setBlend(snapped(_brush.softness * point.w(), powerOfTenBelow(point.w() / 10)));
    if (_brush.kind == Brush::Smooth || _brush.kind == Brush::Paint)
        stroke->setStrength(_brush.strength);
    if (_brush.color && _brush.kind != Brush::Smooth)
        stroke->setColor(colorWithin(_document, sculpt, *_brush.color));
    Path path = childOf(sculpt, childCount(_document.at(sculpt)));
    _document.insert(path, *stroke);
    _document.select({});
    return path;
}

osgSDF::Problem StrokeGesture::extend(const std::vector<osgSDF::Hit>& hits)
{
    const double side = _brush.kind == Brush::Add ? -1.0 : _brush.kind == Brush::Carve ? 1.0 : 0.0;
    std::vector<osg::Vec3d> centers = _centers;
    for (const osgSDF::Hit& hit : hits)
    {
        const osg::Vec3d center = hit.point + hit.normal * (side * _brush.radius * (1.0 - _brush.depth));
        // A pointer that slides off one limb onto another must not draw a bridge.
        if (centers.empty() || ((center - centers.back()).length() > _brush.radius / 3 &&
                                std::abs((center - centers.back()) * hit.normal) < 3 * _brush.radius))
            centers.push_back(center);
    }
    if (centers.size() == _centers.size())
        return {};

    Path stroke = _stroke;
    const auto work = [&] {
        stroke = stroke.empty() ? begin(centers.front()) : stroke;
        const osg::Matrixd sculptFromWorld = osg::Matrixd::inverse(_document.worldMatrix(parentOf(stroke)));
        std::vector<double> numbers;
        for (const osg::Vec3d& center : centers)
        {
            const osg::Vec4d point = pointIn(sculptFromWorld, center);
            numbers.insert(numbers.end(), point.ptr(), point.ptr() + 4);
        }
        if (centers.size() > 1)
            _document.set(stroke, "Points", {{numbers}});
    };
    osgSDF::Problem problem = _document.edit(nameOf(_brush.kind) + std::string(" stroke"), work, true);
    if (problem.message.empty())
        std::tie(_stroke, _centers) = std::pair(std::move(stroke), std::move(centers));
    return problem;
}

}
