#pragma once

#include <osg/NodeVisitor>
#include <osg/Viewport>
#include <osgUtil/CullVisitor>

#include <functional>

namespace osgSDF {

/** Visits the drawables of a subgraph that a viewer would show, out of view too, and keeps their matrix. */
class SceneWalk : public osg::NodeVisitor
{
public:
    /** It takes the finest level of detail, and leaves Billboards unturned. */
    explicit SceneWalk(const osg::Matrixd& matrix);
    /** It chooses as the cull does. */
    SceneWalk(osgUtil::CullVisitor& cull, const osg::Matrixd& modelView);

    float getDistanceToViewPoint(const osg::Vec3& point, bool withLodScale) const override;

    using osg::NodeVisitor::apply;
    void apply(osg::Node& node) override;
    void apply(osg::Camera& camera) override;
    void apply(osg::Projection& /*projection*/) override {}
    void apply(osg::Transform& transform) override;
    void apply(osg::LOD& lod) override;
    void apply(osg::Billboard& billboard) override;
    void apply(osg::Drawable& drawable) override;

protected:
    /** Called for each node, with the matrix of its parent. It may leave out `descend`. */
    virtual void enter(osg::Node& /*node*/, const std::function<void()>& descend) { descend(); }
    /** Its matrix and its box are valid. */
    virtual void visit(osg::Drawable& drawable) = 0;

    const osg::Matrixd& matrix() const { return _matrix; }

private:
    void within(osg::Node& node, const std::function<void()>& descend);

    osg::Matrixd _matrix;
    /** Null if there is no view. */
    osgUtil::CullVisitor* _cull = nullptr;
};

}
