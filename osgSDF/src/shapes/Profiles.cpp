// The profiles that need no file: each gives its region, and the base class makes a plate of that.

#include <osgSDF/Profiles>

#include <osgSDF/src/model/Formula.h>
#include <osgSDF/src/profile/Curves.h>
#include <osgSDF/src/profile/ProfileTree.h>
#include <osgSDF/src/profile/Stroke.h>
#include <osgSDF/src/shapes/Walls.h>

namespace osgSDF {
namespace {

constexpr std::size_t mostCommands = 100000;

Region roundedRectangle(const osg::Vec2d& half, double rounding, double tolerance)
{
    if (half.x() == 0.0 || half.y() == 0.0)
        return {};
    if (rounding == 0.0)
        return {rectangleRing(-half, half)};
    Ring ring;
    osg::Vec2d out(1, 0);
    for (int corner = 0; corner < 4; ++corner, out.set(-out.y(), out.x()))
    {
        const osg::Vec2d next(-out.y(), out.x());
        const osg::Vec2d center = osg::componentMultiply(half - osg::Vec2d(rounding, rounding), out + next);
        ring.push_back(center + out * rounding);
        appendArc(ring, center, center + out * rounding, osg::PI_2, tolerance);
        ring.back() = center + next * rounding;
    }
    ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
    if (ring.back() == ring.front())
        ring.pop_back();
    return {ring};
}

Region circleRegion(const Circle& circle, double tolerance)
{
    return roundedRectangle({circle.getRadius(), circle.getRadius()}, circle.getRadius(), tolerance);
}

Region rectangleRegion(const Rectangle& rectangle, double tolerance)
{
    const osg::Vec2d half = rectangle.getSize() / 2;
    return roundedRectangle(half, std::min({rectangle.getRounding(), half.x(), half.y()}), tolerance);
}

Region filledPolygon(const Polygon& polygon, double /*tolerance*/)
{
    return polygonRegion(polygon.getOutline(), polygon.getHoles());
}

Region pathRegion(const Path& path, double tolerance)
{
    if (path.getWidth() == 0.0)
        return filledPath(path.getData(), path.getFillRule(), tolerance);
    return stroked(polylinesOf(path.getData(), tolerance), path.getWidth(), path.getJoin(), path.getCap(), tolerance);
}

}

void Profile::describe(ShapeType& type) const
{
    type.version = 2;
    type.addLength("Height", _height);
    type.modules = {"shared/polygon.glsl", "shapes/Extrusion.cpp"};
    type.borrowsFormula = true;
    type.makeComplex = [](const ComplexRequest& request) {
        return extruded(ownOutlineOf(request.shape), static_cast<const Profile&>(request.shape).getHeight());
    };
}

void Circle::describe(ShapeType& type) const
{
    type.addLength("Radius", _radius);
    type.region = onShape<circleRegion>;
    Profile::describe(type);
}

void Rectangle::describe(ShapeType& type) const
{
    type.addLength("Size", _size).kind = Property::Kind::Pair;
    type.addLength("Rounding", _rounding);
    type.region = onShape<rectangleRegion>;
    Profile::describe(type);
}

void Polygon::describe(ShapeType& type) const
{
    type.addLength("Outline", _outline, Property::Range::Any).items = {"x y", 3, mostCorners, checkRing};
    type.addLength("Hole", _holes, Property::Range::Any).items = {"x y", 3, mostCorners, checkRing};
    type.region = onShape<filledPolygon>;
    Profile::describe(type);
}

void Path::describe(ShapeType& type) const
{
    Property& data = type.add("Data", _data);
    data.kind = Property::Kind::Commands;
    data.words = {"Move", "Line", "Arc", "Quadratic", "Cubic", "Close"};
    data.forms = {"x y", "x y", "x y degrees", "x1 y1 x y", "x1 y1 x2 y2 x y", ""};
    data.items.most = mostCommands;
    type.addChoice("FillRule", _fillRule, {"NonZero", "EvenOdd"});
    type.addLength("Width", _width);
    type.addChoice("Join", _join, {"Round", "Miter", "Bevel"});
    type.addChoice("Cap", _cap, {"Round", "Butt", "Square"});
    type.region = onShape<pathRegion>;
    Profile::describe(type);
}

}
