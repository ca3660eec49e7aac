// Simplifies a mesh by edge collapses with quadric error metrics (Garland and Heckbert, 1997). There is no priority
// queue: vertices are visited in rounds, in parallel, and each collapse is checked against the field.

#include <osgSDF/src/mesh/extract/CollapseCheck.h>
#include <osgSDF/src/mesh/extract/CornerTable.h>

namespace osgSDF {
namespace {

/** In tolerances: how far a vertex may be from its quadric's planes. */
constexpr double maxQuadricError = 0.55;
constexpr std::size_t maxValence = 24;

/** Works on a range of vertices. It changes only triangles that lie wholly in it, so ranges can run in parallel. */
class EdgeCollapser
{
public:
    EdgeCollapser(const MeshingContext& context, ContourMesh& mesh, CornerTable& table, std::vector<char>& isActive,
                  std::uint32_t begin, std::uint32_t end)
        : _maxSquaredError(osg::square(maxQuadricError * context.tolerance)), _vertices(mesh.vertices),
          _quadrics(mesh.quadrics), _vertexOf(mesh.corners), _table(table), _isActive(isActive), _begin(begin),
          _end(end), _check(context), _visitor(end - begin, 0)
    {
    }

    void run()
    {
        Corners pending;
        for (std::uint32_t vertex = _begin; vertex < _end; ++vertex)
            if (_isActive[vertex])
                pending.push_back(vertex);
        // A vertex absorbs at most one other in each round, which keeps the triangles even.
        for (std::vector<bool> hasAbsorbed; !pending.empty(); pending = std::exchange(_nextRound, {}))
        {
            hasAbsorbed.assign(_end - _begin, false);
            for (const std::uint32_t vertex : pending)
                if (_table.cornerOf[vertex] != none)
                    visit(vertex, hasAbsorbed);
        }
    }

private:
    /** A corner at a vertex, and the vertex at the other end of the edge that leaves it. */
    struct Spoke
    {
        std::uint32_t corner;
        std::uint32_t end;
    };
    using Ring = std::vector<Spoke>;

    /** The spokes of a vertex, in order. Returns whether they are all in the range. */
    bool gatherRing(std::uint32_t vertex, Ring& ring) const
    {
        ring.clear();
        bool isInRange = true;
        _table.forEachCorner(vertex, [&](std::uint32_t corner) {
            Spoke& spoke = ring.emplace_back();
            spoke.corner = corner;
            spoke.end = _vertexOf[nextCorner(corner)];
            isInRange &= spoke.end - _begin < _end - _begin;
        });
        return isInRange;
    }

    /** Tries to collapse the vertex along each of its edges, shortest first. */
    void visit(std::uint32_t vertex, std::vector<bool>& hasAbsorbed)
    {
        if (hasAbsorbed[vertex - _begin])
            return _nextRound.push_back(vertex);
        if (!gatherRing(vertex, _ring))
            return;
        ++_visits;
        bool mustWait = false;
        _lengths.clear();
        for (const Spoke& spoke : _ring)
        {
            _visitor[spoke.end - _begin] = _visits;
            const double length = (_vertices[spoke.end] - _vertices[vertex]).length2();
            mustWait |= hasAbsorbed[spoke.end - _begin];
            _lengths.push_back(hasAbsorbed[spoke.end - _begin] ? infinity : length);
        }
        // Mostly the first will do, so they are not sorted.
        for (std::size_t i = 0; _lengths[i = shortestSpoke()] < infinity; _lengths[i] = infinity)
        {
            const std::uint32_t other = _ring[i].end;
            if (!tryCollapse(_ring[i].corner))
                continue;
            hasAbsorbed[other - _begin] = true;
            return;
        }
        if (mustWait)
            _nextRound.push_back(vertex);
        _isActive[vertex] = mustWait ? 1 : 0;
    }

    std::size_t shortestSpoke() const { return std::min_element(_lengths.begin(), _lengths.end()) - _lengths.begin(); }

    bool tryCollapse(std::uint32_t corner)
    {
        const std::uint32_t removed = _vertexOf[corner];
        const std::uint32_t kept = _vertexOf[nextCorner(corner)];
        const Quadric quadric = _quadrics[removed] + _quadrics[kept];
        const bool keepsPosition = quadric.error(_vertices[kept]) < 1e-3 * _maxSquaredError;
        const osg::Vec3d position =
            keepsPosition ? _vertices[kept] : quadric.minimizer((_vertices[removed] + _vertices[kept]) / 2);
        // An edge far below the tolerance holds no feature, whatever its quadric says.
        const bool isTiny = (_vertices[removed] - _vertices[kept]).length2() < 0.1 * _maxSquaredError &&
                            (position - _vertices[kept]).length2() < _maxSquaredError;
        if (!isTiny && !(quadric.error(position) <= _maxSquaredError))
            return false;

        if (!gatherRing(kept, _otherRing))
            return false;
        const std::size_t valence = _ring.size() + _otherRing.size() - 4;
        if (valence < 3 || valence > std::max({maxValence, _ring.size(), _otherRing.size()}) ||
            sharedNeighbors() != 2 || !staysOnSurface(removed, kept, position, keepsPosition))
            return false;

        const std::uint32_t across = _table.opposite[previousCorner(corner)];
        const std::uint32_t left = _table.opposite[corner];
        const std::uint32_t right = _table.opposite[previousCorner(across)];
        _table.join(left, _table.opposite[nextCorner(corner)]);
        _table.join(right, _table.opposite[nextCorner(across)]);
        for (const Spoke& spoke : _ring)
            _vertexOf[spoke.corner] = kept;
        for (const std::uint32_t live : {nextCorner(left), previousCorner(left), previousCorner(right)})
            _table.cornerOf[_vertexOf[live]] = live;
        _vertexOf[corner - corner % 3] = _vertexOf[across - across % 3] = _table.cornerOf[removed] = none;
        _vertices[kept] = position;
        _quadrics[kept] = quadric;

        for (const Ring* ring : {&_ring, &_otherRing})
            for (const Spoke& spoke : *ring)
                activate(spoke.end);
        return true;
    }

    void activate(std::uint32_t vertex)
    {
        if (!std::exchange(_isActive[vertex], 1))
            _nextRound.push_back(vertex);
    }

    /** The link condition: a collapse keeps the mesh manifold if the ends have just two neighbours in common. */
    int sharedNeighbors() const
    {
        int count = 0;
        for (const Spoke& spoke : _otherRing)
            count += _visitor[spoke.end - _begin] == _visits ? 1 : 0;
        return count;
    }

    bool staysOnSurface(std::uint32_t removed, std::uint32_t kept, const osg::Vec3d& position, bool keepsPosition)
    {
        _check.begin(position);
        const auto addTriangles = [&](const Ring& ring, std::uint32_t center, std::uint32_t other) {
            std::uint32_t last = ring.back().end;
            for (const Spoke& spoke : ring)
                if (const std::uint32_t first = std::exchange(last, spoke.end); first != other && last != other)
                    _check.add(_vertices[center], _vertices[first], _vertices[last]);
        };
        addTriangles(_ring, removed, kept);
        if (!keepsPosition)
            addTriangles(_otherRing, kept, removed);
        return _check.staysOnSurface(keepsPosition);
    }

    double _maxSquaredError;
    std::vector<osg::Vec3d>& _vertices;
    std::vector<Quadric>& _quadrics;
    Corners& _vertexOf;
    CornerTable& _table;
    /** Whether a vertex is still to be tried. */
    std::vector<char>& _isActive;
    std::uint32_t _begin;
    std::uint32_t _end;

    Corners _nextRound;
    CollapseCheck _check;
    /** For each vertex of the range, the number of the last visit to one of its neighbours. */
    std::vector<std::uint32_t> _visitor;
    std::uint32_t _visits = 0;
    Ring _ring;
    Ring _otherRing;
    /** Squared, for each spoke of `_ring` that is still to be tried. */
    std::vector<double> _lengths;
};

/** Whether a component is one of the slivers that a sharp edge breaks into where it is thinner than a cube. */
bool isSliver(const MeshingContext& context, const osg::BoundingBoxd& box, double volume, double area)
{
    // That is the radius of a ball, and 1.5 times the thickness of a plate.
    const double radius = 3.0 * std::abs(volume) / area;
    if (radius > 1.2 * context.tolerance ||
        (box.radius() > 8.0 * context.tolerance && radius > 0.7 * context.tolerance))
        return false;
    const LaneSamples center = context.sample(allLanes(osg::Vec3f(box.center())));
    return (volume < 0.0 ? 1.0f : -1.0f) * center.value[0] <
           0.8 * context.tolerance * laneOf(center.gradient, 0).length();
}

/** Drops removed elements, and slivers. */
void compact(const MeshingContext& context, ContourMesh& mesh, const CornerTable& table)
{
    Corners newIndex(mesh.vertices.size(), none);
    ContourMesh kept;
    Corners component;
    Corners ring;
    std::vector<bool> isSeen(mesh.vertices.size());
    for (std::uint32_t seed = 0; seed < mesh.vertices.size(); ++seed)
    {
        if (table.cornerOf[seed] == none || isSeen[seed])
            continue;
        isSeen[seed] = true;
        component = {seed};
        osg::BoundingBoxd box;
        double volume = 0.0, area = 0.0;
        for (std::size_t i = 0; i < component.size(); ++i)
        {
            box.expandBy(mesh.vertices[component[i]]);
            table.gatherRing(component[i], ring);
            for (const std::uint32_t corner : ring)
            {
                const std::uint32_t other = mesh.corners[nextCorner(corner)];
                if (!isSeen[other])
                    isSeen[component.emplace_back(other)] = true;
                // Each triangle comes three times.
                const osg::Vec3d& own = mesh.vertices[component[i]];
                const osg::Vec3d normal =
                    (mesh.vertices[other] - own) ^ (mesh.vertices[mesh.corners[previousCorner(corner)]] - own);
                area += normal.length() / 6;
                volume += normal * (own - mesh.vertices[seed]) / 18;
            }
        }
        if (isSliver(context, box, volume, area))
            continue;
        for (std::size_t i = 0; i < component.size(); ++i)
        {
            newIndex[component[i]] = static_cast<std::uint32_t>(kept.vertices.size());
            kept.vertices.push_back(mesh.vertices[component[i]]);
            kept.quadrics.push_back(mesh.quadrics[component[i]]);
        }
    }
    for (std::size_t first = 0; first < mesh.corners.size(); first += 3)
        for (std::size_t i = first;
             i < first + 3 && mesh.corners[first] != none && newIndex[mesh.corners[first]] != none; ++i)
            kept.corners.push_back(newIndex[mesh.corners[i]]);
    kept.specks = std::move(mesh.specks);
    mesh = std::move(kept);
}

}

void simplify(const MeshingContext& context, ContourMesh& mesh, double firstProgress)
{
    CornerTable table(mesh);
    const std::size_t count = mesh.vertices.size();
    std::vector<char> isActive(count, 1);
    // Each pass, a count of ranges and the progress at its end, works across the borders of the pass before. The ranges
    // do not depend on the number of cores, so neither does the result.
    const std::size_t firstRanges = std::max(count / 20000 + 1, std::min<std::size_t>(count / 2000, 4));
    const std::pair<std::size_t, double> passes[] = {{firstRanges, 0.85}, {count / 170000 + 1, 0.95}, {1, 1.0}};
    double done = firstProgress;
    for (const auto& pass : passes)
    {
        const auto border = [&](std::size_t range) { return static_cast<std::uint32_t>(count * range / pass.first); };
        const double from = std::exchange(done, std::max(done, pass.second));
        context.forEach(pass.first, from, done, [&](std::size_t range) {
            EdgeCollapser(context, mesh, table, isActive, border(range), border(range + 1)).run();
        });
    }
    compact(context, mesh, table);
}

}
