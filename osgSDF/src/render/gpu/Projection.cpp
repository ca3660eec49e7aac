#include <osgSDF/src/render/gpu/Projection.h>

#include <osgSDF/src/model/Transform.h>
#include <osgSDF/src/util/Vectors.h>

namespace osgSDF {
namespace {

double largest(const osg::Vec3d& v)
{
    return std::max({std::abs(v.x()), std::abs(v.y()), std::abs(v.z())});
}

/** The same plane or homogeneous point, at a size that a float can hold. */
osg::Vec4d rescaled(const osg::Vec4d& v)
{
    return v * (1.0 / std::max({largest(xyz(v)), std::abs(v.w()), 1e-300}));
}

bool looksTowardsLesserZ(const Projection& projection, const osg::Vec4d& pointPerZ)
{
    const osg::Matrixd& p = projection.matrix;
    // A plain perspective looks away from its eye, whatever the depth test. Others look the way that it prefers.
    if (p(0, 3) == 0.0 && p(1, 3) == 0.0 && p(2, 3) != 0.0)
        return pointPerZ.w() > 0.0;
    return projection.doesGreaterDepthWin != (projection.depthRange[1] < projection.depthRange[0]);
}

}

RayGenerator::RayGenerator(const Projection& projection)
{
    const osg::Matrixd& p = projection.matrix;
    osg::Matrixd inverse;
    _isValid = inverse.invert_4x4(p) && inverse.valid() && projection.viewport[2] > 0 && projection.viewport[3] > 0;
    const auto column = [&](int j) { return osg::Vec4d(p(0, j), p(1, j), p(2, j), p(3, j)); };
    const auto row = [&](int i) { return osg::Vec4d(inverse(i, 0), inverse(i, 1), inverse(i, 2), inverse(i, 3)); };
    _clipX = column(0);
    _clipY = column(1);
    _clipZ = column(2);
    _clipW = column(3);

    _windowScale.set(0.5 * projection.viewport[2], (projection.isUpsideDown ? -0.5 : 0.5) * projection.viewport[3]);
    _windowCenter.set(projection.viewport[0] + 0.5 * projection.viewport[2],
                      projection.viewport[1] + 0.5 * projection.viewport[3]);
    _pointPerX = row(0) / _windowScale.x();
    _pointPerY = row(1) / _windowScale.y();
    _pointPerZ = row(2);
    _pointAtPixelZero = row(3) - _pointPerX * _windowCenter.x() - _pointPerY * _windowCenter.y();

    const double lowestZ = projection.isDepthZeroToOne ? 0.0 : -1.0;
    _depthScale = (projection.depthRange[1] - projection.depthRange[0]) / (1.0 - lowestZ);
    _clipDepth = _clipZ * _depthScale + _clipW * (projection.depthRange[0] - lowestZ * _depthScale);
    _depthAtInfinity = _clipW.z() == 0.0 ? 0.0 : _clipDepth.z() / _clipW.z();
    _clipDepth -= _clipW * _depthAtInfinity;

    const bool isReversed = looksTowardsLesserZ(projection, _pointPerZ);
    _eyeSign = isReversed ? 1.0 : -1.0;
    _doesNearerWin = isReversed == (_depthScale > 0.0) ? projection.doesGreaterDepthWin : projection.doesLesserDepthWin;
    _nearZ = isReversed ? 1.0 : lowestZ;
    _nearPlane = _clipZ - _clipW * lowestZ;
    _farPlane = _clipW - _clipZ;
    if (isReversed)
        std::swap(_nearPlane, _farPlane);
    const osg::Vec4d everywhere(0, 0, 0, 1);
    if (projection.isDepthClamped || projection.logDepthFar > 0.0)
    {
        _nearPlane = _clipW;
        _farPlane = projection.isDepthClamped ? everywhere : everywhere * projection.logDepthFar - _clipW;
    }
}

std::optional<ViewUniforms> RayGenerator::view(const osg::Matrixd& modelView, const UnitSpace& scene) const
{
    // Where scene space's origin and axes lie in eye space.
    const osg::Vec3d origin = scene.center * modelView;
    const Linear axes = Linear::scaling(scene.scale) * Linear{axesOf(modelView)};
    const auto& [x, y, z] = axes.rows;
    const double volume = x * (y ^ z);
    if (!_isValid || !(std::abs(volume) > 1e-13 * largest(x) * largest(y) * largest(z)) || origin.isNaN())
        return {};
    const Linear inverse{{(y ^ z) / volume, (z ^ x) / volume, (x ^ y) / volume}};
    const auto plane = [&](const osg::Vec4d& p) { return osg::Vec4d(axes * xyz(p), xyz(p) * origin + p.w()); };
    const auto point = [&](const osg::Vec4d& p) { return osg::Vec4d(inverse * (xyz(p) - origin * p.w()), p.w()); };

    // Rays start as near to the shape as can be, so that floats serve however small or far it is.
    const osg::Vec4d clipX = plane(_clipX);
    const osg::Vec4d clipY = plane(_clipY);
    const osg::Vec4d clipW = plane(_clipW);
    const bool isAhead = clipW.w() > 4.0 * largest(xyz(clipW));
    const auto onScreen = [&](double clip) { return isAhead ? std::clamp(clip / clipW.w(), -1.0, 1.0) : 0.0; };
    const double pixelX = static_cast<int>(_windowCenter.x() + _windowScale.x() * onScreen(clipX.w()));
    const double pixelY = static_cast<int>(_windowCenter.y() + _windowScale.y() * onScreen(clipY.w()));
    const double startZ = isAhead ? (xyz(_clipZ) * origin + _clipZ.w()) / clipW.w() : _nearZ;
    const osg::Vec4d start = point(_pointAtPixelZero + _pointPerX * pixelX + _pointPerY * pixelY + _pointPerZ * startZ);
    const osg::Vec4d perX = point(_pointPerX);
    const osg::Vec4d perY = point(_pointPerY);
    const osg::Vec4d perZ = point(_pointPerZ);
    const osg::Vec4d eye = rescaled(perZ * _eyeSign);
    const auto heading = [&](const osg::Vec4d& p) { return xyz(p) * eye.w() - xyz(eye) * p.w(); };
    const double toUnitLength = 1.0 / largest(heading(start));
    const double pixelsPerLength =
        std::max(xyz(clipX).length() * _windowScale.x(), xyz(clipY).length() * std::abs(_windowScale.y()));

    ViewUniforms view{};
    view.point = start;
    view.pointPerX = perX;
    view.pointPerY = perY;
    view.pointPerDepth = perZ / (_depthScale == 0.0 ? 1e-12 : _depthScale);
    view.direction = heading(start) * toUnitLength;
    view.directionPerX = heading(perX) * toUnitLength;
    view.directionPerY = heading(perY) * toUnitLength;
    view.referencePixel = osg::Vec2d(pixelX, pixelY);
    view.footprint = 1.0 / pixelsPerLength;
    view.clipX = clipX;
    view.clipY = clipY;
    view.clipDepth = plane(_clipDepth);
    view.clipZ = plane(_clipZ);
    view.clipW = clipW;
    view.nearPlane = rescaled(plane(_nearPlane));
    view.farPlane = rescaled(plane(_farPlane));
    view.eye = eye;
    const double normalScale =
        1.0 / std::max({largest(inverse.rows[0]), largest(inverse.rows[1]), largest(inverse.rows[2])});
    for (int i = 0; i < 3; ++i)
    {
        view.eyeFromScene[i] = osg::Vec4d(x[i], y[i], z[i], origin[i]);
        view.eyeNormalFromScene[i] =
            osg::Vec3d(inverse.rows[0][i], inverse.rows[1][i], inverse.rows[2][i]) * normalScale;
    }
    view.inverseScale = 1.0 / normalScale;
    view.depthAtInfinity = _depthAtInfinity;
    return view;
}

}
