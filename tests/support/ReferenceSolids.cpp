#include "ReferenceSolids.h"

#include <osgSDF/src/model/ShapeAccess.h>
#include <osgSDF/src/tape/Leaves.h>

#include <algorithm>
#include <cstring>

namespace test {
namespace {

using namespace osgSDF;
using Ring = std::vector<osg::Vec2d>;
using osg::DegreesToRadians;

double toSegment(const osg::Vec2d& p, const osg::Vec2d& a, const osg::Vec2d& b)
{
    const double along = a == b ? 0.0 : std::clamp((p - a) * (b - a) / (b - a).length2(), 0.0, 1.0);
    return (p - a - (b - a) * along).length();
}

double toFrustum(const osg::Vec2d& p, double base, double top, double height)
{
    const osg::Vec2d low(base, -height / 2);
    const osg::Vec2d high(top, height / 2);
    const double distance =
        std::min({toSegment(p, {0, low.y()}, low), toSegment(p, low, high), toSegment(p, high, {0, high.y()})});
    const bool isInside = std::abs(p.y()) < height / 2 && p.x() < base + (top - base) * (p.y() / height + 0.5);
    return isInside ? -distance : distance;
}

double toBox(const osg::Vec3d& p, const Box& box)
{
    const double rounding = std::min(box.getRounding(), smallest(box.getSize()) / 2);
    const osg::Vec3d half = box.getSize() / 2 - osg::Vec3d(rounding, rounding, rounding);
    osg::Vec3d nearest;
    for (int i = 0; i < 3; ++i)
        nearest[i] = std::clamp(p[i], -half[i], half[i]);
    if (nearest != p)
        return (p - nearest).length() - rounding;
    return -std::min({half.x() - std::abs(p.x()), half.y() - std::abs(p.y()), half.z() - std::abs(p.z())}) - rounding;
}

/** For a function with one valley. */
template <class Function>
double least(double low, double high, Function function)
{
    for (int i = 0; i < 48; ++i)
    {
        const double third = (high - low) * 0.382;
        (function(low + third) < function(high - third) ? high -= third : low += third);
    }
    return function(low);
}

/** By the winding angle. */
double toRings(const osg::Vec2d& p, const std::vector<Ring>& rings, bool skipsAxis = false)
{
    double distance = 1e30;
    bool isInside = false;
    for (const Ring& ring : rings)
    {
        double angle = 0.0;
        for (std::size_t i = 0; i < ring.size(); ++i)
        {
            const osg::Vec2d& next = ring[(i + 1) % ring.size()];
            if (!skipsAxis || ring[i].x() != 0.0 || next.x() != 0.0)
                distance = std::min(distance, toSegment(p, ring[i], next));
            const osg::Vec2d a = ring[i] - p;
            const osg::Vec2d b = next - p;
            angle += std::atan2(a.x() * b.y() - a.y() * b.x(), a * b);
        }
        isInside ^= std::abs(angle) > osg::PI;
    }
    return isInside ? -distance : distance;
}

Distance extruded(const std::vector<Ring>& rings, double height)
{
    return [=](const osg::Vec3d& p) {
        const double wall = toRings({p.x(), p.y()}, rings);
        const double cap = std::abs(p.z()) - height / 2;
        return wall > 0.0 && cap > 0.0 ? std::hypot(wall, cap) : std::max(wall, cap);
    };
}

double toHelix(const osg::Vec3d& p, const Helix& helix)
{
    const double radius = helix.getRadius();
    const double pitch = helix.getPitch();
    const double end = helix.getTurns() / 2;
    const auto to = [&](double turn) {
        return (p -
                osg::Vec3d(radius * std::cos(2 * osg::PI * turn), radius * std::sin(2 * osg::PI * turn), pitch * turn))
            .length();
    };
    const int count = static_cast<int>(24 * end) + 1;
    const double step = 2 * end / count;
    double best = 1e30;
    for (int i = 0; i <= count; ++i)
    {
        const double from = std::max(-end + (i - 1) * step, -end);
        const double here = -end + i * step;
        const double next = std::min(here + step, end);
        if (to(here) <= std::min(to(from), to(next)) + 1e-12 && std::abs(p.z() - pitch * here) < best + pitch)
            best = std::min(best, least(from, next, to));
    }
    return best - helix.getWireRadius();
}

double toTube(const osg::Vec3d& p, const std::vector<osg::Vec4d>& points)
{
    double best = 1e30;
    for (std::size_t i = 1; i < points.size(); ++i)
        best = std::min(best, least(0.0, 1.0, [&](double along) {
                            const osg::Vec4d ball = points[i - 1] + (points[i] - points[i - 1]) * along;
                            return (p - osg::Vec3d(ball.x(), ball.y(), ball.z())).length() - ball.w();
                        }));
    return best;
}

double nearestAngle(double angle, const osg::Vec2d& span)
{
    const double middle = (span[0] + span[1]) / 2;
    return std::clamp(middle + std::remainder(angle - middle, 2 * osg::PI), span[0], span[1]);
}

/** The least distance to its six faces, each of which is a sector with one span closed up. */
double toSector(const osg::Vec3d& p, const SphereSector& sector)
{
    using Spans = std::array<osg::Vec2d, 3>;
    const auto toPatch = [&](const Spans& spans) {
        const double azimuth = nearestAngle(std::atan2(p.x(), p.y()), spans[1]);
        const osg::Vec3d level(std::sin(azimuth), std::cos(azimuth), 0);
        const double elevation = nearestAngle(std::atan2(p.z(), p * level), spans[2]);
        const osg::Vec3d direction = level * std::cos(elevation) + osg::Vec3d(0, 0, std::sin(elevation));
        return (p - direction * std::clamp(p * direction, spans[0][0], spans[0][1])).length();
    };
    const Spans whole{sector.getRange(), sector.getAzimuth() * DegreesToRadians(1.0),
                      sector.getElevation() * DegreesToRadians(1.0)};
    if (toPatch(whole) > 1e-12)
        return toPatch(whole);
    double best = 1e30;
    for (int face = 0; face < 6; ++face)
    {
        Spans spans = whole;
        const double at = whole[face / 2][face % 2];
        spans[face / 2].set(at, at);
        const bool isNoFace = face < 2   ? at == 0.0
                              : face < 4 ? sector.getAzimuth()[1] - sector.getAzimuth()[0] >= 360
                                         : std::abs(sector.getElevation()[face % 2]) == 90;
        best = isNoFace ? best : std::min(best, toPatch(spans));
    }
    return -best;
}

/** Saved scenes depend on these very numbers. */
double noise(const osg::Vec3d& p, std::uint32_t seed)
{
    double sum = 0.0;
    for (int corner = 0; corner < 8; ++corner)
    {
        std::uint32_t hash = seed * 0x632be5abu;
        double weight = 1.0;
        for (int axis = 0; axis < 3; ++axis)
        {
            const double cell = std::floor(p[axis]) + (corner >> axis & 1);
            const double nearness = 1 - std::abs(p[axis] - cell);
            weight *= nearness * nearness * (3 - 2 * nearness);
            hash += static_cast<std::uint32_t>(static_cast<int>(cell)) *
                    std::array{0x9e3779b1u, 0x85ebca6bu, 0x27d4eb2fu}[axis];
        }
        sum += weight * std::ldexp((hash ^ hash >> 15) * 0xc2b2ae35u >> 9, -23);
    }
    return sum;
}

double heightOf(const Terrain& terrain, osg::Vec3d p)
{
    p = osg::Vec3d(p.x(), p.y(), 0) / terrain.getWavelength();
    double sum = 0.0;
    double weights = 0.0;
    for (unsigned octave = 0; octave < terrain.getOctaves(); ++octave)
    {
        const double value = noise(p, terrain.getSeed());
        const double weight = std::pow(terrain.getRoughness(), octave);
        sum += weight * (value + terrain.getRidges() * (1 - std::abs(2 * value - 1) - value));
        weights += weight;
        p.set(1.6 * p.x() - 1.2 * p.y() + 17.3, 1.2 * p.x() + 1.6 * p.y() + 5.9, 0);
    }
    return terrain.getHeight() * std::pow(sum / weights, 2);
}

Distance heightField(const HeightField& field)
{
    const osg::ref_ptr<osg::Image> image = field.getImage();
    const osg::Vec3d size = field.getSize();
    const auto* first = reinterpret_cast<const float*>(image->data());
    const auto [lowest, highest] = std::minmax_element(first, first + image->s() * image->t());
    const double bottom = std::min(*lowest * size.z(), 0.0) - field.getBase();
    const double top = *highest * size.z();
    const osg::ref_ptr<Box> block = new Box(osg::Vec3d(size.x(), size.y(), top - bottom));
    return [=](const osg::Vec3d& p) {
        const double u = std::clamp(p.x() / size.x() + 0.5, 0.0, 1.0) * (image->s() - 1);
        const double v = std::clamp(p.y() / size.y() + 0.5, 0.0, 1.0) * (image->t() - 1);
        double height = 0.0;
        for (int y = static_cast<int>(v); y < image->t() && y < v + 1; ++y)
            for (int x = static_cast<int>(u); x < image->s() && x < u + 1; ++x)
                height += image->getColor(x, y).r() * (1 - std::abs(u - x)) * (1 - std::abs(v - y));
        return std::max(p.z() - height * size.z(), toBox(p - osg::Vec3d(0, 0, (top + bottom) / 2), *block));
    };
}

double toRoundSolid(const osg::Vec2d& profile, const Shape& shape)
{
    if (const auto* cylinder = dynamic_cast<const Cylinder*>(&shape))
    {
        const double rounding = std::min({cylinder->getRounding(), cylinder->getRadius(), cylinder->getHeight() / 2});
        const double radius = cylinder->getRadius() - rounding;
        return toFrustum(profile, radius, radius, cylinder->getHeight() - 2 * rounding) - rounding;
    }
    if (const auto* capsule = dynamic_cast<const Capsule*>(&shape))
        return toSegment(profile, {0, -capsule->getHeight() / 2}, {0, capsule->getHeight() / 2}) - capsule->getRadius();
    if (const auto* cone = dynamic_cast<const Cone*>(&shape))
        return toFrustum(profile, cone->getRadius(), cone->getTopRadius(), cone->getHeight());
    const auto& torus = dynamic_cast<const Torus&>(shape);
    return (profile - osg::Vec2d(torus.getMajorRadius(), 0)).length() - torus.getMinorRadius();
}

osg::Vec3d turned(const osg::Vec3d& p, double degrees)
{
    return osg::Quat(DegreesToRadians(degrees), osg::Z_AXIS) * p;
}

std::vector<osg::Vec3d> pointsInGrid(const Repeat& repeat, const osg::Vec3d& point)
{
    std::vector<osg::Vec3d> points{point};
    for (int axis = 0; axis < 3; ++axis)
    {
        const double spacing = repeat.getSpacing()[axis];
        const int count = repeat.getCount()[axis] == 0 ? 7 : static_cast<int>(repeat.getCount()[axis]);
        const double middle = repeat.getCount()[axis] == 0 ? std::round(point[axis] / spacing) : 0.0;
        for (const osg::Vec3d& earlier : std::exchange(points, {}))
            for (int i = 0; i < count; ++i)
                points.emplace_back(earlier)[axis] -= spacing * (middle + i - (count - 1) / 2.0);
    }
    return points;
}

std::vector<osg::Vec3d> pointsInBend(const Bend& bend, const osg::Vec3d& p)
{
    const double radius = 1 / DegreesToRadians(bend.getRate());
    const double away = std::hypot(1 - p.x() / radius, p.z() / radius);
    const double angle = std::atan2(p.z() / radius, 1 - p.x() / radius);
    const auto at = [&](double a) {
        return osg::Vec3d(radius * (1 - away), p.y(), radius * a * std::min(4 * away, 1.0));
    };
    return {at(angle), at(angle - std::copysign(2 * osg::PI, angle))};
}

/** Reads the bricks that bricks.glsl describes, in doubles, so that differences give a gradient. */
double toBricks(const osg::Vec3d& p, const ComplexPrimitive& complex)
{
    const auto [x, y, z, side] = complex.numbers.front();
    const double sheet = complex.numbers[1][2];
    const osg::Vec3d given = (p - osg::Vec3d(x, y, z)) / side;
    osg::Vec3d q;
    for (int axis = 0; axis < 3; ++axis)
        q[axis] = std::clamp(given[axis], 0.0, 1.0 - 1e-12);
    const double beyond = (given - q).length() * side;
    const auto* const bricks = reinterpret_cast<const osg::Vec2f*>(complex.images.front()->values.data());
    const osg::Vec2f* brick = bricks;
    double spacing = side / 4;
    while (const auto child =
               static_cast<std::size_t>(brick[125 + int(2 * q.x()) + 2 * int(2 * q.y()) + 4 * int(2 * q.z())].x()))
    {
        brick = bricks + 133 * child;
        q = q * 2 - osg::Vec3d(std::floor(2 * q.x()), std::floor(2 * q.y()), std::floor(2 * q.z()));
        spacing /= 2;
    }
    double sum = 0.0;
    for (int i = 0; i < 125; ++i)
    {
        std::uint32_t bits = 0;
        std::memcpy(&bits, brick[i].ptr() + 1, sizeof bits);
        double weight = 1.0, rise = 0.0;
        for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 5)
        {
            const double offset = 4 * q[axis] - i / stride % 5;
            weight *= std::max(1.0 - std::abs(offset), 0.0);
            rise += ((bits >> 9 * axis & 511) / 255.0 - 1) * offset * spacing;
        }
        const double value = brick[i].x() + sheet;
        sum += weight * (sheet > 0.0 ? std::abs(value) * (value + rise) : value + rise / 2);
    }
    return beyond + (sheet > 0.0 ? std::copysign(std::sqrt(std::abs(sum)), sum) - sheet : sum);
}

}

double smallest(const osg::Vec3d& v)
{
    return std::min({std::abs(v.x()), std::abs(v.y()), std::abs(v.z())});
}

osg::ref_ptr<Glsl> wavyBall(double radius)
{
    osg::ref_ptr<Glsl> glsl = new Glsl(
        "uniform float radius;\nfloat map(vec3 p) { return 0.8 * (length(p) - radius + 0.05 * sin(5. * p.x)); }");
    glsl->setUniform("radius", {radius});
    return glsl;
}

Distance solidOf(const Shape& shape)
{
    using Point = const osg::Vec3d&;
    if (const auto* sphere = dynamic_cast<const Sphere*>(&shape))
        return [=](Point p) { return p.length() - sphere->getRadius(); };
    if (const auto* box = dynamic_cast<const Box*>(&shape))
        return [=](Point p) { return toBox(p, *box); };
    if (const auto* ellipsoid = dynamic_cast<const Ellipsoid*>(&shape))
        return [radii = ellipsoid->getRadii()](Point p) {
            return (osg::componentDivide(p, radii).length() - 1) * smallest(radii);
        };
    if (dynamic_cast<const Plane*>(&shape))
        return [](Point p) { return p.z(); };
    if (const auto* prism = dynamic_cast<const Prism*>(&shape))
    {
        Ring ring;
        for (unsigned i = 0; i < prism->getSides(); ++i)
        {
            const osg::Vec3d corner = turned({prism->getRadius(), 0, 0}, 360.0 * (i + 0.5) / prism->getSides());
            ring.emplace_back(corner.x(), corner.y());
        }
        return extruded({ring}, prism->getHeight());
    }
    if (const auto* extrusion = dynamic_cast<const Extrusion*>(&shape))
    {
        std::vector<Ring> rings = extrusion->getHoles();
        rings.push_back(extrusion->getOutline());
        return extruded(rings, extrusion->getHeight());
    }
    if (const auto* revolution = dynamic_cast<const Revolution*>(&shape))
        return [rings = std::vector<Ring>{revolution->getProfile()}](Point p) {
            return toRings({std::hypot(p.x(), p.y()), p.z()}, rings, true);
        };
    if (const auto* helix = dynamic_cast<const Helix*>(&shape))
        return [=](Point p) { return toHelix(p, *helix); };
    if (const auto* tube = dynamic_cast<const Tube*>(&shape))
        return [points = tube->getPoints()](Point p) { return toTube(p, points); };
    if (const auto* sector = dynamic_cast<const SphereSector*>(&shape))
        return [=](Point p) { return toSector(p, *sector); };
    if (const auto* gyroid = dynamic_cast<const Gyroid*>(&shape))
        return [=, k = 2 * osg::PI / gyroid->getPeriod()](Point p) {
            double sum = 0.0;
            for (int axis = 0; axis < 3; ++axis)
                sum += std::sin(k * p[axis]) * std::cos(k * p[(axis + 1) % 3]);
            return std::abs(sum) / (k * std::sqrt(3.0)) - 0.45 * gyroid->getThickness();
        };
    if (const auto* terrain = dynamic_cast<const Terrain*>(&shape))
        return [=](Point p) { return p.z() - heightOf(*terrain, p); };
    if (const auto* field = dynamic_cast<const HeightField*>(&shape))
        return heightField(*field);
    // These are whatever their bricks say. ImportTests.cpp and GridTests.cpp hold those against their sources.
    if (dynamic_cast<const Grid*>(&shape))
        return [complex = complexOf(shape)](Point p) -> double {
            return complex->sample(allLanes(osg::Vec3f(p - complex->center))).value[0];
        };
    if (dynamic_cast<const Mesh*>(&shape))
        return [complex = complexOf(shape)](Point p) { return toBricks(p - complex->center, *complex); };
    if (const auto* glsl = dynamic_cast<const Glsl*>(&shape))
        return [radius = glsl->getUniform("radius").at(0)](Point p) {
            return 0.8 * (p.length() - radius + 0.05 * std::sin(5 * p.x()));
        };
    return [&shape](Point p) { return toRoundSolid({std::hypot(p.x(), p.y()), p.z()}, shape); };
}

std::vector<osg::Vec3d> pointsInChild(const Shape& modifier, const osg::Vec3d& point)
{
    osg::Vec3d p = point;
    if (const auto* repeat = dynamic_cast<const Repeat*>(&modifier))
        return pointsInGrid(*repeat, point);
    if (const auto* bend = dynamic_cast<const Bend*>(&modifier))
        return pointsInBend(*bend, point);
    if (const auto* around = dynamic_cast<const RepeatAround*>(&modifier))
    {
        std::vector<osg::Vec3d> points(around->getCount());
        for (unsigned i = 0; i < around->getCount(); ++i)
            points[i] = turned(point, 360.0 * i / around->getCount());
        return points;
    }
    if (const auto* twist = dynamic_cast<const Twist*>(&modifier))
        return {turned(point, -twist->getRate() * point.z())};
    for (int axis = 0; axis < 3; ++axis)
    {
        if (const auto* mirror = dynamic_cast<const Mirror*>(&modifier); mirror && (mirror->getAxes() & (1u << axis)))
            p[axis] = std::abs(p[axis]);
        if (const auto* elongate = dynamic_cast<const Elongate*>(&modifier))
            p[axis] = std::copysign(std::max(std::abs(p[axis]) - elongate->getLength()[axis] / 2, 0.0), p[axis]);
        if (const auto* taper = dynamic_cast<const Taper*>(&modifier); taper && axis < 2)
            p[axis] /= 1 + (taper->getFactor() - 1) * std::clamp(0.5 + p.z() / taper->getHeight(), 0.0, 1.0);
    }
    return {p};
}

double modified(const Shape& modifier, const osg::Vec3d& point, double value)
{
    if (const auto* offset = dynamic_cast<const Offset*>(&modifier))
        return value - offset->getDistance();
    if (const auto* shell = dynamic_cast<const Shell*>(&modifier))
        return std::abs(value) - shell->getThickness() / 2;
    const auto* displace = dynamic_cast<const Displace*>(&modifier);
    if (!displace)
        return value;
    double sum = 0.0;
    double weights = 0.0;
    for (unsigned octave = 0; octave < displace->getOctaves(); ++octave)
    {
        const double scale = 1u << octave;
        const osg::Vec3d cell =
            point * (scale / displace->getWavelength()) + osg::Vec3d(1, 1, 1) * (0.37 * (octave + 1));
        sum += (2 * noise(cell, displace->getSeed() + 4096 * octave) - 1) / scale;
        weights += 1 / scale;
    }
    return value - displace->getAmplitude() * sum / weights;
}

}
