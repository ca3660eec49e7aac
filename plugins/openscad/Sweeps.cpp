#include "Sweeps.h"

#include <algorithm>
#include <cmath>

namespace scad {
namespace {

/** The facets of a finer sphere would take long, and move its surface by under 0.03% of its radius. */
constexpr unsigned mostSphereSides = 128;

osg::Vec2d scaled(const osg::Vec2d& point, const osg::Vec2d& scale)
{
    return {point.x() * scale.x(), point.y() * scale.y()};
}

/** Enough that no corner moves more than $fa or $fs in one. */
double defaultSlices(const Extruded& solid, const Fineness& fineness)
{
    double radius = 0.0, shift = 0.0;
    for (const Ring& ring : solid.region)
        for (const osg::Vec2d& corner : ring)
        {
            radius = std::max(radius, corner.length());
            shift = std::max(shift, (scaled(corner, solid.scale) - corner).length());
        }
    const bool isEven = solid.scale.x() == solid.scale.y();
    double forScale = 1.0;
    if (!isEven)
        forScale =
            fineness.count > 0.0 ? std::floor(fineness.count) : std::hypot(shift, solid.height) / fineness.length;

    const double twist = std::abs(solid.twist);
    double forTwist = twist * fineness.count / 360.0;
    if (fineness.count <= 0.0)
    {
        // The length of a spiral from that radius inwards, whichever way the solid tapers.
        const double scale = isEven ? solid.scale.x() : 1.0;
        const double narrowing = radius * (1.0 - (scale > 1.0 ? 1.0 / scale : scale));
        constexpr int steps = 32;
        double spiral = 0.0;
        for (int i = 0; i < steps; ++i)
            spiral += std::hypot((radius - narrowing * (i + 0.5) / steps) * osg::inDegrees(twist), narrowing) / steps;
        forTwist = std::min(twist / fineness.angle, std::hypot(spiral, solid.height) / fineness.length);
    }
    return std::ceil(std::max({forScale, forTwist, twist / 120.0}));
}

/**
 * Joins copies of a region, which place(corner, layer) puts in space, and closes the ends unless they meet.
 * startsDiagonal(a, b, c, d, isHole) says whether the quad abcd is split from a to c, or else from b to d.
 */
template <class Place, class Choose>
Facets skin(const Region& region, unsigned steps, bool hasEnds, Place place, Choose startsDiagonal)
{
    const std::size_t count = cornerCountOf(region);
    if (2 * count * steps > mostTriangles)
        throw Error("It has over 5,000,000 facets. Lower $fn or slices.");
    Facets facets;
    for (unsigned layer = 0; layer <= steps; ++layer)
        for (const Ring& ring : region)
            for (const osg::Vec2d& corner : ring)
                facets.vertices.push_back(place(corner, hasEnds ? layer : layer % steps));

    std::vector<Face> first, last;
    unsigned start = 0;
    for (const Ring& ring : region)
    {
        const auto size = static_cast<unsigned>(ring.size()), stride = static_cast<unsigned>(count);
        const bool isHole = areaOf(ring) < 0.0;
        first.emplace_back();
        last.emplace_back();
        for (unsigned i = 0; i < size; ++i)
        {
            first.back().push_back(start + size - 1 - i);
            last.back().push_back(steps * stride + start + i);
            for (unsigned layer = 0; layer < steps; ++layer)
            {
                const unsigned a = layer * stride + start + i, b = layer * stride + start + (i + 1) % size;
                const unsigned c = b + stride, d = a + stride;
                const auto& at = facets.vertices;
                if (startsDiagonal(at[a], at[b], at[c], at[d], isHole))
                    append(facets.triangles, {{a, b, c}, {a, c, d}});
                else
                    append(facets.triangles, {{a, b, d}, {b, c, d}});
            }
        }
        start += size;
    }
    if (hasEnds)
    {
        addFace(facets, first);
        addFace(facets, last);
    }
    return welded(facets);
}

}

Fineness::Fineness(const Statement& statement)
    : count(statement.number("$fn", 0.0)), angle(std::max(statement.number("$fa", 12.0), 0.01)),
      length(std::max(statement.number("$fs", 2.0), 0.01))
{
}

// The rule is in the OpenSCAD User Manual, under "$fa, $fs and $fn".
unsigned Fineness::sides(double radius) const
{
    const double sides = count > 0.0
                             ? std::max(count, 3.0)
                             : std::ceil(std::max(std::min(360.0 / angle, 2.0 * osg::PI * radius / length), 5.0));
    return static_cast<unsigned>(std::min(sides, 1024.0));
}

double Extruded::smoothVolume() const
{
    double area = 0.0;
    for (const Ring& ring : region)
        area += areaOf(ring);
    return area * height * (2.0 + scale.x() + scale.y() + 2.0 * scale.x() * scale.y()) / 6.0;
}

Extruded cubeOf(const Statement& cube)
{
    const osg::Vec3d size = cube.vector("size", 3, 1.0), least = cube.flag("center") ? size * -0.5 : osg::Vec3d();
    if (std::min({size.x(), size.y(), size.z()}) <= 0.0)
        return {};
    return {{rectangle({least.x(), least.y()}, {least.x() + size.x(), least.y() + size.y()})}, least.z(), size.z()};
}

Extruded linearExtrusionOf(const Statement& statement, Region region)
{
    Extruded solid{std::move(region)};
    solid.height = statement.number("height", 100.0);
    if (solid.height <= 0.0)
        return {};
    solid.bottom = statement.flag("center") ? -solid.height / 2.0 : 0.0;
    solid.twist = -statement.number("twist", 0.0);
    const osg::Vec3d scale = statement.vector("scale", 2, 1.0);
    solid.scale.set(std::max(scale.x(), 0.0), std::max(scale.y(), 0.0));
    if (!solid.hasFlatSides())
    {
        const double slices = statement.number("slices", defaultSlices(solid, Fineness(statement)));
        solid.slices = static_cast<unsigned>(std::clamp(slices, 1.0, 1e6));
    }
    return solid;
}

Revolved sphereOf(const Statement& sphere)
{
    const double radius = sphere.number("r", 1.0);
    if (radius <= 0.0)
        return {};
    const unsigned sides = std::min(Fineness(sphere).sides(radius), mostSphereSides), rings = (sides + 1) / 2;
    Ring profile;
    for (unsigned i = 0; i < rings; ++i)
        profile.push_back(direction(180.0 * (i + 0.5) / rings - 90.0) * radius);
    append(profile, {{0.0, profile.back().y()}, {0.0, profile.front().y()}});
    return {{profile}, 0.0, 360.0, sides};
}

Revolved cylinderOf(const Statement& cylinder)
{
    const double height = cylinder.number("h", 1.0), bottom = cylinder.flag("center") ? -height / 2.0 : 0.0;
    const double lower = cylinder.number("r1", 1.0), upper = cylinder.number("r2", 1.0);
    if (height <= 0.0 || lower < 0.0 || upper < 0.0 || lower + upper == 0.0)
        return {};
    Ring profile = {{0.0, bottom}, {lower, bottom}, {upper, bottom + height}, {0.0, bottom + height}};
    profile.erase(std::unique(profile.begin(), profile.end()), profile.end());
    return {{profile}, 0.0, 360.0, Fineness(cylinder).sides(std::max(lower, upper))};
}

Revolved rotateExtrusionOf(const Statement& statement, Region region)
{
    double angle = statement.number("angle", 360.0);
    if (region.empty() || angle == 0.0)
        return {};
    angle = std::abs(angle) >= 360.0 ? 360.0 : angle;
    // Before there was a `start`, a full turn began on -X.
    double start = statement.number("start", angle == 360.0 ? 180.0 : 0.0);
    const osg::BoundingBoxd box = boundsOf(region);
    const double radius = std::max(box.xMax(), -box.xMin());
    if (std::min(box.xMax(), -box.xMin()) > 1e-6 * radius)
        throw Error("Its children lie on both sides of the Y axis. Move them to one.");
    if (box.center().x() < 0.0)
    {
        region = transformed(std::move(region), osg::Matrixd::scale(-1.0, 1.0, 1.0));
        start += 180.0;
    }
    for (Ring& ring : region)
        for (osg::Vec2d& corner : ring)
            corner.x() = corner.x() > 1e-8 * radius ? corner.x() : 0.0;
    const double sides = Fineness(statement).sides(radius) * std::abs(angle) / 360.0;
    return {std::move(region), start, angle, static_cast<unsigned>(std::max(sides, 1.0))};
}

Facets facetsOf(const Extruded& solid)
{
    const auto place = [&](const osg::Vec2d& corner, unsigned layer) {
        const double share = static_cast<double>(layer) / solid.slices;
        const osg::Vec2d x = direction(solid.twist * share), y(-x.y(), x.x());
        const osg::Vec2d scale = osg::Vec2d(1.0, 1.0) * (1.0 - share) + solid.scale * share;
        return osg::Vec3d(scaled(x * corner.x() + y * corner.y(), scale), solid.bottom + solid.height * share);
    };
    // The shorter diagonal, as seen from above.
    const auto choose = [&](const osg::Vec3d& a, const osg::Vec3d& b, const osg::Vec3d& c, const osg::Vec3d& d,
                            bool isHole) {
        const double first = std::hypot(a.x() - c.x(), a.y() - c.y()), other = std::hypot(b.x() - d.x(), b.y() - d.y());
        return std::abs(first - other) > 1e-5 * (first + other) ? first < other : isHole != (solid.twist < 0.0);
    };
    return skin(solid.region, solid.slices, true, place, choose);
}

Facets facetsOf(const Revolved& solid)
{
    const auto place = [&](const osg::Vec2d& corner, unsigned layer) {
        return osg::Vec3d(direction(solid.start + solid.angle * layer / solid.sides) * corner.x(), corner.y());
    };
    return skin(solid.region, solid.sides, solid.angle != 360.0, place, [](const auto&...) { return true; });
}

}
