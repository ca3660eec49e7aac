// Clipper has no bevel, so a line is cut at its corners, and each corner is filled by a polygon of its own.

#include <osgSDF/src/profile/Stroke.h>

namespace osgSDF {
namespace {

osg::Vec2d withLength(const osg::Vec2d& v, double length)
{
    return v * (length / v.length());
}

/** It reaches into both edges' strokes, so that rounding leaves no crack. */
Ring cornerRing(const osg::Vec2d& point, const osg::Vec2d& in, const osg::Vec2d& out, double half, LineJoin join)
{
    const double side = cross(in, out) > 0.0 ? half : -half;
    const osg::Vec2d first = withLength({in.y(), -in.x()}, side), second = withLength({out.y(), -out.x()}, side);
    Ring ring{point - in / 2, point + first};
    if (const osg::Vec2d mean = (first + second) / 2; join == LineJoin::Miter && 4 * mean.length() >= half)
        ring.push_back(point + mean * (half * half / mean.length2()));
    ring.insert(ring.end(), {point + second, point + out / 2, point});
    if (side < 0.0)
        std::reverse(ring.begin(), ring.end());
    return ring;
}

}

Region stroked(const std::vector<Polyline>& lines, double width, LineJoin join, LineCap cap, double tolerance)
{
    // Edges that turn by less than this cosine stand for a curve.
    const double smooth = tolerance > 0.0 ? 0.996 : 0.9;
    std::vector<Polyline> runs, dots;
    Region corners;
    for (auto [points, isClosed] : lines)
    {
        points.erase(std::unique(points.begin(), points.end()), points.end());
        if (isClosed && points.size() > 1 && points.back() == points.front())
            points.pop_back();
        const std::size_t count = points.size();
        if (cap == LineCap::Round && (!isClosed || count == 1))
            dots.insert(dots.end(), {{{points.front()}}, {{points.back()}}});
        if (count == 1)
            continue;
        if (isClosed)
            points.insert(points.end(), {points[0], points[1]});
        else if (cap == LineCap::Square)
        {
            points[0] += withLength(points[0] - points[1], width / 2);
            points.back() += withLength(points.back() - points[count - 2], width / 2);
        }
        runs.push_back({{points[0]}});
        for (std::size_t i = 1; i < points.size(); ++i)
        {
            runs.back().points.push_back(points[i]);
            const osg::Vec2d in = points[i] - points[i - 1],
                             out = i + 1 < points.size() ? points[i + 1] - points[i] : in;
            if (join == LineJoin::Round || in * out > smooth * in.length() * out.length())
                continue;
            corners.push_back(cornerRing(points[i], in, out, width / 2, join));
            runs.push_back({{points[i]}});
        }
    }
    append(corners, roundlyStroked(runs, width, false, tolerance));
    append(corners, roundlyStroked(dots, width, true, tolerance));
    return filled(corners);
}

}
