#include <osgSDF/src/distance/Bodies.h>

#include <osgSDF/src/distance/ClosestPoint.h>
#include <osgSDF/src/mesh/extract/Mesher.h>

namespace osgSDF {
namespace {

/** In unit space, where a shape is about 1.8 across. */
constexpr double usualTolerance = 1.5e-3, minTolerance = 2e-4;

osg::Matrixd matrixOf(const UnitTransform& transform)
{
    return transform.worldFromUnit * osg::Matrixd::translate(transform.origin);
}

}

const CoarseMesh::Made& CoarseMesh::of(const SolidField& solid) const
{
    const std::lock_guard lock(_mutex);
    if (_made)
        return *_made;
    double tolerance = std::clamp(solid.tape.thinnestLeaf / 3.0, minTolerance, usualTolerance);
    const ContourMesh mesh = meshForDistances(solid, grown(solid.box, 4.0 * tolerance), tolerance);
    std::vector<Triangle> triangles = mesh.triangles();
    const auto size = static_cast<float>(0.5 * tolerance);
    for (const osg::Vec3f& speck : mesh.specks)
        triangles.push_back({speck, speck + osg::X_AXIS * size, speck + osg::Y_AXIS * size});
    std::vector<osg::Vec3d> corners;
    for (const Triangle& triangle : triangles)
        corners.insert(corners.end(), triangle.begin(), triangle.end());
    return _made.emplace(Made{TriangleBvh(*TriangleBvh::geometryOf(corners)), TriangleTree(triangles), tolerance});
}

SolidBody::SolidBody(const SurfaceOctree& surface, const CoarseMesh& mesh, const Exactness& exactness,
                     const UnitTransform& transform)
    : _surface(surface), _mesh(mesh), _exactness(exactness), _transform(transform),
      _isRigid(transform.maxScale < 1.000001 * transform.minScale)
{
}

osg::BoundingSphered SolidBody::bound() const
{
    const osg::BoundingBoxd& box = _surface.solid().box;
    return isEndless(box) ? osg::BoundingSphered(_transform.origin, infinity)
                          : osg::BoundingSphered(_transform.toWorld(box.center()), box.radius() * _transform.maxScale);
}

Body::Triangles SolidBody::triangles() const
{
    const CoarseMesh::Made& made = _mesh.of(_surface.solid());
    return {&made.bvh, osg::Matrixd::translate(made.bvh.box.center()) * matrixOf(_transform),
            made.tolerance * _transform.maxScale};
}

LaneLengths SolidBody::distances(const LanePlaces& points, const LaneLengths& limits) const
{
    const SolidField& solid = _surface.solid();
    const LanePoints inUnit = lanePoints([&](int i) -> osg::Vec3f { return _transform.toUnit(points[i]); });
    const Lanes bounds = solid.distanceBound(inUnit);
    LaneLengths result{};
    std::optional<Lanes> toMesh;
    for (int i = 0; i < laneCount; ++i)
    {
        result[i] = bounds[i] * _transform.minScale;
        if ((_isRigid && (result[i] > 0.0 ? _exactness.outside : _exactness.inside)) ||
            result[i] > std::max(limits[i], 0.0))
            continue;
        if (!_isRigid || isEndless(solid.box))
        {
            result[i] =
                i > 0 && points[i] == points[i - 1] ? result[i - 1] : findDistance(_surface, _transform, points[i]);
            continue;
        }
        const CoarseMesh::Made& made = _mesh.of(solid);
        if (!toMesh)
            toMesh = made.tree.nearest(inUnit).distance;
        // On a face, the field is the more exact of the two.
        if ((*toMesh)[i] > std::abs(bounds[i]) + made.tolerance)
            result[i] = std::copysign((*toMesh)[i], bounds[i]) * _transform.minScale;
    }
    return result;
}

std::optional<SurfacePoint> SolidBody::closestPoint(const osg::Vec3d& point) const
{
    return findClosestPoint(_surface, _transform, point);
}

Body::Triangles MeshBody::triangles() const
{
    return {&_bvh, matrixOf(_transform), 0.0};
}

LaneLengths MeshBody::distances(const LanePlaces& points, const LaneLengths& /*limits*/) const
{
    LaneLengths result{};
    for (int i = 0; i < laneCount; ++i)
        result[i] = i > 0 && points[i] == points[i - 1] ? result[i - 1] : closestPoint(points[i]).value().distance;
    return result;
}

bool MeshBody::contains(const osg::Vec3d& point) const
{
    const osg::Vec3d local = _transform.toUnit(point) + _bvh.box.center();
    return _bvh.isClosed && _bvh.box.contains(local) && _bvh.crossings(local, {0.2131, 0.3917, 0.8951}) != 0;
}

std::optional<SurfacePoint> MeshBody::closestPoint(const osg::Vec3d& point) const
{
    const osg::Vec3d local = _transform.toUnit(point);
    const auto offsetsOf = [&](std::uint32_t triangle) {
        std::array<osg::Vec3d, 3> corners = _bvh.corners(triangle);
        for (osg::Vec3d& corner : corners)
            corner = osg::Matrixd::transform3x3(corner - local, _transform.worldFromUnit);
        return corners;
    };
    const auto distanceTo = [&](std::uint32_t node) {
        return (clampedTo(_bvh.node(node).box, local) - local).length() * _transform.minScale;
    };
    osg::Vec3d best = nearestIn(offsetsOf(_lastNearest));
    for (std::vector<std::pair<double, std::uint32_t>> pending{{0.0, 0}}; !pending.empty();)
    {
        const auto [least, index] = pending.back();
        pending.pop_back();
        if (least * least >= best.length2())
            continue;
        const TriangleBvh::Node node = _bvh.node(index);
        for (std::uint32_t i = node.first; i < node.end; ++i)
            if (const osg::Vec3d found = nearestIn(offsetsOf(i)); found.length2() < best.length2())
                std::tie(best, _lastNearest) = std::pair(found, i);
        if (node.first < node.end)
            continue;
        const std::uint32_t second = _bvh.node(index + 1).skip;
        const std::pair a(distanceTo(index + 1), index + 1), b(distanceTo(second), second);
        pending.insert(pending.end(), {std::max(a, b), std::min(a, b)});
    }
    const double side = contains(point) ? -1.0 : 1.0;
    const auto [a, b, c] = offsetsOf(_lastNearest);
    const bool isOnIt = best.length() < 1e-9 * bound().radius();
    return SurfacePoint{point + best, safeNormalize(isOnIt ? (b - a) ^ (c - a) : best * -side), side * best.length()};
}

}
