#include "Orbit.h"

#include <sdfedit/document/Numbers.h>

#include <algorithm>

namespace sdfedit {
namespace {

/** The tangent of half the angle of view, as osgViewer derives it from the default DisplaySettings. */
constexpr double tanHalfFov = 0.26;

}

void Orbit::setRectangle(const osg::Vec2d& corner, const osg::Vec2d& size)
{
    _corner = corner;
    _size.set(std::max(size.x(), 1.0), std::max(size.y(), 1.0));
}

void Orbit::turn(double yaw, double pitch)
{
    _yaw += yaw;
    _pitch = std::clamp(_pitch + pitch, -90.0, 90.0);
    _isAlongAxis = false;
}

void Orbit::lookFrom(double yaw, double pitch)
{
    _yaw = yaw;
    _pitch = pitch;
    _isAlongAxis = std::fmod(yaw, 90.0) == 0.0 && std::fmod(pitch, 90.0) == 0.0;
}

void Orbit::togglePerspective()
{
    _wantsPerspective = !hasPerspective();
    _isAlongAxis = false;
}

void Orbit::pan(const osg::Vec2d& pixels)
{
    _center -= offsetAt(_corner + _size / 2.0 + pixels);
}

void Orbit::zoom(double factor, const osg::Vec2d& pixel)
{
    const double distance = std::clamp(_distance / factor, 1e-9, 1e12);
    _center += offsetAt(pixel) * (1.0 - distance / _distance);
    _distance = distance;
}

void Orbit::frame(const osg::BoundingSphered& bounds)
{
    if (!bounds.valid())
        return;
    _center = bounds.center();
    if (bounds.radius() > 0.0)
        _distance = bounds.radius() / std::sin(std::atan(tanHalfFov * std::min(1.0, _size.x() / _size.y())));
}

void Orbit::follow(const osg::BoundingSphered& before, const osg::BoundingSphered& after)
{
    if (!after.valid() || (before.valid() && std::abs(std::log(after.radius() / before.radius())) < 0.1))
        return;
    const double view = tanHalfFov * _distance * std::min(1.0, _size.x() / _size.y());
    const auto overflow = [&](const osg::BoundingSphered& one) {
        return ((one.center() - _center).length() + one.radius()) / view;
    };
    // Someone who has zoomed in on a detail keeps that view, unless the solid swallows the eye.
    const bool wasWhole = !before.valid() || overflow(before) < 1.5;
    const osg::Vec3d eye = _center + backward() * _distance;
    const bool swallows = after.contains(eye) && !before.contains(eye);
    if (swallows ||
        (wasWhole && (overflow(after) > 1.15 || (after.radius() < view / 8 && after.radius() < before.radius()))))
        frame({after.center(), 1.15 * after.radius()});
}

int Orbit::gridAxis() const
{
    const osg::Vec3d axis = backward();
    return hasPerspective() ? 2 : std::abs(axis.x()) > 0.9999 ? 0 : std::abs(axis.y()) > 0.9999 ? 1 : 2;
}

double Orbit::gridStep() const
{
    return powerOfTenBelow(_distance / 10.0);
}

osg::Quat Orbit::rotation() const
{
    return osg::Quat(osg::DegreesToRadians(90.0 - _pitch), osg::X_AXIS) *
           osg::Quat(osg::DegreesToRadians(_yaw), osg::Z_AXIS);
}

osg::Matrixd Orbit::viewMatrix() const
{
    return osg::Matrixd::translate(-_center) * osg::Matrixd(rotation().inverse()) *
           osg::Matrixd::translate(0, 0, -eyeDistance());
}

osg::Matrixd Orbit::projectionMatrix() const
{
    // OSG fits the near and far planes to the scene.
    const double top = tanHalfFov * _distance;
    const double right = top * _size.x() / _size.y();
    return hasPerspective() ? osg::Matrixd::frustum(-right, right, -top, top, _distance, 100.0 * _distance)
                            : osg::Matrixd::ortho(-right, right, -top, top, _distance, 100.0 * _distance);
}

double Orbit::pixelLength(const osg::Vec3d& point) const
{
    return 2.0 * tanHalfFov / _size.y() * (hasPerspective() ? _distance - (point - _center) * backward() : _distance);
}

std::optional<osg::Vec2d> Orbit::pixelOf(const osg::Vec3d& point) const
{
    const double length = pixelLength(point);
    if (length <= 0.0)
        return std::nullopt;
    const osg::Vec3d seen = rotation().inverse() * (point - _center) / length;
    return _corner + _size / 2.0 + osg::Vec2d(seen.x(), -seen.y());
}

osg::Vec3d Orbit::offsetAt(const osg::Vec2d& pixel) const
{
    const osg::Vec2d offset = (pixel - _corner - _size / 2.0) * pixelLength(_center);
    return rotation() * osg::Vec3d(offset.x(), -offset.y(), 0.0);
}

Orbit::Ray Orbit::rayThrough(const osg::Vec2d& pixel) const
{
    const osg::Vec3d target = _center + offsetAt(pixel);
    const osg::Vec3d start = (hasPerspective() ? _center : target) + backward() * eyeDistance();
    return {start, start + (target - start) * 1000.0};
}

std::optional<osg::Vec3d> Orbit::pointOnPlane(const osg::Vec2d& pixel, const osg::Vec3d& origin,
                                              const osg::Vec3d& normal) const
{
    const auto [start, end] = rayThrough(pixel);
    const double rate = (end - start) * normal, t = (origin - start) * normal / rate;
    const bool isSeen = std::abs(rate) > 0.02 * (end - start).length() * normal.length() && t > 0.0;
    return isSeen ? std::optional(start + (end - start) * t) : std::nullopt;
}

}
