#include <osgSDF/src/profile/Region.h>

#include <clipper.hpp>

namespace osgSDF {
namespace {

namespace Clipper = ClipperLib;

/** Clipper works in integers. The step is a power of two, and 0 is on the grid, so that round numbers stay exact. */
class IntegerGrid
{
public:
    explicit IntegerGrid(const osg::BoundingBoxd& box)
    {
        const double size = box.valid() ? longestSide(box) : 0.0;
        if (!(size < 1e18))
            throw Error("A profile is larger than 1e18.");
        _step = std::exp2(std::ceil(std::log2(std::max(size, 1e-30))) - 40);
        if (box.valid())
            _origin = osg::Vec2d(std::round(box.center().x() / _step), std::round(box.center().y() / _step)) * _step;
    }

    double steps(double length) const { return length / _step; }

    Clipper::Path pathOf(const Ring& ring) const
    {
        Clipper::Path path;
        for (const osg::Vec2d& p : ring)
            path.emplace_back(std::llround(steps(p.x() - _origin.x())), std::llround(steps(p.y() - _origin.y())));
        return path;
    }

    Region regionOf(const Clipper::Paths& paths) const
    {
        Region region;
        for (const Clipper::Path& path : paths)
        {
            Ring ring;
            for (const Clipper::IntPoint& p : path)
                ring.push_back(osg::Vec2d(static_cast<double>(p.X), static_cast<double>(p.Y)) * _step + _origin);
            region.push_back(std::move(ring));
        }
        return region;
    }

private:
    double _step;
    osg::Vec2d _origin;
};

std::size_t edgeCountOf(const std::vector<Ring>& rings)
{
    std::size_t count = 0;
    for (const Ring& ring : rings)
        count += ring.size();
    if (count > mostEdges)
        throw Error("A profile passes the limit of " + std::to_string(mostEdges) + " edges, with its curves divided.");
    return count;
}

/** Clipper's time grows with the crossings, and with the edges that one line along X meets. This counts both first. */
void checkIntricacy(const std::vector<Ring>& rings)
{
    constexpr std::size_t mostPairs = 400000000;
    struct Edge
    {
        osg::Vec2d low, high;
    };
    std::vector<Edge> edges;
    edges.reserve(edgeCountOf(rings));
    for (const Ring& ring : rings)
        for (std::size_t i = 0; i < ring.size(); ++i)
        {
            const osg::Vec2d &a = ring[i], &b = ring[(i + 1) % ring.size()];
            edges.push_back(a.y() < b.y() ? Edge{a, b} : Edge{b, a});
        }
    std::sort(edges.begin(), edges.end(), [](const Edge& a, const Edge& b) { return a.low.y() < b.low.y(); });
    const auto straddles = [](const Edge& edge, const Edge& line) {
        const osg::Vec2d run = line.high - line.low;
        return cross(run, edge.low - line.low) * cross(run, edge.high - line.low) < 0.0;
    };
    std::size_t crossings = 0, pairs = 0;
    for (auto a = edges.begin(); a != edges.end(); ++a)
    {
        for (auto b = a + 1; b != edges.end() && b->low.y() < a->high.y(); ++b, ++pairs)
            crossings += straddles(*a, *b) && straddles(*b, *a) ? 1 : 0;
        if (crossings > mostCorners + edges.size())
            throw Error("The edges cross one another more than " + std::to_string(mostCorners) + " times.");
        if (pairs > mostPairs)
            throw Error("A profile has too many edges side by side. Divide it among several shapes.");
    }
}

Region clipped(const Region& subject, const Region& tool, Clipper::ClipType operation, Clipper::PolyFillType rule)
{
    Region all = subject;
    append(all, tool);
    checkIntricacy(all);
    const IntegerGrid grid(boxOf(all));
    Clipper::Clipper clipper;
    for (std::size_t i = 0; i < all.size(); ++i)
        clipper.AddPath(grid.pathOf(all[i]), i < subject.size() ? Clipper::ptSubject : Clipper::ptClip, true);
    Clipper::Paths result;
    clipper.Execute(operation, result, rule, rule);
    return grid.regionOf(result);
}

Region offsetLines(const std::vector<std::pair<const Ring*, Clipper::EndType>>& lines, double distance,
                   double tolerance)
{
    osg::BoundingBoxd box;
    for (const auto& line : lines)
        box.expandBy(boxOf({*line.first}));
    const double radius = std::abs(distance);
    const IntegerGrid grid(grown(box, radius));
    // The last step of one of Clipper's arcs may be half as long again as the others.
    Clipper::ClipperOffset offset(
        2.0, grid.steps(std::clamp(tolerance > 0.0 ? tolerance / 2.25 : radius, 1e-7 * radius, 0.01 * radius)));
    for (const auto& [points, end] : lines)
        offset.AddPath(grid.pathOf(*points), Clipper::jtRound, end);
    Clipper::Paths result;
    offset.Execute(result, grid.steps(distance));
    Region region = grid.regionOf(result);
    edgeCountOf(region);
    return region;
}

}

osg::BoundingBoxd boxOf(const Region& region)
{
    osg::BoundingBoxd box;
    for (const Ring& ring : region)
        for (const osg::Vec2d& corner : ring)
            box.expandBy(corner.x(), corner.y(), 0.0);
    return box;
}

double reachOf(const Region& region)
{
    double reach = 0.0;
    for (const Ring& ring : region)
        for (const osg::Vec2d& corner : ring)
            reach = std::max(reach, corner.length());
    return reach;
}

Ring rectangleRing(const osg::Vec2d& low, const osg::Vec2d& high)
{
    return {low, {high.x(), low.y()}, high, {low.x(), high.y()}};
}

Region transformed(Region region, const osg::Matrixd& m)
{
    for (Ring& ring : region)
    {
        for (osg::Vec2d& p : ring)
            p.set(p.x() * m(0, 0) + p.y() * m(1, 0) + m(3, 0), p.x() * m(0, 1) + p.y() * m(1, 1) + m(3, 1));
        if (m(0, 0) * m(1, 1) < m(0, 1) * m(1, 0))
            std::reverse(ring.begin(), ring.end());
    }
    return region;
}

void append(std::vector<Ring>& rings, const std::vector<Ring>& more)
{
    rings.insert(rings.end(), more.begin(), more.end());
}

Region filled(const std::vector<Ring>& rings, FillRule rule)
{
    return clipped(rings, {}, Clipper::ctUnion, rule == FillRule::EvenOdd ? Clipper::pftEvenOdd : Clipper::pftNonZero);
}

Region combined(const Region& a, const Region& b, Role role)
{
    return clipped(a, b,
                   role == Role::Union       ? Clipper::ctUnion
                   : role == Role::Intersect ? Clipper::ctIntersection
                                             : Clipper::ctDifference,
                   Clipper::pftNonZero);
}

Region offsetBy(const Region& region, double distance, double tolerance)
{
    if (distance == 0.0 || region.empty())
        return region;
    if (const osg::BoundingBoxd box = boxOf(region);
        - 2.0 * distance >= std::min(box.xMax() - box.xMin(), box.yMax() - box.yMin()))
        return {};
    std::vector<std::pair<const Ring*, Clipper::EndType>> lines;
    for (const Ring& ring : region)
        lines.emplace_back(&ring, Clipper::etClosedPolygon);
    return offsetLines(lines, distance, tolerance);
}

Region roundlyStroked(const std::vector<Polyline>& lines, double width, bool hasRoundEnds, double tolerance)
{
    std::vector<std::pair<const Ring*, Clipper::EndType>> paths;
    std::vector<Ring> all;
    for (const Polyline& line : lines)
    {
        paths.emplace_back(&line.points, hasRoundEnds ? Clipper::etOpenRound : Clipper::etOpenButt);
        all.push_back(line.points);
    }
    checkIntricacy(all);
    return all.empty() ? all : offsetLines(paths, width / 2, tolerance);
}

// The monotone chain (Andrew 1979).
Region convexHullOf(const Region& region)
{
    Ring points, hull;
    for (const Ring& ring : region)
        points.insert(points.end(), ring.begin(), ring.end());
    std::sort(points.begin(), points.end());
    for (int half = 0; half < 2 && !points.empty(); ++half)
    {
        const std::size_t start = hull.size();
        for (const osg::Vec2d& p : points)
        {
            while (hull.size() > start + 1 && cross(hull.back() - hull[hull.size() - 2], p - hull.back()) <= 0.0)
                hull.pop_back();
            hull.push_back(p);
        }
        hull.pop_back();
        std::reverse(points.begin(), points.end());
    }
    return hull.size() < 3 ? Region() : Region{hull};
}

void checkRing(const Property& property, const std::vector<double>& corners)
{
    const Ring ring = MemberTraits<Ring>::itemsOf(corners);
    bool isLine = true;
    for (std::size_t i = 2; i < ring.size(); ++i)
        isLine &= cross(ring[i - 1] - ring[0], ring[i] - ring[0]) == 0.0;
    property.require(!isLine, "must enclose an area");
}

Region polygonRegion(const Ring& outline, std::vector<Ring> holes)
{
    holes.push_back(outline);
    if (std::accumulate(holes.begin(), holes.end(), std::size_t(0),
                        [](std::size_t sum, const Ring& ring) { return sum + ring.size(); }) > mostCorners)
        throw Error("An outline and its holes have at most " + std::to_string(mostCorners) + " corners.");
    Region region = filled(holes, FillRule::EvenOdd);
    if (region.empty())
        throw Error("Each edge is given twice, so they enclose no area.");
    return region;
}

}
