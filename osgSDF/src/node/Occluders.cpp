#include <osgSDF/src/node/Occluders.h>

#include <osgSDF/src/node/CutCull.h>

#include <osgUtil/LineSegmentIntersector>

namespace osgSDF {
namespace {

/** From the space of the parent of a path's node. */
osg::Matrixd worldFromParent(const osg::NodePath& path, std::size_t index)
{
    return osg::computeLocalToWorld({path.begin(), path.begin() + static_cast<std::ptrdiff_t>(index)});
}

}

Occluders::Occluders(osg::Node& node, const osg::NodePath& sensorPath) : _sensorPath(sensorPath)
{
    // A Group that is in no scene only lists them.
    const osg::Group* list = node.asGroup();
    if (typeid(node) != typeid(osg::Group) || node.getNumParents() > 0 || isShared(&node))
        add(node);
    else
        for (unsigned i = 0; i < list->getNumChildren(); ++i)
            add(const_cast<osg::Node&>(*list->getChild(i)));
}

bool Occluders::isShared(const osg::Node* node) const
{
    return std::find(_sensorPath.begin(), _sensorPath.end(), node) != _sensorPath.end();
}

void Occluders::add(osg::Node& node)
{
    const auto sharedOf = [&](const osg::NodePath& path) {
        return std::count_if(path.begin(), path.end(), [&](const osg::Node* each) { return isShared(each); });
    };
    const osg::NodePathList paths = node.getParentalNodePaths();
    const auto best = std::max_element(paths.begin(), paths.end(),
                                       [&](const auto& a, const auto& b) { return sharedOf(a) < sharedOf(b); });
    _paths.push_back(best == paths.end() ? osg::NodePath{&node} : *best);
}

void Occluders::cull(osgUtil::CullVisitor& visitor) const
{
    const osg::Matrixd eyeFromWorld = osg::computeWorldToLocal(_sensorPath) * *visitor.getModelViewMatrix();
    for (const osg::NodePath& path : _paths)
        cullFrom(path, 0, eyeFromWorld, visitor);
}

void Occluders::cullFrom(const osg::NodePath& path, std::size_t index, const osg::Matrixd& eyeFromWorld,
                         osgUtil::CullVisitor& visitor) const
{
    osg::Node& node = *path[index];
    const bool isLast = index + 1 == path.size();
    auto* cut = dynamic_cast<CutNode*>(&node);
    // The state above the sensor is in force already.
    const osg::StateSet* state = isLast || node.asCamera() || isShared(&node) ? nullptr : node.getStateSet();
    if (state)
        visitor.pushStateSet(state);
    if (isLast || cut)
        visitor.pushModelViewMatrix(new osg::RefMatrix(worldFromParent(path, index) * eyeFromWorld),
                                    osg::Transform::RELATIVE_RF);
    const auto descend = [&] { cullFrom(path, index + 1, eyeFromWorld, visitor); };
    if (isLast)
        node.accept(visitor);
    else if (cut)
        cullCutNode(*cut, visitor, descend);
    else
        descend();
    if (isLast || cut)
        visitor.popModelViewMatrix();
    if (state)
        visitor.popStateSet();
}

bool Occluders::cross(const osg::Vec3d& start, const osg::Vec3d& end) const
{
    return std::any_of(_paths.begin(), _paths.end(), [&](const osg::NodePath& path) {
        Cutters cutters;
        for (std::size_t i = 0; i + 1 < path.size(); ++i)
            if (const std::optional<Cutter> cutter = Cutter::of(*path[i], worldFromParent(path, i)))
                cutters.push_back(*cutter);
        const osg::Matrixd matrix = worldFromParent(path, path.size() - 1), inverse = osg::Matrixd::inverse(matrix);
        const osg::ref_ptr<osgUtil::LineSegmentIntersector> line =
            new osgUtil::LineSegmentIntersector(start * inverse, end * inverse);
        line->setIntersectionLimit(cutters.empty() ? osgUtil::Intersector::LIMIT_ONE : osgUtil::Intersector::NO_LIMIT);
        line->setPrecisionHint(osgUtil::Intersector::USE_DOUBLE_CALCULATIONS);
        osgUtil::IntersectionVisitor visitor(line.get());
        path.back()->accept(visitor);
        return std::any_of(line->getIntersections().begin(), line->getIntersections().end(), [&](const auto& hit) {
            return std::none_of(cutters.begin(), cutters.end(), [&](const Cutter& cutter) {
                return cutter.removes(hit.getWorldIntersectPoint() * matrix * cutter.inverse);
            });
        });
    });
}

}
