#include "PathTracer.h"

#include <algorithm>

namespace test {
namespace {

std::optional<PathTracer::Hit> hitOf(const PathTracer::Solid& solid, const osg::Vec3d& origin,
                                     const osg::Vec3d& direction)
{
    const osg::Vec3d from = origin - solid.center;
    if (solid.halfSize.y() == 0.0)
    {
        const double middle = -(from * direction), radius = solid.halfSize.x();
        const double squared = radius * radius - from.length2() + middle * middle;
        const double t = middle - std::sqrt(std::max(squared, 0.0));
        return squared > 0.0 ? std::optional(PathTracer::Hit{t, (from + direction * t) / radius, &solid})
                             : std::nullopt;
    }
    PathTracer::Hit hit{-1e30, {}, &solid};
    double exit = 1e30;
    for (int axis = 0; axis < 3; ++axis)
    {
        const double side = std::copysign(solid.halfSize[axis], direction[axis]);
        exit = std::min(exit, (side - from[axis]) / direction[axis]);
        if (const double entry = (-side - from[axis]) / direction[axis]; entry > hit.t)
        {
            hit = {entry, {}, &solid};
            hit.normal[axis] = -std::copysign(1.0, direction[axis]);
        }
    }
    return hit.t < exit ? std::optional(hit) : std::nullopt;
}

/** The directions through an even spread of points on a disc of that sine, around an axis. */
double meanOverDisc(const osg::Vec3d& axis, double sine, int samples,
                    const std::function<double(const osg::Vec3d&)>& value)
{
    const osg::Matrixd turn = osg::Matrixd::rotate(osg::Vec3d(0, 0, 1), axis);
    double sum = 0.0;
    for (int i = 0; i < samples; ++i)
    {
        const double radius = sine * std::sqrt((i + 0.5) / samples), angle = 2.399963 * i;
        sum += value(osg::Vec3d(radius * std::cos(angle), radius * std::sin(angle), std::sqrt(1.0 - radius * radius)) *
                     turn);
    }
    return sum / samples;
}

}

std::optional<PathTracer::Hit> PathTracer::trace(const osg::Vec3d& origin, const osg::Vec3d& direction,
                                                 double end) const
{
    std::optional<Hit> nearest;
    for (const Solid& solid : solids)
        if (const std::optional<Hit> hit = hitOf(solid, origin, direction);
            hit && hit->t > 1e-7 && hit->t < (nearest ? nearest->t : end))
            nearest = hit;
    return nearest;
}

std::optional<osg::Vec3f> PathTracer::colorAlong(const osg::Vec3d& origin, const osg::Vec3d& direction,
                                                 int bounces) const
{
    const std::optional<Hit> hit = trace(origin, direction);
    if (!hit)
        return {};
    const osg::Vec3d point = origin + direction * hit->t;
    const auto openness = [&](const osg::Vec3d& axis, double sine, double end) {
        return meanOverDisc(axis, sine, samples,
                            [&](const osg::Vec3d& ray) { return trace(point, ray, end) ? 0.0 : 1.0; });
    };
    const osg::Vec3d sun = toSun / toSun.length();
    const double visibility =
        sunDiameter < 0.0 ? 1.0 : openness(sun, std::sin(osg::DegreesToRadians(sunDiameter / 2)), 1e9);
    const double occlusion = occlusionRadius > 0.0 ? openness(hit->normal, 1.0, occlusionRadius) : 1.0;
    osg::Vec3f color =
        hit->solid->color * ((ambient + sunlight * visibility * std::max(hit->normal * sun, 0.0)) * occlusion);
    if (const double f0 = hit->solid->reflectivity; f0 > 0.0)
    {
        const double cosine = -(direction * hit->normal);
        const auto reflectance = static_cast<float>(f0 + (1.0 - f0) * std::pow(1.0 - cosine, 5.0));
        const std::optional<osg::Vec3f> mirrored =
            bounces > 0 ? colorAlong(point, direction + hit->normal * (2.0 * cosine), bounces - 1) : std::nullopt;
        color = color * (1.0f - reflectance) + mirrored.value_or(osg::Vec3f()) * reflectance;
    }
    return color;
}

}
