#pragma once

#include <osgSDF/src/bricks/TriangleBvh.h>
#include <osgSDF/src/bricks/TriangleTree.h>
#include <osgSDF/src/distance/SurfaceOctree.h>
#include <osgSDF/src/tree/Exactness.h>

// The two kinds of thing between which a clearance is measured. Points and lengths are in world space.

namespace osgSDF {

using LanePlaces = std::array<osg::Vec3d, laneCount>;
using LaneLengths = std::array<double, laneCount>;

class Body
{
public:
    /** Triangles that lie within `error` of the surface. `matrix` places the points that the hierarchy has. */
    struct Triangles
    {
        const TriangleBvh* bvh;
        osg::Matrixd matrix;
        double error;
    };

    virtual ~Body() = default;

    /** Around it. The radius may be infinite. */
    virtual osg::BoundingSphered bound() const = 0;
    /** Not for an endless body. Throws Error. */
    virtual Triangles triangles() const = 0;
    /** Signed, and about right. One that is over its limit may be too low, though not below that. */
    virtual LaneLengths distances(const LanePlaces& points, const LaneLengths& limits) const = 0;
    /** Exact. The normal is the gradient of the signed distance. */
    virtual std::optional<SurfacePoint> closestPoint(const osg::Vec3d& point) const = 0;
};

/** A coarse mesh of a finite solid in unit space, which is made when it is first needed. Thread-safe. */
class CoarseMesh
{
public:
    struct Made
    {
        TriangleBvh bvh;
        TriangleTree tree;
        double tolerance;
    };

    /** Always give it the same solid. Throws Error. */
    const Made& of(const SolidField& solid) const;

private:
    mutable std::mutex _mutex;
    mutable std::optional<Made> _made;
};

class SolidBody : public Body
{
public:
    /** Keeps references. */
    SolidBody(const SurfaceOctree& surface, const CoarseMesh& mesh, const Exactness& exactness,
              const UnitTransform& transform);

    osg::BoundingSphered bound() const override;
    Triangles triangles() const override;
    LaneLengths distances(const LanePlaces& points, const LaneLengths& limits) const override;
    std::optional<SurfacePoint> closestPoint(const osg::Vec3d& point) const override;

    bool isExactOutside() const { return _isRigid && _exactness.outside; }

private:
    const SurfaceOctree& _surface;
    const CoarseMesh& _mesh;
    Exactness _exactness;
    const UnitTransform& _transform;
    bool _isRigid;
};

/** Only a closed mesh has an inside. */
class MeshBody : public Body
{
public:
    /** `transform` is for the space of the hierarchy's points. Keeps references. */
    MeshBody(const TriangleBvh& bvh, const UnitTransform& transform) : _bvh(bvh), _transform(transform) {}

    osg::BoundingSphered bound() const override { return {_transform.origin, _bvh.box.radius() * _transform.maxScale}; }
    Triangles triangles() const override;
    LaneLengths distances(const LanePlaces& points, const LaneLengths& limits) const override;
    std::optional<SurfacePoint> closestPoint(const osg::Vec3d& point) const override;

    bool contains(const osg::Vec3d& point) const;

private:
    const TriangleBvh& _bvh;
    const UnitTransform& _transform;
    /** The triangle that was nearest last time, which is likely to be near again. */
    mutable std::uint32_t _lastNearest = 0;
};

}
