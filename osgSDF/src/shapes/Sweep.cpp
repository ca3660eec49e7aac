#include <osgSDF/src/shapes/SweepPath.h>

#include <osgSDF/src/model/ShapeType.h>
#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/shapes/ArcSpline.h>

namespace osgSDF {
namespace {

constexpr std::size_t maxPoints = 100000;
/** In radians. */
constexpr double maxTurnOfStep = 0.25;

/** A straight move, with a turn about one axis of the child. */
struct Move
{
    osg::Vec3d start, run;
    osg::Quat rotation;
    osg::Vec3d axis;
    double angle = 0.0;
    /** Around what the child passes through. */
    osg::BoundingBoxd box = {};
};

/** The farthest that a point of the box is from an axis through the origin. */
double reachOf(const osg::BoundingBoxd& box, const osg::Vec3d& axis)
{
    double reach = 0.0;
    for (unsigned corner = 0; corner < 8; ++corner)
        reach = std::max(reach, (box.corner(corner) ^ axis).length());
    return reach;
}

osg::BoundingBoxd boxOf(const Move& move, const osg::BoundingBoxd& child)
{
    const int steps = 1 + static_cast<int>(move.angle / maxTurnOfStep);
    osg::BoundingBoxd box;
    for (int step = 0; step <= steps; ++step)
    {
        const double t = static_cast<double>(step) / steps;
        const osg::Quat rotation = osg::Quat(t * move.angle, move.axis) * move.rotation;
        for (unsigned corner = 0; corner < 8; ++corner)
            box.expandBy(rotation * child.corner(corner) + move.start + move.run * t);
    }
    // A curve strays from its chord by at most an eighth of its second derivative.
    return grown(box, reachOf(child, move.axis) * std::pow(move.angle / steps, 2) / 8.0);
}

using Pose = std::pair<osg::Vec3d, osg::Quat>;

/** Along the spline, to within 1e-4 of its size. */
std::vector<Pose> smoothed(std::vector<Pose> poses)
{
    poses.erase(
        std::unique(poses.begin(), poses.end(), [](const Pose& a, const Pose& b) { return a.first == b.first; }),
        poses.end());
    std::vector<osg::Vec3d> points;
    osg::BoundingBoxd box;
    for (const Pose& pose : poses)
        box.expandBy(points.emplace_back(pose.first));
    const std::vector<PathPiece> pieces = pathThrough(points, true);
    std::vector<Pose> result;
    for (std::size_t i = 0; i < pieces.size(); ++i)
    {
        const int steps =
            1 + static_cast<int>(std::sqrt(pieces[i].length * pieces[i].angle / (8e-4 * longestSide(box))));
        for (int step = 0; step < steps; ++step)
        {
            const double t = static_cast<double>(step) / steps;
            result.emplace_back(pieces[i].pointAt(t), osg::Quat())
                .second.slerp((static_cast<double>(i % 2) + t) / 2, poses[i / 2].second, poses[i / 2 + 1].second);
            result.back().second /= result.back().second.length();
        }
        if (result.size() > 4 * maxPoints)
            throw Error("the smooth path of a Sweep needs more than " + std::to_string(4 * maxPoints) + " steps");
    }
    result.push_back(poses.back());
    return result;
}

std::vector<Move> movesOf(const Sweep& sweep, const osg::BoundingBoxd& child, double scale)
{
    const std::vector<osg::Vec3d> points = sweep.getPoints(), rotations = sweep.getRotations();
    if (!rotations.empty() && rotations.size() != points.size())
        throw Error("a Sweep has " + std::to_string(points.size()) + " Points but " + std::to_string(rotations.size()) +
                    " Rotations. Give one for each point, or none");
    const auto rotationAt = [&](std::size_t i) {
        return rotations.empty() ? osg::Quat() : Transform().of({1, 1, 1}, rotations[i], {}).matrix().getRotate();
    };
    std::vector<Pose> poses;
    poses.reserve(points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        poses.emplace_back(points[i], rotationAt(i));
    if (sweep.getSmooth())
        poses = smoothed(std::move(poses));
    std::vector<Move> moves;
    for (std::size_t i = 0; i == 0 || i + 1 < poses.size(); ++i)
    {
        const Pose& next = poses[std::min(i + 1, poses.size() - 1)];
        Move move{poses[i].first * scale, (next.first - poses[i].first) * scale, poses[i].second, {}};
        const osg::Quat turn = next.second * move.rotation.conj();
        move.axis = osg::Vec3d(turn.x(), turn.y(), turn.z()) * (turn.w() < 0.0 ? -1.0 : 1.0);
        const double sine = move.axis.normalize();
        move.angle = sine < 1e-9 ? 0.0 : 2.0 * std::atan2(sine, std::abs(turn.w()));
        move.box = boxOf(move, child);
        moves.push_back(move);
    }
    return moves;
}

using MoveIterator = std::vector<Move>::iterator;

/** Splits at the median of the longest axis. `address` is that of the first move's texels. */
void addNodes(std::vector<Texel>& table, MoveIterator begin, MoveIterator end, std::ptrdiff_t address)
{
    osg::BoundingBoxd box, centers;
    std::for_each(begin, end, [&](const Move& move) { box.expandBy(move.box), centers.expandBy(move.box.center()); });
    const std::size_t at = table.size();
    table.insert(table.end(), {texelOf(box._min), texelOf(box._max, end - begin == 1 ? double(address) : -1.0)});
    if (end - begin > 1)
    {
        const osg::Vec3d sides = centers._max - centers._min;
        const auto axis = static_cast<int>(std::max_element(sides.ptr(), sides.ptr() + 3) - sides.ptr());
        const auto middle = begin + (end - begin) / 2;
        std::nth_element(begin, middle, end,
                         [&](const Move& a, const Move& b) { return a.box.center()[axis] < b.box.center()[axis]; });
        addNodes(table, begin, middle, address);
        addNodes(table, middle, end, address + 4 * (middle - begin));
    }
    table[at][3] = 0.5f * static_cast<float>(table.size() - 1);
}

}

osg::BoundingBoxd sweptBox(const Sweep& sweep, const osg::BoundingBoxd& child)
{
    if (isEndless(child))
        throw Error("the child of a Sweep must be finite. Intersect it with a Box");
    osg::BoundingBoxd box;
    for (const Move& move : movesOf(sweep, child, 1.0))
        box.expandBy(move.box);
    return box;
}

std::vector<Texel> sweepTable(const Sweep& sweep, const SweptChild& child, double scale)
{
    std::vector<Move> moves = movesOf(sweep, child.box, scale);
    const std::size_t nodeCount = 2 * moves.size() - 1;
    const bool isConvex = child.isConvex && moves.size() == 1 && moves.front().angle == 0.0;
    std::vector<Texel> table{texelOf(static_cast<double>(nodeCount), child.minGradient, 2e-7, isConvex ? 1 : 0)};
    addNodes(table, moves.begin(), moves.end(), static_cast<std::ptrdiff_t>(1 + 2 * nodeCount));

    const double size = longestSide(child.box);
    const double stride = std::clamp(0.5 * child.thickness, size / 64, size / 8);
    for (const Move& move : moves)
    {
        const double speed = std::max(move.run.length() + move.angle * reachOf(child.box, move.axis), 1e-12);
        const double step = child.isConvex && move.angle == 0.0
                                ? 1.0
                                : std::clamp(std::min(stride / speed, maxTurnOfStep / move.angle), 1e-4, 1.0);
        const osg::Quat& q = move.rotation;
        table.insert(table.end(), {texelOf(move.start, step), texelOf(move.run, move.angle),
                                   texelOf(q.x(), q.y(), q.z(), q.w()), texelOf(move.axis, speed)});
    }
    return table;
}

void Sweep::describe(ShapeType& type) const
{
    type.role = Role::Sweep;
    type.modules = {"shared/sweep.glsl"};
    type.addLength("Points", _points, Property::Range::Any).items = {"x y z", 1, maxPoints};
    type.add("Rotations", _rotations).items = {"x y z", 0, maxPoints};
    type.addChoice("Smooth", _isSmooth, {"FALSE", "TRUE"});
    type.introduce(2, "Smooth");
    type.variant = sweptProfileVariant();
}

}
