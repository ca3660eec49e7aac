#include <osgSDF/src/distance/Clearance.h>

#include <queue>

namespace osgSDF {
namespace {

/** Where two faces are parallel, any point will do, and splitting would never end. */
constexpr int maxSplits = 1500;
constexpr std::size_t maxBasins = 4;

/** A triangle or a part of one, with the distance at each corner. */
struct Piece
{
    std::array<osg::Vec3d, 3> corners;
    osg::Vec3d values;

    double side2(int opposite) const { return (corners[(opposite + 1) % 3] - corners[(opposite + 2) % 3]).length2(); }
};

/**
 * The square of a distance, less the square of the point, is concave: it is the least of some linear functions. So at
 * barycentric weights w it is at least the sum of w[i] d[i]^2, less that of w[i] w[j] times the squares of the sides.
 */
double lowerBound(const Piece& piece)
{
    const osg::Vec3d sides(piece.side2(0), piece.side2(1), piece.side2(2));
    const osg::Vec3d& d = piece.values;
    const double least = std::min({d.x(), d.y(), d.z()});
    double lipschitz = least - std::sqrt(std::max({sides.x(), sides.y(), sides.z()}) / 3.0);
    for (int i = 0; i < 3; ++i)
        lipschitz = std::max(lipschitz, d[i] - std::sqrt(std::max(sides[(i + 1) % 3], sides[(i + 2) % 3])));
    if (!(least > 0.0))
        return lipschitz;

    const osg::Vec3d squares = osg::componentMultiply(d, d);
    double square = infinity;
    for (int i = 0; i < 3; ++i)
    {
        const double from = squares[(i + 1) % 3], rise = squares[(i + 2) % 3] - from;
        const double w = std::clamp(0.5 * (1.0 - rise / (sides[i] + 1e-300)), 0.0, 1.0);
        square = std::min(square, from + w * rise - w * (1.0 - w) * sides[i]);
    }
    // In the weights u and v of the last two corners, it is squares[0] - 2 (p u + q v) + a u^2 + 2 b u v + c v^2.
    const double a = sides[2], c = sides[1], b = 0.5 * (a + c - sides[0]), determinant = a * c - b * b;
    const double p = 0.5 * (a + squares[0] - squares[1]), q = 0.5 * (c + squares[0] - squares[2]);
    const double u = (c * p - b * q) / determinant, v = (a * q - b * p) / determinant;
    if (determinant > 0.0 && u > 0.0 && v > 0.0 && u + v < 1.0)
        square = squares[0] - p * u - q * v;
    return square > 0.0 ? std::max(std::sqrt(square), lipschitz) : lipschitz;
}

/** Best first, with the distances of eight points at a time. */
class BasinSearch
{
public:
    BasinSearch(const Body::Triangles& triangles, const Body& other, double size, double limit)
        : _bvh(*triangles.bvh), _matrix(triangles.matrix), _other(other), _size(size),
          _slack(std::max(1e-3 * size, 0.5 * triangles.error)), _margin(2.0 * triangles.error + _slack),
          _best(limit + _margin)
    {
        const auto [x, y, z] = axesOf(_matrix);
        _axes = {x.length(), y.length(), z.length()};
        _skew = std::abs(x * y) + std::abs(y * z) + std::abs(z * x);
    }

    /** Points that are far apart, and about as near as any. The nearest is first. */
    std::vector<osg::Vec3d> run()
    {
        if (_bvh.nodeCount > 0)
            _queue.push({-infinity, 0, false});
        while (!_queue.empty() && isOpen(_queue.top().bound))
        {
            _requests.clear();
            while (!_queue.empty() && isOpen(_queue.top().bound) && _requests.size() < laneCount - 1)
            {
                const Item item = _queue.top();
                _queue.pop();
                item.isPiece ? split(item.index) : open(item.index);
            }
            answer();
        }
        std::sort(_samples.begin(), _samples.end(), [](auto& a, auto& b) { return a.first < b.first; });
        std::vector<osg::Vec3d> basins;
        for (const auto& sample : _samples)
        {
            const auto isNear = [&](const osg::Vec3d& known) {
                return (known - sample.second).length() < 0.15 * _size;
            };
            if (sample.first > _best + _margin || basins.size() == maxBasins)
                break;
            if (std::none_of(basins.begin(), basins.end(), isNear))
                basins.push_back(sample.second);
        }
        return basins;
    }

private:
    struct Item
    {
        double bound;
        /** Of a node, or in `_pieces`. */
        std::uint32_t index;
        bool isPiece;

        bool operator<(const Item& other) const { return bound > other.bound; }
    };
    /** A point whose distance is needed. */
    struct Request
    {
        enum Kind
        {
            center, ///< Of a node.
            corner, ///< Of a new piece. The third completes it.
            middle  ///< Of the longest side of a piece.
        };

        Kind kind;
        std::uint32_t index;
        /** The corner, or the one that is opposite the side. */
        int which;
        osg::Vec3d point;
        double radius;
    };

    bool isOpen(double bound) const { return bound < _best - _slack; }

    void open(std::uint32_t index)
    {
        const TriangleBvh::Node node = _bvh.node(index);
        for (std::uint32_t i = node.first; i < node.end; ++i)
        {
            Piece& piece = _pieces.emplace_back(Piece{_bvh.corners(i), {}});
            for (osg::Vec3d& corner : piece.corners)
                corner = corner * _matrix;
            const double reach = std::sqrt(std::max({piece.side2(0), piece.side2(1), piece.side2(2)}));
            for (int corner = 0; corner < 3; ++corner)
                _requests.push_back({Request::corner, static_cast<std::uint32_t>(_pieces.size() - 1), corner,
                                     piece.corners[corner], reach});
        }
        if (node.first < node.end)
            return;
        for (const std::uint32_t child : {index + 1, _bvh.node(index + 1).skip})
        {
            const osg::BoundingBoxd box = _bvh.node(child).box;
            const osg::Vec3d half = box._max - box.center();
            const double square = osg::componentMultiply(half, _axes).length2() + _skew * half.length2();
            _requests.push_back({Request::center, child, 0, box.center() * _matrix, std::sqrt(square)});
        }
    }

    void split(std::uint32_t index)
    {
        const Piece& piece = _pieces[index];
        const osg::Vec3d sides(piece.side2(0), piece.side2(1), piece.side2(2));
        const auto longest = static_cast<int>(std::max_element(sides.ptr(), sides.ptr() + 3) - sides.ptr());
        // A large triangle is always split down to the size of the smaller body.
        if (sides[longest] > 0.01 * _size * _size ? ++_largeSplits < 100 * maxSplits : ++_splits < maxSplits)
            _requests.push_back({Request::middle, index, longest,
                                 (piece.corners[(longest + 1) % 3] + piece.corners[(longest + 2) % 3]) * 0.5,
                                 std::sqrt(sides[longest])});
    }

    void answer()
    {
        for (std::size_t first = 0; first < _requests.size(); first += laneCount)
        {
            LanePlaces points;
            LaneLengths limits{};
            for (std::size_t lane = 0; lane < laneCount; ++lane)
            {
                const Request& request = _requests[std::min(first + lane, _requests.size() - 1)];
                points[lane] = request.point;
                limits[lane] = _best + _margin + request.radius;
            }
            const LaneLengths values = _other.distances(points, limits);
            for (std::size_t lane = 0; lane < laneCount && first + lane < _requests.size(); ++lane)
                take(_requests[first + lane], values[lane]);
        }
    }

    void take(const Request& request, double value)
    {
        if (request.kind == Request::center)
            return enqueue({value - request.radius, request.index, false});
        if (value < _best + _margin && value < _limit)
            _samples.emplace_back(value, request.point);
        _best = std::min(_best, value);
        if (request.kind == Request::corner)
        {
            _pieces[request.index].values[request.which] = value;
            if (request.which == 2)
                enqueue({lowerBound(_pieces[request.index]), request.index, true});
            return;
        }
        _pieces.push_back(_pieces[request.index]);
        for (const auto& [index, step] :
             {std::pair(request.index, 1), {static_cast<std::uint32_t>(_pieces.size() - 1), 2}})
        {
            Piece& half = _pieces[index];
            half.corners[(request.which + step) % 3] = request.point;
            half.values[(request.which + step) % 3] = value;
            enqueue({lowerBound(half), index, true});
        }
    }

    void enqueue(const Item& item)
    {
        if (isOpen(item.bound))
            _queue.push(item);
    }

    const TriangleBvh& _bvh;
    osg::Matrixd _matrix;
    const Body& _other;
    double _size;
    /** A region is left if it cannot be better by more than the first. The second allows for all errors. */
    double _slack, _margin;
    double _best;
    const double _limit = _best;
    osg::Vec3d _axes;
    double _skew = 0.0;
    int _splits = 0, _largeSplits = 0;
    std::priority_queue<Item> _queue;
    std::vector<Piece> _pieces;
    std::vector<Request> _requests;
    std::vector<std::pair<double, osg::Vec3d>> _samples;
};

/** The length of each step is that of Barzilai and Borwein ("Two-point step size gradient methods", 1988). */
std::optional<PointPair> descend(const Body& first, const Body& second, const osg::Vec3d& start, double size)
{
    const auto pairNear = [&](const osg::Vec3d& point) -> std::optional<PointPair> {
        const std::optional<SurfacePoint> own = first.closestPoint(point);
        const std::optional<SurfacePoint> other = own ? second.closestPoint(own->point) : std::nullopt;
        if (!other)
            return {};
        return PointPair{other->distance, own->point, other->point, -other->normal};
    };
    std::optional<PointPair> best = pairNear(start);
    const double resolution = 3e-7 * size;
    double step = best ? std::max(std::abs(best->distance), 0.1 * size) : 0.0;
    for (int iteration = 0, stalls = 0; best && iteration < 30 && stalls < 2 && step > 1e3 * resolution; ++iteration)
    {
        const std::optional<PointPair> next = pairNear(best->first + best->normal * step);
        if (!next || next->distance > best->distance + resolution)
        {
            step /= 4.0;
            continue;
        }
        const osg::Vec3d moved = next->first - best->first;
        const double curvature = moved * (best->normal - next->normal);
        stalls = moved.length() < 30.0 * resolution ? 2 : next->distance > best->distance - resolution ? stalls + 1 : 0;
        best = next;
        // A step of the distance itself is an alternating projection, which never fails.
        step = std::max(
            std::min(curvature > 0.0 ? moved.length2() / curvature : infinity, std::min(4.0 * step, 2.0 * size)),
            best->distance);
    }
    return best;
}

}

std::optional<PointPair> findLeastDistance(const Body& first, const Body& second, double limit)
{
    const double size = std::min(first.bound().radius(), second.bound().radius());
    std::optional<PointPair> best;
    for (const osg::Vec3d& basin : BasinSearch(first.triangles(), second, size, limit).run())
        if (const std::optional<PointPair> found = descend(first, second, basin, size);
            found && (!best || found->distance < best->distance))
            best = found;
    return best;
}

}
