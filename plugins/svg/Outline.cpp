#include "Outline.h"

#include "Syntax.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace svg {
namespace {

/** The blossom of a cubic: de Casteljau's steps, each with its own parameter. */
osg::Vec2d blossom(std::array<osg::Vec2d, 4> points, const std::array<double, 3>& parameters)
{
    for (int step = 0; step < 3; ++step)
        for (int i = 0; i < 3 - step; ++i)
            points[i] += (points[i + 1] - points[i]) * parameters[step];
    return points[0];
}

osg::Vec2d directionFrom(const std::array<osg::Vec2d, 4>& points)
{
    for (int i = 1; i < 4; ++i)
        if (osg::Vec2d direction = points[i] - points[0]; direction.normalize() > 0.0)
            return direction;
    return {1, 0};
}

}

Segment Segment::line(const osg::Vec2d& from, const osg::Vec2d& to)
{
    return {{from, from + (to - from) / 3.0, to - (to - from) / 3.0, to}, false};
}

osg::Vec2d Segment::at(double t) const
{
    return blossom(points, {t, t, t});
}

Segment Segment::part(double from, double to) const
{
    return {{at(from), blossom(points, {from, from, to}), blossom(points, {from, to, to}), at(to)}, isCurve};
}

osg::Vec2d Segment::startDirection() const
{
    return directionFrom(points);
}

osg::Vec2d Segment::endDirection() const
{
    return -directionFrom({points[3], points[2], points[1], points[0]});
}

Outline parseOutline(std::string_view data)
{
    Scanner scanner(data);
    const auto point = [&] {
        const std::optional<double> x = scanner.number(), y = scanner.number();
        if (!x || !y)
            throw std::runtime_error("cairo has written a path that cannot be read.");
        return osg::Vec2d(*x, *y);
    };
    Outline outline;
    osg::Vec2d pen;
    bool isDrawing = false;
    const auto add = [&](const Segment& segment) {
        if (!std::exchange(isDrawing, true))
            outline.push_back({pen});
        if (std::count(segment.points.begin(), segment.points.end(), pen) < 4)
            outline.back().segments.push_back(segment);
        pen = segment.points[3];
    };
    while (!scanner.rest().empty())
        if (scanner.take("L"))
            add(Segment::line(pen, point()));
        else if (scanner.take("C"))
            add({{pen, point(), point(), point()}, true});
        else if (scanner.take("Z"))
        {
            add(Segment::line(pen, isDrawing ? outline.back().start : pen));
            outline.back().isClosed = true;
            isDrawing = false;
        }
        else
        {
            scanner.take("M");
            pen = point();
            isDrawing = false;
        }
    return outline;
}

Contour convexPolygon(std::vector<osg::Vec2d> corners)
{
    const osg::Vec2d u = corners[1] - corners[0], v = corners[2] - corners[0];
    if (u.x() * v.y() < u.y() * v.x())
        std::reverse(corners.begin(), corners.end());
    Contour contour{corners[0], {}, true};
    for (std::size_t i = 0; i < corners.size(); ++i)
        contour.segments.push_back(Segment::line(corners[i], corners[(i + 1) % corners.size()]));
    return contour;
}

Outline transformed(Outline outline, const osg::Matrixd& matrix)
{
    const auto move = [&](osg::Vec2d& point) {
        const osg::Vec3d moved = osg::Vec3d(point, 0.0) * matrix;
        point.set(moved.x(), moved.y());
    };
    for (Contour& contour : outline)
    {
        move(contour.start);
        for (Segment& segment : contour.segments)
            std::for_each(segment.points.begin(), segment.points.end(), move);
    }
    return outline;
}

osg::BoundingBoxd boxOf(const Outline& outline)
{
    osg::BoundingBoxd box;
    for (const Contour& contour : outline)
    {
        box.expandBy(osg::Vec3d(contour.start, 0.0));
        for (const Segment& segment : contour.segments)
            for (const osg::Vec2d& point : segment.points)
                box.expandBy(osg::Vec3d(point, 0.0));
    }
    return box;
}

bool isBox(const Outline& outline)
{
    if (outline.size() != 1 || !outline[0].isClosed || outline[0].segments.size() != 4)
        return false;
    const std::vector<Segment>& sides = outline[0].segments;
    for (std::size_t i = 0; i < 4; ++i)
    {
        const osg::Vec2d direction = sides[i].startDirection();
        if (sides[i].isCurve || direction.x() * direction.y() != 0.0 ||
            direction * sides[(i + 1) % 4].startDirection() != 0.0)
            return false;
    }
    return true;
}

}
