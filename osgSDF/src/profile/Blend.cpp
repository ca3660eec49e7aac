// What a blend adds to the sharp result, or takes from it, is contoured by marching squares.

#include <osgSDF/src/profile/Blend.h>

#include <osgSDF/src/model/Formula.h>
#include <osgSDF/src/profile/PolygonTable.h>

namespace osgSDF {
namespace {

using Field2 = std::function<double(const osg::Vec2d&)>;

/** Finds where a field is negative, in a square about the origin. Its Lipschitz bound is 2. */
class Contourer
{
public:
    Contourer(Field2 field, double step) : _field(std::move(field)), _step(step) {}

    Region run(double halfSide)
    {
        const int half = 1 << std::max(static_cast<int>(std::ceil(std::log2(halfSide / _step))), 0);
        visit(-half, -half, 2 * half);
        Region rings;
        while (!_segments.empty())
        {
            Ring& ring = rings.emplace_back();
            for (auto at = _segments.begin(); at != _segments.end();)
            {
                const auto [point, next] = at->second;
                ring.push_back(point);
                _segments.erase(at);
                at = _segments.find(next);
            }
        }
        return rings;
    }

private:
    /** Twice the middle of a cell's side. */
    using SideKey = std::pair<int, int>;

    void visit(int x, int y, int side)
    {
        if (++_cells > 4 * mostEdges)
            throw Error("The blend of two profiles is too long for its size.");
        if (std::abs(_field(osg::Vec2d(x + 0.5 * side, y + 0.5 * side) * _step)) > 1.5 * side * _step)
            return;
        if (side == 1)
            return march(x, y);
        for (int i = 0; i < 4; ++i)
            visit(x + i % 2 * side / 2, y + i / 2 * side / 2, side / 2);
    }

    /** Going round the cell anticlockwise, a segment runs from each side that leaves the solid to the next that enters.
     */
    void march(int x, int y)
    {
        const std::array<SideKey, 4> corners{{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}};
        const auto pointOf = [&](int i) { return osg::Vec2d(corners[i % 4].first, corners[i % 4].second) * _step; };
        const auto keyOf = [&](int i) {
            return SideKey(corners[i % 4].first + corners[(i + 1) % 4].first,
                           corners[i % 4].second + corners[(i + 1) % 4].second);
        };
        std::array<bool, 4> isInside{};
        for (int i = 0; i < 4; ++i)
            isInside[i] = _field(pointOf(i)) < 0.0;
        for (int i = 0; i < 4; ++i)
        {
            if (!isInside[i] || isInside[(i + 1) % 4])
                continue;
            int entry = i + 1;
            while (!isInside[(entry + 1) % 4])
                ++entry;
            osg::Vec2d in = pointOf(i), out = pointOf(i + 1);
            for (int halving = 0; halving < 14; ++halving)
                (_field((in + out) / 2) < 0.0 ? in : out) = (in + out) / 2;
            _segments[keyOf(i)] = {in, keyOf(entry)};
        }
    }

    Field2 _field;
    double _step;
    std::size_t _cells = 0;
    /** By the side on which each begins: that point, and the side on which it ends. */
    std::map<SideKey, std::pair<osg::Vec2d, SideKey>> _segments;
};

}

Region blended(const Region& a, const Region& b, Role role, double size, BlendKind kind, double tolerance)
{
    Region sharp = combined(a, b, role);
    if (a.empty() || b.empty() || size <= tolerance)
        return sharp;
    const double reach = kind == BlendKind::Exponential ? 14.0 * size : size;
    const osg::BoundingBoxd box = grown(boxOf(a), 2 * reach).intersect(grown(boxOf(b), 2 * reach));
    if (!box.valid())
        return sharp;
    const osg::Vec2d origin(box.center().x(), box.center().y());
    const PolygonTable first({a}, origin), second({b}, origin);
    // An intersection is the complement of the union of the complements.
    const double firstSense = role == Role::Union ? 1.0 : -1.0, secondSense = role == Role::Intersect ? -1.0 : 1.0;
    const auto field = [&](const osg::Vec2d& p) {
        const double u = firstSense * first.distanceAt(p), v = secondSense * second.distanceAt(p);
        const double smooth = Formulas().osgSDF_union(toGpu(u), toGpu(v), toGpu(size), static_cast<int>(kind)).x;
        return std::max({smooth, std::abs(u - v) - reach, -0.125 * size - std::min(u, v)});
    };
    const double step = tolerance > 0.0 ? std::min(std::sqrt(tolerance * size), size / 16) : size / 4;
    const Region change = Contourer(field, std::max(step, 1e-6 * longestSide(box))).run(longestSide(box));
    return combined(sharp, transformed(change, osg::Matrixd::translate(box.center())),
                    role == Role::Union ? Role::Union : Role::Subtract);
}

}
