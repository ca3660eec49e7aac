#include "Reference.h"

#include <osgSDF/Shapes>

#include <osg/Vec2d>

#include <algorithm>

namespace test {
namespace {

using namespace osgSDF;

double smallest(const osg::Vec3d& v)
{
    return std::min({std::abs(v.x()), std::abs(v.y()), std::abs(v.z())});
}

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

double toPrimitive(const osg::Vec3d& p, const Shape& shape, std::string_view kind)
{
    if (kind == "Sphere")
        return p.length() - static_cast<const Sphere&>(shape).getRadius();
    if (kind == "Box")
        return toBox(p, static_cast<const Box&>(shape));
    const osg::Vec2d profile(std::hypot(p.x(), p.y()), p.z());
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
    if (const auto* torus = dynamic_cast<const Torus*>(&shape))
        return (profile - osg::Vec2d(torus->getMajorRadius(), 0)).length() - torus->getMinorRadius();
    const osg::Vec3d radii = dynamic_cast<const Ellipsoid&>(shape).getRadii();
    return (osg::componentDivide(p, radii).length() - 1) * smallest(radii);
}

/** The union, and b's share of it. */
std::pair<double, double> unite(double a, double b, const Combination& group)
{
    const double k = group.getBlend();
    if (k == 0.0)
        return {std::min(a, b), b < a ? 1.0 : 0.0};
    if (group.getBlendKind() == BlendKind::Quadratic)
    {
        const double share = std::clamp(0.5 + 0.5 * (a - b) / k, 0.0, 1.0);
        return {a + (b - a) * share - k * share * (1 - share), share};
    }
    const double least = std::min(a, b);
    const double weightA = std::exp2((least - a) / k);
    const double weightB = std::exp2((least - b) / k);
    return {least - k * std::log2(weightA + weightB), weightB / (weightA + weightB)};
}

}

osg::Matrixd matrixOf(const Shape& shape)
{
    const osg::Vec3d angles = shape.getRotation() * osg::PI / 180;
    return osg::Matrixd::scale(shape.getScale()) *
           osg::Matrixd::rotate(angles.x(), osg::X_AXIS, angles.y(), osg::Y_AXIS, angles.z(), osg::Z_AXIS) *
           osg::Matrixd::translate(shape.getPosition());
}

Reference::Reference(const Shape& shape)
    : _shape(shape), _kind(shape.className()), _localFromParent(osg::Matrixd::inverse(matrixOf(shape))),
      _valueScale(smallest(shape.getScale()))
{
    for (unsigned i = 0; shape.asOperator() && i < shape.asOperator()->getNumChildren(); ++i)
        _children.emplace_back(*shape.asOperator()->getChild(i));
}

Reference::Sample Reference::at(const osg::Vec3d& point, const osg::Vec4d& inherited) const
{
    osg::Vec3d local = point * _localFromParent;
    const osg::Vec4d color = _shape.hasColor() ? osg::Vec4d(_shape.getColor()) : inherited;
    Sample sample{1e30, color, color};
    if (!_shape.asOperator())
    {
        sample.value = toPrimitive(local, _shape, _kind);
    }
    else if (!_children.empty() && _kind == "Mirror")
    {
        for (int axis = 0; axis < 3; ++axis)
            if (static_cast<const Mirror&>(_shape).getAxes() & (1u << axis))
                local[axis] = std::abs(local[axis]);
        sample = _children[0].at(local, color);
    }
    else if (!_children.empty())
    {
        sample = fold(local, color);
    }
    sample.value *= _valueScale;
    return sample;
}

Reference::Sample Reference::fold(const osg::Vec3d& point, const osg::Vec4d& color) const
{
    const bool cuts = _kind == "Subtract";
    const double sign = _kind == "Union" ? 1.0 : -1.0;
    Sample result = _children[0].at(point, color);
    for (std::size_t i = 1; i < _children.size(); ++i)
    {
        const Sample next = _children[i].at(point, cuts ? result.body : color);
        const auto [value, share] =
            unite(sign * result.value, cuts ? next.value : sign * next.value, static_cast<const Combination&>(_shape));
        result.value = sign * value;
        result.color += (next.color - result.color) * share;
        if (!cuts)
            result.body += (next.body - result.body) * share;
    }
    return result;
}

osg::Vec3d Reference::gradient(const osg::Vec3d& point) const
{
    constexpr double step = 1e-6;
    const auto along = [&](const osg::Vec3d& axis) {
        return (value(point + axis * step) - value(point - axis * step)) / (2 * step);
    };
    return {along(osg::X_AXIS), along(osg::Y_AXIS), along(osg::Z_AXIS)};
}

std::optional<double> Reference::trace(const osg::Vec3d& origin, const osg::Vec3d& direction, double length,
                                       double tolerance) const
{
    for (double t = 0.0; t < length;)
    {
        const double distance = value(origin + direction * t);
        if (distance < 0.0)
            return t;
        t += distance + tolerance;
    }
    return {};
}

}
