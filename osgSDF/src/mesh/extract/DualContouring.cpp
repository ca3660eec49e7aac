// Dual contouring (Ju, Losasso, Schaefer and Warren, "Dual contouring of Hermite data", 2002).
//
// The surface meets a cube's faces in segments, which form loops. Each loop gets its own vertex, as in Schaefer, Ju and
// Warren, "Manifold dual contouring", 2007. Neighbouring cubes agree on the segments of the face between them, so the
// mesh is manifold on any octree.

#include <osgSDF/src/mesh/extract/Mesher.h>

#include <unordered_map>

namespace osgSDF {
namespace {

/** The Hermite data of a minimal edge, one that no smaller cube subdivides, whose ends differ in sign. */
struct EdgeCrossing
{
    /** The cubes around the edge, anticlockwise when seen from outside. A larger one can come twice in a row. */
    std::array<std::uint32_t, 4> cubes;
    /** The crossing's LoopLink in each of those cubes. */
    std::array<std::uint32_t, 4> links;
    /** The ends of the edge that are inside and outside, in lattice units. */
    osg::Vec3f inner;
    osg::Vec3f outer;
    osg::Vec3f point;
    osg::Vec3f normal;
};

/** A crossing as a member of a loop of one cube. */
struct LoopLink
{
    std::uint32_t crossing;
    /** The neighbours across the faces by which the loop arrives and leaves. */
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t previous = none;
    /** The first link of its loop. */
    std::uint32_t loop = none;
    /** Whether the face towards `to` has more than one segment. */
    bool isFaceAmbiguous = false;
};

/** Finds the cubes around one. It starts from their common ancestor, which is mostly the parent. */
class NeighborFinder
{
public:
    explicit NeighborFinder(const ContourOctree& tree) : _cubes(tree.cubes) {}

    /** It is quickest if that is near the last one. */
    void moveTo(const Cube& cube)
    {
        _depth = sharedDepth(cube.corner);
        _corner = cube.corner;
        for (int half = _cubes[_path[_depth]].side / 2; half >= cube.side; half /= 2, ++_depth)
            _path[_depth + 1] = childOf(_path[_depth], _corner, half);
    }

    /** The cube of this side that holds a lattice point, or else the larger leaf that does. */
    std::uint32_t find(const osg::Vec3i& point, int side) const
    {
        std::uint32_t index = _path[sharedDepth(point)];
        for (int half = _cubes[index].side / 2; half >= side && _cubes[index].children != 0; half /= 2)
            index = childOf(index, point, half);
        return index;
    }

private:
    std::uint32_t childOf(std::uint32_t index, const osg::Vec3i& point, int half) const
    {
        return _cubes[index].children +
               ((point.x() & half ? 1 : 0) | (point.y() & half ? 2 : 0) | (point.z() & half ? 4 : 0));
    }

    int sharedDepth(const osg::Vec3i& point) const
    {
        const int difference = (point.x() ^ _corner.x()) | (point.y() ^ _corner.y()) | (point.z() ^ _corner.z());
        int depth = _depth;
        while (depth > 0 && difference >= _cubes[0].side >> depth)
            --depth;
        return depth;
    }

    const std::vector<Cube>& _cubes;
    /** From the root to the current cube. */
    std::array<std::uint32_t, 32> _path = {};
    int _depth = 0;
    osg::Vec3i _corner;
};

/** Four of a cube's edges run along each axis. */
constexpr int firstCornerOf(int edge)
{
    return (edge & 1) << (edge / 4 + 1) % 3 | (edge >> 1 & 1) << (edge / 4 + 2) % 3;
}

/** For each pattern of signs at a cube's corners, its edges whose ends differ, and then 12. */
constexpr std::array<std::array<std::uint8_t, 13>, 256> crossedEdges = [] {
    std::array<std::array<std::uint8_t, 13>, 256> table{};
    for (int inside = 0; inside < 256; ++inside)
    {
        int count = 0;
        for (std::uint8_t edge = 0; edge < 12; ++edge)
            if (((inside >> firstCornerOf(edge) ^ inside >> (firstCornerOf(edge) | 1 << edge / 4)) & 1) != 0)
                table[inside][count++] = edge;
        table[inside][count] = 12;
    }
    return table;
}();

/** Appends the crossings that a cube owns. An edge belongs to the first of the smallest cubes around it. */
void addCrossings(const ContourOctree& tree, std::uint32_t index, NeighborFinder& finder,
                  std::vector<EdgeCrossing>& crossings)
{
    const Cube& cube = tree.cubes[index];
    finder.moveTo(cube);
    const auto offsetOf = [&](int corner) { return osg::Vec3i(corner & 1, corner >> 1 & 1, corner >> 2) * cube.side; };
    for (const std::uint8_t* edge = crossedEdges[cube.inside].data(); *edge < 12; ++edge)
    {
        const int axis = *edge / 4;
        const int u = 1 << (axis + 1) % 3;
        const int v = 1 << (axis + 2) % 3;
        const int first = firstCornerOf(*edge);
        const bool startsInside = (cube.inside >> first & 1) != 0;
        const osg::Vec3i start = cube.corner + offsetOf(first);
        const std::array around{0, u, u | v, v};
        EdgeCrossing crossing{};
        bool isOwner = true;
        for (int i = 0; i < 4 && isOwner; ++i)
        {
            const std::uint32_t other = crossing.cubes[i] =
                around[i] == first ? index : finder.find(start - offsetOf(around[i]), cube.side);
            isOwner = tree.cubes[other].side > cube.side || (tree.cubes[other].children == 0 && other >= index);
        }
        if (!isOwner)
            continue;
        crossing.inner = toVec3d(start);
        crossing.outer = toVec3d(start + offsetOf(1 << axis));
        if (!startsInside)
        {
            std::swap(crossing.inner, crossing.outer);
            std::reverse(crossing.cubes.begin(), crossing.cubes.end());
        }
        crossings.push_back(crossing);
    }
}

/** Sets the point and normal of up to eight crossings, by Newton's method safeguarded by bisection. */
void findRoots(const MeshingContext& context, const ContourOctree& tree, EdgeCrossing* crossings, int count)
{
    const auto crossing = [&](int i) -> EdgeCrossing& { return crossings[std::min(i, count - 1)]; };
    const LanePoints start = lanePoints([&](int i) -> osg::Vec3f { return tree.toUnit(crossing(i).inner); });
    const LanePoints edge = scaled(lanePoints([&](int i) { return crossing(i).outer - crossing(i).inner; }),
                                   static_cast<float>(tree.spacing));
    const Lanes length = eachLane([&](int i) { return std::abs(edge.x[i] + edge.y[i] + edge.z[i]); });
    const auto precision = static_cast<float>(0.02 * context.tolerance);
    Lanes low = allLanes(0.0f), high = allLanes(1.0f), t = allLanes(0.5f), next = t;
    LaneSamples samples{};
    for (int iteration = 0; iteration < 24; ++iteration)
    {
        const auto along = [&](const Lanes& from, const Lanes& by) {
            return eachLane([&](int i) { return from[i] + by[i] * t[i]; });
        };
        samples = context.sample({along(start.x, edge.x), along(start.y, edge.y), along(start.z, edge.z)});
        const bool mustBisect = iteration % 4 == 3;
        int unconverged = 0;
        OSGSDF_KEEP_LOOP
        for (int i = 0; i < laneCount; ++i)
        {
            const float at = t[i], value = samples.value[i], oldLow = low[i], oldHigh = high[i];
            const float newLow = value < 0.0f ? at : oldLow, newHigh = value < 0.0f ? oldHigh : at;
            const float newton = at - value / (laneOf(samples.gradient, i) * laneOf(edge, i));
            const int isSafe = int(newton >= newLow) & int(newton <= newHigh) &
                               (int(!mustBisect) | int(std::abs(newton - at) * length[i] < precision));
            const float step = isSafe != 0 ? newton : 0.5f * (newLow + newHigh);
            const bool hasConverged = std::abs(step - at) * length[i] < precision;
            low[i] = newLow;
            high[i] = newHigh;
            next[i] = step;
            t[i] = hasConverged ? at : step;
            unconverged += hasConverged ? 0 : 1;
        }
        if (unconverged == 0)
            break;
    }
    for (int i = 0; i < count; ++i)
    {
        // The margin keeps the crossings of the edges around one corner from coinciding.
        const double margin = 0.01 * tree.spacing / length[i];
        crossing(i).point = tree.toUnit(crossing(i).inner) +
                            osg::Vec3d(laneOf(edge, i)) * std::clamp<double>(next[i], margin, 1.0 - margin);
        crossing(i).normal = safeNormalize(laneOf(samples.gradient, i));
    }
}

class DualContourer
{
public:
    DualContourer(const MeshingContext& context, const ContourOctree& tree)
        : _context(context), _tree(tree), _firstLink(tree.cubes.size() + 1)
    {
    }

    ContourMesh run()
    {
        _crossings =
            _context.collect<EdgeCrossing>(_tree.cubes.size(), 0.35, 0.5, [&](auto begin, auto end, auto& found) {
                NeighborFinder finder(_tree);
                for (auto cube = static_cast<std::uint32_t>(begin); cube < end; ++cube)
                    if (_tree.cubes[cube].hasSurface())
                        addCrossings(_tree, cube, finder, found);
                for (std::size_t first = 0; first < found.size(); first += laneCount)
                    findRoots(_context, _tree, &found[first],
                              std::min(laneCount, static_cast<int>(found.size() - first)));
            });
        sortLinksByCube();
        forEachInParallel(_tree.cubes.size(), 0.52, 0.55, [&](std::uint32_t cube) { linkLoops(cube); });
        _vertexOfLoop.assign(_links.size(), none);
        // A closed mesh of quads has about as many vertices as faces, and fans add some.
        const std::size_t expected = _crossings.size() + _crossings.size() / 4;
        _mesh.vertices.reserve(expected);
        _mesh.quadrics.reserve(expected);
        _mesh.corners.reserve(6 * expected);
        _firstCorner.resize(_crossings.size(), none);
        // Only the numbering is serial.
        forEachCrossing(0.55, 0.57, [&](std::uint32_t index) { addPolygon(index); });
        forEachInParallel(_loops.size(), 0.57, 0.59,
                          [&](std::uint32_t i) { placeVertex(_loops[i].first, _tree.cubes[_loops[i].second]); });
        forEachInParallel(_crossings.size(), 0.59, 0.6, [&](std::uint32_t i) { chooseDiagonal(i); });
        return std::move(_mesh);
    }

private:
    static bool isRepeated(const EdgeCrossing& crossing, int i)
    {
        return crossing.cubes[i] == crossing.cubes[(i + 1) % 4];
    }

    template <class Visit>
    void forEachCrossing(double from, double to, Visit visit)
    {
        for (std::uint32_t index = 0; index < _crossings.size(); ++index)
        {
            if (index % 65536 == 0)
                _context.reportProgress(from + (to - from) * index / static_cast<double>(_crossings.size()));
            visit(index);
        }
    }

    template <class Visit>
    void forEachInParallel(std::size_t count, double from, double to, Visit visit)
    {
        _context.forEachChunk(count, chunkFor(count), from, to, [&](std::size_t begin, std::size_t end) {
            for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index)
                visit(index);
        });
    }

    /** A counting sort. */
    void sortLinksByCube()
    {
        for (const EdgeCrossing& crossing : _crossings)
            for (int i = 0; i < 4; ++i)
                _firstLink[crossing.cubes[i]] += isRepeated(crossing, i) ? 0 : 1;
        std::partial_sum(_firstLink.begin(), _firstLink.end(), _firstLink.begin());
        _links.resize(_firstLink.back());
        forEachCrossing(0.5, 0.52, [&](std::uint32_t index) {
            EdgeCrossing& crossing = _crossings[index];
            for (int i = 0; i < 4; ++i)
                if (!isRepeated(crossing, i))
                    _links[crossing.links[i] = --_firstLink[crossing.cubes[i]]] = {
                        index, crossing.cubes[(i + (isRepeated(crossing, (i + 3) % 4) ? 2 : 3)) % 4],
                        crossing.cubes[(i + 1) % 4]};
        });
    }

    /** Chooses the link that follows `leaving` on a face with several segments, by the sign at the face's centre. */
    std::uint32_t resolveAmbiguousFace(const LoopLink& leaving, std::uint32_t cube) const
    {
        const auto isSmaller = [&](std::uint32_t a, std::uint32_t b) {
            return std::pair(_tree.cubes[a].side, a) < std::pair(_tree.cubes[b].side, b);
        };
        const Cube& smaller = _tree.cubes[std::min(cube, leaving.to, isSmaller)];
        const Cube& larger = _tree.cubes[std::max(cube, leaving.to, isSmaller)];
        osg::Vec3d center = toVec3d(smaller.corner) + osg::Vec3d(0.5, 0.5, 0.5) * smaller.side;
        int axis = 0;
        while (center[axis] > larger.corner[axis] && center[axis] < larger.corner[axis] + larger.side)
            ++axis;
        center[axis] += (center[axis] < larger.corner[axis] ? 0.5 : -0.5) * smaller.side;
        const auto angleOf = [&](const osg::Vec3d& p) {
            return std::atan2((p - center)[(axis + 2) % 3], (p - center)[(axis + 1) % 3]);
        };
        const auto angleOfEdge = [&](const EdgeCrossing& crossing) {
            return angleOf((crossing.inner + crossing.outer) / 2);
        };

        // Each segment cuts off a stretch of the face's boundary whose sign is opposite to that at the centre.
        const EdgeCrossing& crossing = _crossings[leaving.crossing];
        const bool isCenterInside = _context.sample(allLanes(osg::Vec3f(_tree.toUnit(center)))).value[0] < 0.0f;
        const double start = angleOfEdge(crossing);
        const double rotation =
            std::sin(angleOf(isCenterInside ? crossing.outer : crossing.inner) - start) > 0 ? 1 : -1;
        std::pair<double, std::uint32_t> nearest(infinity, none);
        for (std::uint32_t i = _firstLink[cube]; i < _firstLink[cube + 1]; ++i)
        {
            if (_links[i].from != leaving.to)
                continue;
            const double angle = rotation * (angleOfEdge(_crossings[_links[i].crossing]) - start) + 4 * osg::PI;
            nearest = std::min(nearest, {std::fmod(angle, 2 * osg::PI), i});
        }
        return nearest.second;
    }

    void linkLoops(std::uint32_t cube)
    {
        const std::uint32_t end = _firstLink[cube + 1];
        for (std::uint32_t i = _firstLink[cube]; i < end; ++i)
        {
            std::uint32_t next = none;
            for (std::uint32_t other = _firstLink[cube]; other < end; ++other)
                if (_links[other].from == _links[i].to)
                    _links[i].isFaceAmbiguous |= std::exchange(next, other) != none;
            next = _links[i].isFaceAmbiguous ? resolveAmbiguousFace(_links[i], cube) : next;
            if (next == none || std::exchange(_links[next].previous, i) != none)
                throw Error(discontinuousFieldMessage);
        }
        for (std::uint32_t first = _firstLink[cube]; first < end; ++first)
            for (std::uint32_t i = first; _links[i].loop == none; i = _links[i].previous)
                _links[i].loop = first;
    }

    std::uint32_t addVertex(const osg::Vec3d& point, const Quadric& quadric)
    {
        _mesh.vertices.push_back(point);
        _mesh.quadrics.push_back(quadric);
        return static_cast<std::uint32_t>(_mesh.vertices.size() - 1);
    }

    std::uint32_t vertexOfLoop(std::uint32_t loop, std::uint32_t cube)
    {
        if (_vertexOfLoop[loop] == none)
        {
            _vertexOfLoop[loop] = addVertex({}, {});
            _loops.emplace_back(loop, cube);
        }
        return _vertexOfLoop[loop];
    }

    /** Moves from the mass point towards the QEF's minimizer, but not out of the cube. */
    void placeVertex(std::uint32_t loop, const Cube& cube)
    {
        Quadric qef;
        osg::Vec3d sum;
        double count = 0.0;
        for (std::uint32_t i = loop; count == 0.0 || i != loop; i = _links[i].previous, ++count)
        {
            const EdgeCrossing& crossing = _crossings[_links[i].crossing];
            qef = qef + Quadric(crossing.point, crossing.normal, 0.25);
            sum += crossing.point;
        }
        const osg::Vec3d massPoint = sum / count;
        const osg::Vec3d step = qef.minimizer(massPoint) - massPoint;
        const osg::Vec3d low = _tree.toUnit(toVec3d(cube.corner));
        double t = 1.0;
        for (int axis = 0; axis < 3; ++axis)
            if (step[axis] != 0.0)
                t = std::min(
                    t, 0.99 * (low[axis] + (step[axis] > 0.0 ? cube.side * _tree.spacing : 0.0) - massPoint[axis]) /
                           step[axis]);
        const osg::BoundingBoxd box(low, low + osg::Vec3d(1, 1, 1) * (cube.side * _tree.spacing));
        const osg::Vec3d point = clampedTo(grown(box, -0.005 * _tree.spacing), massPoint + step * std::max(t, 0.0));
        _mesh.vertices[_vertexOfLoop[loop]] = point;
        _mesh.quadrics[_vertexOfLoop[loop]] = qef;
    }

    /** Two segments on one face would join the same two vertices twice, so each gets a vertex of its own. */
    std::uint32_t vertexOfSegment(std::uint32_t end)
    {
        const auto [known, isNew] = _vertexOfSegment.try_emplace(end);
        const EdgeCrossing& a = _crossings[_links[end].crossing];
        const EdgeCrossing& b = _crossings[_links[_links[end].previous].crossing];
        if (isNew)
            known->second =
                addVertex((a.point + b.point) / 2, Quadric(a.point, a.normal, 0.1) + Quadric(b.point, b.normal, 0.1));
        return known->second;
    }

    void addPolygon(std::uint32_t index)
    {
        const EdgeCrossing& crossing = _crossings[index];
        std::array<std::uint32_t, 8> polygon{};
        std::size_t count = 0;
        bool isRegular = true;
        for (int i = 0; i < 4; ++i)
        {
            const Cube& cube = _tree.cubes[crossing.cubes[i]];
            isRegular &= cube.side == _tree.cubes[crossing.cubes[0]].side;
            if (isRepeated(crossing, i))
                continue;
            const LoopLink& link = _links[crossing.links[i]];
            polygon[count++] = vertexOfLoop(link.loop, crossing.cubes[i]);
            if (!link.isFaceAmbiguous)
                continue;
            // Both cubes identify a segment by the link that ends it in the cube with the lower index.
            const std::uint32_t neighborLink = crossing.links[(i + (isRepeated(crossing, (i + 1) % 4) ? 2 : 1)) % 4];
            polygon[count++] = vertexOfSegment(
                link.to < crossing.cubes[i] ? neighborLink : resolveAmbiguousFace(link, crossing.cubes[i]));
        }

        std::vector<std::uint32_t>& corners = _mesh.corners;
        if (isRegular && count == 4)
        {
            _firstCorner[index] = static_cast<std::uint32_t>(corners.size());
            for (const int i : {0, 1, 2, 0, 2, 3})
                corners.push_back(polygon[i]);
            return;
        }
        // Any other polygon becomes a fan, since its diagonal could also belong to another polygon.
        const std::uint32_t center = addVertex(crossing.point, Quadric(crossing.point, crossing.normal, 0.25));
        for (std::size_t i = 0; i < count; ++i)
            corners.insert(corners.end(), {center, polygon[i], polygon[(i + 1) % count]});
    }

    /** A quad is split along the diagonal that is closer to the tangent plane. */
    void chooseDiagonal(std::uint32_t index)
    {
        if (_firstCorner[index] == none)
            return;
        const EdgeCrossing& crossing = _crossings[index];
        std::uint32_t* corners = &_mesh.corners[_firstCorner[index]];
        const std::array quad{corners[0], corners[1], corners[2], corners[5]};
        const auto diagonalError = [&](int i) {
            return std::abs(((_mesh.vertices[quad[i]] + _mesh.vertices[quad[i + 2]]) / 2 - osg::Vec3d(crossing.point)) *
                            osg::Vec3d(crossing.normal));
        };
        const int first = diagonalError(0) <= diagonalError(1) ? 0 : 1;
        for (const int i : {0, 1, 2, 0, 2, 3})
            *corners++ = quad[(first + i) % 4];
    }

    const MeshingContext& _context;
    const ContourOctree& _tree;
    std::vector<EdgeCrossing> _crossings;
    /** For each cube, where its links begin. */
    std::vector<std::uint32_t> _firstLink;
    std::vector<LoopLink> _links;
    std::vector<std::uint32_t> _vertexOfLoop;
    /** Each loop and its cube. */
    std::vector<std::pair<std::uint32_t, std::uint32_t>> _loops;
    /** For each crossing, where the two triangles of its quad begin, or `none` for a fan. */
    std::vector<std::uint32_t> _firstCorner;
    std::unordered_map<std::uint32_t, std::uint32_t> _vertexOfSegment;
    ContourMesh _mesh;
};

}

ContourMesh dualContour(const MeshingContext& context, const ContourOctree& tree)
{
    ContourMesh mesh = DualContourer(context, tree).run();
    mesh.specks = tree.specks;
    return mesh;
}

}
