#include <osgSDF/src/profile/PolygonTable.h>

#include <osgSDF/src/model/TableFormula.h>

namespace osgSDF {
namespace {

constexpr std::size_t edgesInLeaf = 8;

/** A corner, and the edge that leaves it. */
struct Corner
{
    osg::Vec2d point;
    /** Of half the angle by which the edge turns left. */
    double sine = 0.0;
};

/** A ring whose first corner is given again at its end. */
struct Chain
{
    std::vector<Corner> corners;
    osg::BoundingBoxd box = {};
};

/** The sine for the arc through the ends and the middle of some points, if all their edges are near it. */
std::optional<double> arcThrough(const osg::Vec2d* points, std::size_t edges, double tolerance)
{
    const osg::Vec2d chord = points[edges] - points[0], middle = (points[0] + points[edges]) / 2;
    osg::Vec2d first = points[edges / 2] - points[0], second = points[edges] - points[edges / 2];
    // The angle between two chords is half of what the arc turns. The shader takes up to a right angle.
    if (first.normalize() == 0.0 || second.normalize() == 0.0 || first * second < 0.707)
        return {};
    const double half = chord.length() / 2;
    for (const double sine : {0.0, cross(first, second)})
    {
        const double cosine = std::sqrt(1 - sine * sine), curvature = sine / half;
        const auto isNear = [&](const osg::Vec2d& point) {
            const osg::Vec2d p = osg::Vec2d((point - middle) * chord, cross(chord, point - middle)) / (2 * half);
            return std::abs(curvature * (p.length2() - half * half) / 2 - p.y() * cosine) <= tolerance &&
                   std::abs(p.x()) <= half + tolerance;
        };
        bool fits = true;
        for (std::size_t i = 0; i < edges && fits; ++i)
            fits = isNear(points[i]) && isNear((points[i] + points[i + 1]) / 2);
        if (fits)
            return sine;
    }
    return {};
}

/** Starts at the end of the longest edge that has a sharp corner, or is straight: an arc cannot span the start. */
Ring openedAtCorner(const Ring& ring)
{
    std::size_t best = 0;
    double most = -1.0;
    for (std::size_t i = 0; i < ring.size(); ++i)
    {
        const osg::Vec2d in = ring[i] - ring[(i + ring.size() - 1) % ring.size()];
        const osg::Vec2d out = ring[(i + 1) % ring.size()] - ring[i];
        if (const double change = (out - in).length2(); change > 1.001 * most)
            std::tie(best, most) = std::pair(i, change);
    }
    Ring opened = ring;
    std::rotate(opened.begin(), opened.begin() + static_cast<std::ptrdiff_t>(best), opened.end());
    opened.push_back(opened.front());
    return opened;
}

/** Each arc is as long as it can be, by doubling and then by bisection. */
Chain fitArcs(const Ring& ring, double tolerance)
{
    const Ring points = openedAtCorner(ring);
    Chain chain;
    for (std::size_t at = 0; at + 1 < points.size();)
    {
        std::size_t good = 1, bad = tolerance > 0.0 ? points.size() - at : 2;
        double sine = 0.0;
        while (good + 1 < bad)
        {
            const std::size_t edges = std::min(2 * good, (good + bad) / 2);
            const std::optional<double> fit = arcThrough(&points[at], edges, tolerance);
            (fit ? good : bad) = edges;
            sine = fit.value_or(sine);
        }
        chain.corners.push_back({points[at], sine});
        at += good;
    }
    chain.corners.push_back({points.back()});
    return chain;
}

osg::BoundingBoxd boxOf(const Corner* corners, std::size_t edges)
{
    Ring extremes{corners[edges].point};
    for (std::size_t i = 0; i < edges; ++i)
    {
        const auto [from, sine] = corners[i];
        extremes.push_back(from);
        const osg::Vec2d half = (corners[i + 1].point - from) / 2;
        const double cosine = std::sqrt(1 - sine * sine), length = half.length();
        const osg::Vec2d bulge = osg::Vec2d(half.y(), -half.x()) / std::copysign(length, sine);
        for (const osg::Vec2d& axis : {osg::Vec2d(1, 0), osg::Vec2d(0, 1), osg::Vec2d(-1, 0), osg::Vec2d(0, -1)})
            if (sine != 0.0 && axis * bulge > cosine)
                extremes.push_back(from + half + (axis - bulge * cosine) * (length / std::abs(sine)));
    }
    return osgSDF::boxOf(Region{extremes});
}

bool turnsOnlyLeft(const std::vector<Corner>& corners)
{
    const std::size_t edges = corners.size() - 1;
    for (std::size_t i = 0; i < edges; ++i)
    {
        const std::size_t next = (i + 1) % edges;
        const osg::Vec2d in = turned(corners[i + 1].point - corners[i].point, std::asin(corners[i].sine));
        const osg::Vec2d out = turned(corners[next + 1].point - corners[next].point, -std::asin(corners[next].sine));
        if (corners[i].sine < 0.0 || cross(in, out) < -1e-5 * in.length() * out.length())
            return false;
    }
    return true;
}

class TreeWriter
{
public:
    TreeWriter(std::vector<Texel>& texels, bool skipsAxis) : _texels(texels), _skipsAxis(skipsAxis) {}

    /** Splits whole rings at the median of the longer axis. */
    void addRings(Chain* first, Chain* last)
    {
        if (last - first == 1)
            return addEdges(first->corners.data(), first->corners.size() - 1);
        osg::BoundingBoxd box;
        std::for_each(first, last, [&](const Chain& chain) { box.expandBy(chain.box); });
        const int axis = box.xMax() - box.xMin() > box.yMax() - box.yMin() ? 0 : 1;
        Chain* const middle = first + (last - first) / 2;
        std::nth_element(first, middle, last,
                         [&](const Chain& a, const Chain& b) { return a.box.center()[axis] < b.box.center()[axis]; });
        addNode(box, 0, {0.0, 0.0}, [&] { addRings(first, middle), addRings(middle, last); });
    }

private:
    void addEdges(const Corner* corners, std::size_t edges)
    {
        const bool isLeaf = edges <= edgesInLeaf;
        addNode(boxOf(corners, edges), isLeaf ? edges : 0, {corners[0].point.y(), corners[edges].point.y()}, [&] {
            for (std::size_t i = 0; isLeaf && i <= edges; ++i)
            {
                const auto [point, sine] = corners[i];
                const bool isOnAxis = i < edges && point.x() == 0.0 && corners[i + 1].point.x() == 0.0 && sine == 0.0;
                _texels.push_back(texelOf(point.x(), point.y(), sine, _skipsAxis && isOnAxis ? 1.0 : 0.0));
            }
            if (!isLeaf)
                addEdges(corners, edges / 2), addEdges(corners + edges / 2, edges - edges / 2);
        });
    }

    template <class Contents>
    void addNode(const osg::BoundingBoxd& box, std::size_t edges, const osg::Vec2d& ends, Contents addContents)
    {
        const std::size_t at = _texels.size();
        _texels.insert(_texels.end(), {texelOf(box.xMin(), box.yMin(), box.xMax(), box.yMax()), {}});
        addContents();
        _texels[at + 1] =
            texelOf(static_cast<double>(_texels.size() - at), static_cast<double>(edges), ends[0], ends[1]);
    }

    std::vector<Texel>& _texels;
    bool _skipsAxis;
};

}

PolygonTable::PolygonTable(const Outline& outline, const osg::Vec2d& origin, bool skipsAxis)
{
    std::vector<Chain> chains;
    double area = 0.0, perimeter = 0.0;
    for (const Ring& ring : transformed(outline.region, osg::Matrixd::translate(-origin.x(), -origin.y(), 0.0)))
    {
        for (std::size_t i = 0; i < ring.size(); ++i)
        {
            area += cross(ring[i] - ring[0], ring[(i + 1) % ring.size()] - ring[0]);
            perimeter += (ring[(i + 1) % ring.size()] - ring[i]).length();
        }
        Chain& chain = chains.emplace_back(fitArcs(ring, 1.5 * outline.tolerance));
        box.expandBy(chain.box = boxOf(chain.corners.data(), chain.corners.size() - 1));
        edgeCount += chain.corners.size() - 1;
    }
    thickness = area / perimeter;
    isConvex = chains.size() == 1 && turnsOnlyLeft(chains[0].corners);
    TreeWriter(texels, skipsAxis).addRings(chains.data(), chains.data() + chains.size());
}

std::size_t PolygonTable::appendTo(ComplexPrimitive& complex) const
{
    complex.numbers.insert(complex.numbers.end(), texels.begin(), texels.end());
    const auto edges = static_cast<float>(edgeCount);
    complex.work = std::max(complex.work, std::min(1.0f + edges, 8.0f * std::log2(edges) + std::sqrt(edges)));
    complex.thickness = std::min(complex.thickness, static_cast<float>(thickness));
    return complex.numbers.size() - texels.size();
}

double PolygonTable::distanceAt(const osg::Vec2d& relative) const
{
    return TableFormulas(texels).osgSDF_polygon({toGpu(relative.x()), toGpu(relative.y())}, 0).z;
}

}
