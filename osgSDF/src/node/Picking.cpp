#include <osgSDF/src/node/ShapeDrawable.h>

#include <osgSDF/src/node/Intersectors.h>
#include <osgSDF/src/query/RayIntersection.h>

#include <osgUtil/PlaneIntersector>
#include <osgUtil/PolytopeIntersector>

namespace osgSDF {
namespace {

using osgUtil::IntersectionVisitor;
using osgUtil::Intersector;
using Planes = osg::Polytope::PlaneList;

// OSG has no getters for these protected members, so they are read through pointers to members.

struct VisitorAccess : IntersectionVisitor
{
    static Intersector* current(IntersectionVisitor& visitor)
    {
        const IntersectorStack& stack = visitor.*&VisitorAccess::_intersectorStack;
        return stack.empty() ? nullptr : stack.back().get();
    }
};

struct PolytopeAccess : osgUtil::PolytopeIntersector
{
    static Planes planes(PolytopeIntersector& intersector)
    {
        return (intersector.*&PolytopeAccess::_polytope).getPlaneList();
    }
};

struct PlaneAccess : osgUtil::PlaneIntersector
{
    static Planes planes(PlaneIntersector& intersector)
    {
        Planes all = (intersector.*&PlaneAccess::_polytope).getPlaneList();
        all.insert(all.end(), 2, intersector.*&PlaneAccess::_plane);
        all.back().flip();
        return all;
    }
};

/** The bounding box of a polytope that is clipped to a finite box, by enumerating its vertices. */
osg::BoundingBoxd boundPolytope(Planes planes, const osg::BoundingBoxd& box)
{
    for (int axis = 0; axis < 3; ++axis)
    {
        osg::Vec3d normal;
        normal[axis] = 1.0;
        planes.insert(planes.end(), {{normal, -box._min[axis]}, {-normal, box._max[axis]}});
    }
    for (osg::Plane& plane : planes)
        plane.makeUnitLength();
    osg::BoundingBoxd corners;
    for (std::size_t i = 0; i < planes.size() * planes.size() * planes.size(); ++i)
    {
        const auto pick = [&](std::size_t index) {
            const osg::Plane& plane = planes[index % planes.size()];
            return HalfSpace{-plane.getNormal(), plane[3]};
        };
        const std::optional<osg::Vec3d> corner =
            intersectPlanes(pick(i), pick(i / planes.size()), pick(i / planes.size() / planes.size()));
        if (corner && std::all_of(planes.begin(), planes.end(),
                                  [&](const osg::Plane& p) { return p.distance(*corner) > -1e-9 * box.radius(); }))
            corners.expandBy(*corner);
    }
    return corners;
}

class Picker
{
public:
    Picker(IntersectionVisitor& visitor, ShapeDrawable& drawable)
        : _visitor(visitor), _drawable(drawable), _set(drawable.solids())
    {
    }

    void pick(Intersector& intersector)
    {
        forEachIntersector(
            intersector, [this](auto& line, const auto&... rest) { this->pickLine(line, rest...); },
            [this](Intersector& other) { pickTriangles(other); });
    }

private:
    using InstanceHit = std::pair<SurfacePoint, unsigned>;

    std::vector<InstanceHit> intersectAll(const Segment& segment, std::size_t maxHits) const
    {
        const Field& field = *_set->field;
        const InstanceSet* instances = _drawable.getInstances();
        const double maxDistance = _drawable.getSettings().getMaxDistance() / field.tape.space.scale;
        std::vector<InstanceHit> all;
        const auto add = [&](const osg::Matrixd& matrix, unsigned instance) {
            const UnitTransform transform(field.tape.space, matrix);
            for (std::size_t i = 0; i < _set->solids.size() && !transform.isSingular(); ++i)
                for (const SurfacePoint& hit :
                     intersectSegment(_set->solids[i], transform, segment, maxDistance, maxHits))
                    all.emplace_back(hit, instance);
        };
        if (!instances)
            add({}, 0);
        for (unsigned i = 0; instances && !isEndless(field.box) && i < instances->all().size(); ++i)
        {
            // A bounding-sphere test rejects most instances before their matrix is inverted.
            const osg::Matrixd& m = instances->all()[i].matrix;
            const double maxScale = std::sqrt(std::inner_product(m.ptr(), m.ptr() + 12, m.ptr(), 0.0));
            if (segment.sphereEntry(field.box.center() * m, maxScale * field.box.radius()) < infinity)
                add(m, i);
        }
        std::sort(all.begin(), all.end(),
                  [](const InstanceHit& a, const InstanceHit& b) { return a.first.distance < b.first.distance; });
        all.resize(std::min(all.size(), maxHits));
        return all;
    }

    /** `position` is the member by which the intersector sorts its hits. It gets the distance times `scale`. */
    template <class Line>
    void pickLine(Line& line, const Segment& segment, double Line::Intersection::*position, double scale)
    {
        for (const auto& [found, instance] :
             intersectAll(segment, line.getIntersectionLimit() == Intersector::NO_LIMIT ? SIZE_MAX : 1))
        {
            typename Line::Intersection hit;
            hit.*position = found.distance * scale;
            hit.nodePath = _visitor.getNodePath();
            hit.drawable = &_drawable;
            hit.matrix = _visitor.getModelMatrix();
            hit.localIntersectionPoint = found.point;
            hit.localIntersectionNormal = found.normal;
            hit.primitiveIndex = instance;
            line.insertIntersection(hit);
        }
    }

    /** Any other intersector is given a mesh. */
    void pickTriangles(Intersector& intersector)
    {
        auto* polytope = dynamic_cast<osgUtil::PolytopeIntersector*>(&intersector);
        auto* slice = dynamic_cast<osgUtil::PlaneIntersector*>(&intersector);
        const Field& field = *_set->field;
        if (!isEndless(field.box) || (!polytope && !slice))
            return intersector.intersect(_visitor, &_drawable);

        // An endless shape is meshed only around the polytope, with a margin so that the cut faces are not hit.
        const osg::BoundingBoxd limits =
            field.box.intersect(grown(field.regionOfInterest, _drawable.getSettings().getMaxDistance()));
        const osg::BoundingBoxd region =
            boundPolytope(polytope ? PolytopeAccess::planes(*polytope) : PlaneAccess::planes(*slice), limits);
        if (!region.valid())
            return;
        TessellationSettings settings{4e-3 * region.radius(), grown(region, 0.02 * region.radius()), {}};
        settings.hasColorDetail = false;
        if (const osg::ref_ptr<osg::Geometry> mesh =
                withFloatVertices(tessellate(*_set, _drawable.copies(*_set, {}), settings).geometry.get(), {}))
            intersector.intersect(_visitor, mesh.get());
    }

    IntersectionVisitor& _visitor;
    ShapeDrawable& _drawable;
    std::shared_ptr<const SolidSet> _set;
};

}

Intersector* currentIntersector(IntersectionVisitor& visitor)
{
    return VisitorAccess::current(visitor);
}

void intersect(IntersectionVisitor& visitor, osg::Geode& node)
{
    Intersector* intersector = currentIntersector(visitor);
    // getBound() comes first because it turns culling off for an endless shape, and enter() reads that flag.
    if (!intersector || !node.getBound().valid() || !intersector->enter(node))
        return;
    if (!visitor.getDoDummyTraversal())
        Picker(visitor, ShapeDrawable::of(node)).pick(*intersector);
    intersector->leave();
}

}
