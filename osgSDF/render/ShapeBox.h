#pragma once

#include <osgSDF/render/LiveModel.h>
#include <osgSDF/render/Technique.h>
#include <osgSDF/shape/NodeSettings.h>

#include <osg/Drawable>

namespace osgSDF {

/** The one drawable of an SDFNode: it has the shape's box, and hands the shape to each frame. */
class ShapeBox : public osg::Drawable
{
public:
    ShapeBox();
    ShapeBox(const ShapeBox& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgSDF, ShapeBox);

    void setRootShape(Shape* shape);
    Shape* getRootShape() const { return _live ? _live->shape() : nullptr; }
    /** For messages. */
    void setNodeName(const std::string& name);

    void setMaxDistance(double distance);

    /** Null unless the node is instanced. */
    const InstanceSet* getInstances() const { return _instances.get(); }
    /** Makes the node instanced, and dirties the bound. */
    InstanceSet& editInstances();
    void dropInstances();

    using osg::Drawable::accept;
    void accept(osg::NodeVisitor& visitor) override;
    osg::BoundingBox computeBoundingBox() const override;
    void releaseGLObjects(osg::State* state = nullptr) const override;

protected:
    ~ShapeBox() override;

private:
    void cull(osgUtil::CullVisitor& visitor);
    std::shared_ptr<const Snapshot> snapshot();
    /** Asks OSG for what the shape now needs: updates if it is animated, and no culling if it is endless. */
    void requestTraversals(bool isAnimated, bool isEndless);
    void report(const std::string& refusal) const;

    std::shared_ptr<LiveModel> _live;
    std::unique_ptr<InstanceSet> _instances;
    std::string _nodeName;
    double _maxDistance = maxDistanceSetting().defaults[0];
    bool _isEndless = false;
    mutable std::mutex _mutex;
    std::shared_ptr<const Snapshot> _snapshot;
    mutable std::string _lastRefusal;
};

}
