#include <osgSDF/src/shapes/ArcSpline.h>

#include <osgSDF/src/util/Error.h>

namespace osgSDF {
namespace {

osg::Vec3d unit(osg::Vec3d v)
{
    v.normalize();
    return v;
}

/** Each is that of the circle through a point and its neighbours. */
std::vector<osg::Vec3d> tangentsAt(const std::vector<osg::Vec3d>& points)
{
    const std::size_t last = points.size() - 1;
    std::vector<osg::Vec3d> tangents(points.size(), unit(points[1] - points[0]));
    for (std::size_t i = isLoop(points) ? 0 : 1; i < last; ++i)
    {
        const osg::Vec3d in = points[i] - points[i > 0 ? i - 1 : last - 1], out = points[i + 1] - points[i];
        tangents[i] = unit(in / in.length2() + out / out.length2());
        if ((unit(in) + unit(out)).length() < 1e-6)
            throw Error("The path of a Sweep turns right back at point " + std::to_string(i + 1) + ".", "Points");
    }
    const auto reflected = [&](std::size_t from, std::size_t to) {
        const osg::Vec3d chord = unit(points[to] - points[from]);
        return chord * (2 * (chord * tangents[from])) - tangents[from];
    };
    if (isLoop(points))
        tangents[last] = tangents[0];
    else if (last > 1)
        std::tie(tangents[0], tangents[last]) = std::pair(reflected(1, 0), reflected(last - 1, last));
    return tangents;
}

}

PathPiece::PathPiece(const osg::Vec3d& from, const osg::Vec3d& direction, const osg::Vec3d& to)
    : start(from), tangent(direction), normal(to - from - direction * (direction * (to - from))),
      length((to - from).length())
{
    if (const double aside = normal.normalize(); aside > 1e-9 * length)
    {
        angle = 2 * std::atan2(aside, direction * (to - from));
        length *= 0.5 * angle / std::sin(angle / 2);
    }
    else
        normal = unit(direction ^ (std::abs(direction.z()) < 0.7 ? osg::Vec3d(0, 0, 1) : osg::Vec3d(1, 0, 0)));
}

osg::Vec3d PathPiece::pointAt(double t) const
{
    const double chord = angle > 0.0 ? 2 * length / angle * std::sin(t * angle / 2) : t * length;
    return start + turnAt(t / 2) * tangent * chord;
}

bool isLoop(const std::vector<osg::Vec3d>& points)
{
    return points.size() > 3 && points.front() == points.back();
}

std::vector<PathPiece> pathThrough(const std::vector<osg::Vec3d>& points, bool isSmooth)
{
    std::vector<PathPiece> pieces;
    const std::vector<osg::Vec3d> tangents = isSmooth && points.size() > 1 ? tangentsAt(points) : points;
    for (std::size_t i = 0; i + 1 < points.size(); ++i)
    {
        const osg::Vec3d &from = points[i], &to = points[i + 1], run = to - from;
        if (!isSmooth)
        {
            pieces.emplace_back(from, unit(run), to);
            continue;
        }
        // Both arcs have tangents of this length, from their ends to where those meet.
        const osg::Vec3d &first = tangents[i], &second = tangents[i + 1];
        const double along = run * (first + second);
        const double reach =
            run.length2() / (along + std::sqrt(along * along + (first - second).length2() * run.length2()));
        if (!(reach < 1e3 * run.length()))
            throw Error("The path of a Sweep turns right back after point " + std::to_string(i + 1) + ".", "Points");
        const osg::Vec3d near0 = from + first * reach, near1 = to - second * reach;
        pieces.emplace_back(from, first, (near0 + near1) / 2);
        pieces.emplace_back((near0 + near1) / 2, unit(near1 - near0), to);
    }
    return pieces;
}

}
