#include "Region.h"

#include "Statement.h"

#include <clipper.hpp>

#include <algorithm>
#include <cmath>

namespace scad {
namespace {

namespace clipper = ClipperLib;

double reachOf(const std::vector<Ring>& rings)
{
    double reach = 0.0;
    for (const Ring& ring : rings)
        for (const osg::Vec2d& corner : ring)
            for (const double coordinate : {corner.x(), corner.y()})
            {
                if (!(std::abs(coordinate) <= 1000.0 * largestNumber))
                    throw Error("It reaches over 1e12 from the origin.");
                reach = std::max(reach, std::abs(coordinate));
            }
    return reach;
}

/** Clipper's integers. The scale is a power of two, so that whole numbers stay as they are. */
class Grid
{
public:
    explicit Grid(double reach) : _scale(std::ldexp(1.0, 28 - std::ilogb(std::max(reach, 1e-9)))) {}

    double scale() const { return _scale; }

    clipper::Paths paths(const std::vector<Ring>& rings) const
    {
        clipper::Paths paths(rings.size());
        for (std::size_t i = 0; i < rings.size(); ++i)
            for (const osg::Vec2d& corner : rings[i])
                paths[i].emplace_back(std::llround(corner.x() * _scale), std::llround(corner.y() * _scale));
        return paths;
    }

    /** Drops the slivers and the doubled corners that rounding leaves. */
    Region region(clipper::Paths paths) const
    {
        clipper::CleanPolygons(paths, 2.5);
        Region region;
        for (const clipper::Path& path : paths)
        {
            if (path.size() < 3)
                continue;
            Ring& ring = region.emplace_back();
            for (const clipper::IntPoint& corner : path)
                ring.emplace_back(static_cast<double>(corner.X) / _scale, static_cast<double>(corner.Y) / _scale);
        }
        return region;
    }

private:
    double _scale;
};

Region clip(clipper::ClipType type, const std::vector<Ring>& a, const std::vector<Ring>& b, clipper::PolyFillType fill)
{
    const Grid grid(std::max(reachOf(a), reachOf(b)));
    clipper::Clipper engine;
    if (!engine.AddPaths(grid.paths(a), clipper::ptSubject, true))
        return {};
    engine.AddPaths(grid.paths(b), clipper::ptClip, true);
    clipper::Paths result;
    if (!engine.Execute(type, result, fill, fill))
        throw Error("Its polygons cannot be combined.");
    return grid.region(std::move(result));
}

/** One sweep over many rings that overlap would meet far more crossings. */
Region uniteByHalves(const Region* regions, std::size_t count)
{
    if (count <= 1)
        return count == 1 ? *regions : Region();
    Region both = uniteByHalves(regions, count / 2);
    append(both, uniteByHalves(regions + count / 2, count - count / 2));
    return fillNonZero(both);
}

double turnAt(const osg::Vec2d& a, const osg::Vec2d& b, const osg::Vec2d& c)
{
    return (b.x() - a.x()) * (c.y() - a.y()) - (b.y() - a.y()) * (c.x() - a.x());
}

Region moved(const Region& region, const osg::Vec2d& by)
{
    return transformed(region, osg::Matrixd::translate(by.x(), by.y(), 0.0));
}

/** The region itself if it is convex, and otherwise its edges. */
std::vector<Ring> convexPiecesOf(const Region& region)
{
    std::vector<Ring> edges;
    bool isConvex = region.size() == 1;
    for (const Ring& ring : region)
        for (std::size_t i = 0; i < ring.size(); ++i)
        {
            edges.push_back({ring[i], ring[(i + 1) % ring.size()]});
            isConvex = isConvex && turnAt(ring[i], edges.back()[1], ring[(i + 2) % ring.size()]) >= 0.0;
        }
    return isConvex ? region : edges;
}

}

void checkCrossings(const std::vector<Ring>& rings)
{
    std::vector<std::pair<osg::Vec2d, osg::Vec2d>> edges; // From left to right.
    for (const Ring& ring : rings)
        for (std::size_t i = 0; i < ring.size(); ++i)
            edges.emplace_back(std::minmax(ring[i], ring[(i + 1) % ring.size()]));
    std::sort(edges.begin(), edges.end());
    std::size_t crossingCount = 0, pairCount = 0;
    for (auto edge = edges.begin(); edge != edges.end(); ++edge)
    {
        const auto& [a, b] = *edge;
        for (auto other = edge + 1; other != edges.end() && other->first.x() < b.x(); ++other, ++pairCount)
        {
            const auto& [c, d] = *other;
            crossingCount += turnAt(a, b, c) * turnAt(a, b, d) < 0.0 && turnAt(c, d, a) * turnAt(c, d, b) < 0.0;
        }
        if (crossingCount > 20000)
            throw Error("Its edges cross over 20,000 times.");
        if (pairCount > 500000000)
            throw Error("It has too many long edges side by side.");
    }
}

Region fillEvenOdd(const std::vector<Ring>& rings)
{
    checkCrossings(rings);
    return clip(clipper::ctUnion, rings, {}, clipper::pftEvenOdd);
}

Region fillNonZero(const std::vector<Ring>& rings)
{
    return clip(clipper::ctUnion, rings, {}, clipper::pftNonZero);
}

Region unite(const std::vector<Region>& regions)
{
    return uniteByHalves(regions.data(), regions.size());
}

Region subtract(const Region& region, const Region& cutter)
{
    return clip(clipper::ctDifference, region, cutter, clipper::pftNonZero);
}

Region intersect(const Region& a, const Region& b)
{
    return clip(clipper::ctIntersection, a, b, clipper::pftNonZero);
}

Region offset(const Region& region, double distance, Join join, unsigned sides)
{
    const Grid grid(reachOf(region) + std::abs(distance));
    const double sagitta = std::abs(distance) * (1.0 - std::cos(osg::PI / sides));
    clipper::ClipperOffset engine(1e6, sagitta * grid.scale());
    const clipper::JoinType joins[] = {clipper::jtRound, clipper::jtMiter, clipper::jtSquare};
    engine.AddPaths(grid.paths(region), joins[static_cast<int>(join)], clipper::etClosedPolygon);
    clipper::Paths result;
    engine.Execute(result, distance * grid.scale());
    return grid.region(std::move(result));
}

// Andrew's monotone chain.
Region convexHull(const std::vector<Ring>& rings)
{
    Ring points, hull;
    for (const Ring& ring : rings)
        append(points, ring);
    if (points.size() < 3)
        return {};
    std::sort(points.begin(), points.end());
    for (int half = 0; half < 2; ++half)
    {
        const std::size_t start = hull.size();
        for (const osg::Vec2d& point : points)
        {
            while (hull.size() >= start + 2 && turnAt(hull[hull.size() - 2], hull.back(), point) <= 0.0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::reverse(points.begin(), points.end());
    }
    return hull.size() < 3 ? Region() : Region{hull};
}

// The sum of the boundaries, and a copy of each region at a point of each ring of the other, which fills what is left.
Region minkowskiSum(const Region& a, const Region& b)
{
    const std::vector<Ring> aPieces = convexPiecesOf(a), bPieces = convexPiecesOf(b);
    if (aPieces.size() * bPieces.size() > 100000 || cornerCountOf(aPieces) * cornerCountOf(bPieces) > 10000000)
        throw Error("Its children have too many corners. Lower $fn, or make one of them convex.");
    std::vector<Region> sums;
    for (const Ring& aPiece : aPieces)
        for (const Ring& bPiece : bPieces)
        {
            std::vector<Ring> copies;
            for (const osg::Vec2d& corner : aPiece)
                append(copies, moved({bPiece}, corner));
            sums.push_back(convexHull(copies));
        }
    for (const Ring& ring : a)
        sums.push_back(moved(b, ring[0]));
    for (const Ring& ring : b)
        sums.push_back(moved(a, ring[0]));
    return unite(sums);
}

Region transformed(Region region, const osg::Matrixd& matrix)
{
    const double determinant = matrix(0, 0) * matrix(1, 1) - matrix(0, 1) * matrix(1, 0);
    for (Ring& ring : region)
    {
        for (osg::Vec2d& corner : ring)
        {
            const osg::Vec3d point = osg::Vec3d(corner, 0.0) * matrix;
            corner.set(point.x(), point.y());
        }
        if (determinant < 0.0)
            std::reverse(ring.begin(), ring.end());
    }
    reachOf(region);
    return region;
}

std::vector<Region> split(const Region& region, std::size_t mostCorners)
{
    const std::size_t count = cornerCountOf(region);
    if (count <= mostCorners)
        return {region};
    const osg::BoundingBoxd box = boundsOf(region);
    const int axis = box.xMax() - box.xMin() > box.yMax() - box.yMin() ? 0 : 1;
    const osg::Vec2d margin(box.radius(), box.radius());
    osg::Vec2d middle = osg::Vec2d(box.xMax(), box.yMax()) + margin;
    middle[axis] = box.center()[axis];
    const Region half = {rectangle(osg::Vec2d(box.xMin(), box.yMin()) - margin, middle)};
    std::vector<Region> pieces;
    for (const Region& piece : {intersect(region, half), subtract(region, half)})
    {
        if (cornerCountOf(piece) > 2 * count || boundsOf(piece).radius() >= box.radius())
            throw Error("Its outline has too many corners in one place.");
        append(pieces, split(piece, mostCorners));
    }
    return pieces;
}

Ring circle(double radius, unsigned sides)
{
    Ring ring;
    for (unsigned i = 0; i < sides; ++i)
        ring.push_back(direction(360.0 * i / sides) * radius);
    return ring;
}

Ring rectangle(const osg::Vec2d& least, const osg::Vec2d& most)
{
    return {least, {most.x(), least.y()}, most, {least.x(), most.y()}};
}

osg::Vec2d direction(double degrees)
{
    const double radians = osg::DegreesToRadians(std::fmod(degrees, 360.0));
    const osg::Vec2d result(std::cos(radians), std::sin(radians));
    return std::fmod(degrees, 90.0) == 0.0 ? osg::Vec2d(std::round(result.x()), std::round(result.y())) : result;
}

double areaOf(const Ring& ring)
{
    double twice = 0.0;
    for (std::size_t i = 2; i < ring.size(); ++i)
        twice += turnAt(ring[0], ring[i - 1], ring[i]);
    return twice / 2.0;
}

std::size_t cornerCountOf(const std::vector<Ring>& rings)
{
    std::size_t count = 0;
    for (const Ring& ring : rings)
        count += ring.size();
    return count;
}

osg::BoundingBoxd boundsOf(const std::vector<Ring>& rings)
{
    osg::BoundingBoxd box;
    for (const Ring& ring : rings)
        for (const osg::Vec2d& corner : ring)
            box.expandBy(corner.x(), corner.y(), 0.0);
    return box;
}

}
