#include "Reference.h"

#include <osgSDF/Shapes>
#include <osgSDF/src/model/ShapeAccess.h>

#include <algorithm>

namespace test {
namespace {

using namespace osgSDF;

/** The union's value, and b's weight in its colour. */
std::pair<double, double> unite(double a, double b, const Combination* group)
{
    const double k = group ? group->getBlend() : 0.0;
    if (k == 0.0)
        return {std::min(a, b), b < a ? 1.0 : 0.0};
    if (group->getBlendKind() == BlendKind::Quadratic)
    {
        const double weight = std::clamp(0.5 + 0.5 * (a - b) / k, 0.0, 1.0);
        return {a + (b - a) * weight - k * weight * (1 - weight), weight};
    }
    if (group->getBlendKind() == BlendKind::Chamfer)
        return std::min({std::pair(a, 0.0), {b, 1.0}, {(a + b - k) / 2, 0.5}});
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
      _valueScale(smallest(shape.getScale())), _solid(isPrimitive(shape) ? solidOf(shape) : Distance())
{
    for (unsigned i = 0; shape.asOperator() && i < shape.asOperator()->getNumChildren(); ++i)
        _children.emplace_back(*shape.asOperator()->getChild(i));
}

Reference::Sample Reference::at(const osg::Vec3d& point, const osg::Vec4d& inherited) const
{
    const osg::Vec3d local = point * _localFromParent;
    const osg::Vec4d color = _shape.hasColor() ? osg::Vec4d(_shape.getColor()) : inherited;
    Sample sample{1e30, color, color};
    if (_solid)
    {
        sample.value = _solid(local);
    }
    else if (_kind == "Morph")
    {
        const double amount = static_cast<const Morph&>(_shape).getAmount();
        const Sample a = _children.at(0).at(local, color);
        const Sample b = _children.at(1).at(local, color);
        sample = {a.value + (b.value - a.value) * amount, a.color + (b.color - a.color) * amount,
                  a.uncutColor + (b.uncutColor - a.uncutColor) * amount};
    }
    else if (!_children.empty() && (dynamic_cast<const Combination*>(&_shape) || _kind == "Assembly"))
    {
        sample = combine(local, color);
    }
    else if (!_children.empty() && _kind == "Sweep")
    {
        // By ternary search, for a convex child that does not turn.
        const std::vector<osg::Vec3d> points = static_cast<const Sweep&>(_shape).getPoints();
        for (std::size_t i = 0; i < points.size(); ++i)
        {
            osg::Vec3d from = local - points[i], to = local - points[i > 0 ? i - 1 : 0];
            for (osg::Vec3d step; (step = (to - from) * 0.45).length() > 1e-11;)
                _children[0].value(from + step) < _children[0].value(to - step) ? to -= step : from += step;
            if (const Sample own = _children[0].at(from, color); own.value < sample.value)
                sample = own;
        }
    }
    else if (!_children.empty())
    {
        for (const osg::Vec3d& inner : pointsInChild(_shape, local))
            if (const Sample copy = _children[0].at(inner, color); copy.value < sample.value)
                sample = copy;
        sample.value = modified(_shape, local, sample.value);
    }
    sample.value *= _valueScale;
    return sample;
}

Reference::Sample Reference::combine(const osg::Vec3d& point, const osg::Vec4d& color) const
{
    const bool cuts = _kind == "Subtract";
    const double sign = _kind == "Union" || _kind == "Assembly" ? 1.0 : -1.0;
    Sample result = _children[0].at(point, color);
    for (std::size_t i = 1; i < _children.size(); ++i)
    {
        const Sample next = _children[i].at(point, cuts ? result.uncutColor : color);
        const auto [value, weight] = unite(sign * result.value, cuts ? next.value : sign * next.value,
                                           dynamic_cast<const Combination*>(&_shape));
        result.value = sign * value;
        result.color += (next.color - result.color) * weight;
        if (!cuts)
            result.uncutColor += (next.uncutColor - result.uncutColor) * weight;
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
                                       double tolerance, double lipschitz) const
{
    for (double t = 0.0; t < length;)
    {
        const double distance = value(origin + direction * t);
        if (distance < 0.0)
            return t;
        t += distance / lipschitz + tolerance;
    }
    return {};
}

}
