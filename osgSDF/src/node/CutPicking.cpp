#include <osgSDF/src/node/CutCull.h>

#include <osgSDF/src/bricks/Enclosure.h>
#include <osgSDF/src/node/Intersectors.h>
#include <osgSDF/src/node/MeshCache.h>
#include <osgSDF/src/node/SceneWalk.h>
#include <osgSDF/src/query/RayIntersection.h>

#include <osg/Billboard>

namespace osgSDF {
namespace {

using osgUtil::Intersector;

/** Whether a point of a CutNode's space is in the solids below it, before they are cut by it. */
class SolidSearch : public SceneWalk
{
public:
    SolidSearch(const osg::Vec3d& point, const osg::Vec3d& up) : SceneWalk(osg::Matrixd()), _point(point), _up(up) {}

    using SceneWalk::apply;
    void apply(osg::Billboard& /*billboard*/) override {}

    bool isInside() const { return _isInShape || _meshes.isInside(); }

private:
    void enter(osg::Node& node, const std::function<void()>& descend) override
    {
        const std::optional<Cutter> inner = Cutter::of(node, matrix());
        if (!inner || !inner->removes(_point * inner->inverse))
            descend();
    }

    void visit(osg::Drawable& drawable) override
    {
        if (dynamic_cast<ShapeDrawable*>(&drawable))
        {
            _isInShape |= Query(static_cast<SDFNode&>(*drawable.getParent(0)), matrix()).isInside(_point);
            return;
        }
        const osg::Matrixd inverse = osg::Matrixd::inverse(matrix());
        const osg::BoundingBoxd box = drawable.getBoundingBox();
        const osg::Vec3d local = _point * inverse;
        const auto [entry, exit] =
            clipToBox(local, osg::Matrixd::transform3x3(_up, inverse),
                      grown(box, 2e-3 * ((local - box.center()).length() + box.radius())), {-infinity, infinity});
        if (!(entry <= exit))
            return;
        const std::shared_ptr<const TriangleBvh> bvh = MeshCache::shared().bvhOf(drawable);
        _meshes.add(*bvh, VerticalLine(*bvh, _up, inverse), local);
    }

    osg::Vec3d _point, _up;
    Enclosure _meshes;
    bool _isInShape = false;
};

/** While the children are traversed, a line finds all hits, and has none from before. */
template <class Line>
class CutLine
{
public:
    using Hit = typename Line::Intersection;

    /** `position` is the member by which the line sorts its hits. It gets the distance times `scale`. */
    CutLine(Line& line, const Segment& segment, double Hit::*position, double scale)
        : _line(&line), _segment(segment), _position(position), _scale(scale), _limit(line.getIntersectionLimit())
    {
        _earlier.swap(line.getIntersections());
        line.setIntersectionLimit(Intersector::NO_LIMIT);
    }

    void finish(const Cutter& cutter, osgUtil::IntersectionVisitor& visitor)
    {
        typename Line::Intersections found;
        found.swap(_line->getIntersections());
        _line->getIntersections().swap(_earlier);
        _line->setIntersectionLimit(_limit);
        for (auto hit = found.begin(); hit != found.end();)
            hit = cutter.removes(hit->getWorldIntersectPoint() * cutter.inverse) ? found.erase(hit) : std::next(hit);
        addCaps(cutter, visitor, found);

        std::set<const osg::Drawable*> met;
        for (const Hit& hit : found)
            if (_limit == Intersector::NO_LIMIT ||
                (_limit == Intersector::LIMIT_ONE_PER_DRAWABLE ? met.insert(hit.drawable.get()).second
                                                               : &hit == &*found.begin()))
                _line->insertIntersection(hit);
    }

private:
    void addCaps(const Cutter& cutter, osgUtil::IntersectionVisitor& visitor, typename Line::Intersections& found) const
    {
        const std::shared_ptr<const SolidSet> set = cutter.drawable().solids();
        const osg::BoundingSphere bound = cutter.node->getBound();
        if (!set->whole || !bound.valid())
            return;
        const UnitTransform transform(set->field->tape.space, {});
        Segment segment = _segment;
        if (isEndless(set->field->box))
            segment.length = std::min(segment.length, (segment.start - bound.center()).length() + 2.0 * bound.radius());
        for (const SurfacePoint& crossing : intersectSegment(*set->whole, transform, segment, infinity, SIZE_MAX))
        {
            const osg::Vec3d normal = cutter.keepsInside() ? crossing.normal : -crossing.normal;
            SolidSearch search(crossing.point - normal * (8.0 * set->field->tape.epsilon * transform.maxScale),
                               cutter.up());
            search.setTraversalMask(visitor.getTraversalMask());
            search.setNodeMaskOverride(visitor.getNodeMaskOverride());
            const_cast<CutNode*>(cutter.node)->osg::Group::traverse(search);
            if (!search.isInside())
                continue;
            Hit hit;
            hit.*_position = crossing.distance * _scale;
            hit.nodePath = visitor.getNodePath();
            hit.drawable = &cutter.drawable();
            hit.matrix = visitor.getModelMatrix();
            hit.localIntersectionPoint = crossing.point;
            hit.localIntersectionNormal = normal;
            found.insert(hit);
        }
    }

    Line* _line;
    Segment _segment;
    double Hit::*_position;
    double _scale;
    Intersector::IntersectionLimit _limit;
    typename Line::Intersections _earlier;
};

}

void intersectCutNode(CutNode& node, osgUtil::IntersectionVisitor& visitor)
{
    const std::optional<Cutter> cutter =
        Cutter::of(node, visitor.getModelMatrix() ? osg::Matrixd(*visitor.getModelMatrix()) : osg::Matrixd());
    std::vector<std::function<void()>> finishers;
    const auto addLine = [&](auto& line, const auto&... rest) {
        using Line = std::decay_t<decltype(line)>;
        finishers.emplace_back([&, cut = CutLine<Line>(line, rest...)]() mutable { cut.finish(*cutter, visitor); });
    };
    if (cutter && currentIntersector(visitor) && !visitor.getDoDummyTraversal())
        forEachIntersector(*currentIntersector(visitor), addLine, [](Intersector& /*other*/) {});
    node.osg::Group::traverse(visitor);
    for (const std::function<void()>& finish : finishers)
        finish();
}

}
