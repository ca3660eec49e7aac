#pragma once

#include <osgSDF/ParameterOwner>
#include <osgSDF/src/node/FieldCache.h>
#include <osgSDF/src/node/Tessellate.h>
#include <osgSDF/src/render/passes/Renderer.h>

#include <osgUtil/IntersectionVisitor>

namespace osgSDF {

/** The one drawable of an SDFNode. It gives OSG the shape's bounds and triangles, and adds it to each frame. */
class ShapeDrawable : public osg::Drawable
{
public:
    ShapeDrawable();
    ShapeDrawable(const ShapeDrawable& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgSDF, ShapeDrawable);

    /** The node must be an SDFNode. */
    static ShapeDrawable& of(const osg::Geode& node)
    {
        return static_cast<ShapeDrawable&>(*const_cast<osg::Geode&>(node).getChild(0));
    }

    void setRootShape(Shape* shape);
    Shape* getRootShape() const { return _cache ? _cache->shape() : nullptr; }
    /** That whose expressions follow the time that it is given, or null. */
    void setOwner(ParameterOwner* owner) { _owner = owner; }
    void expressionsChanged();
    /** For messages. */
    void setNodeName(const std::string& name);

    void setSettings(const RenderSettings& settings);
    const RenderSettings& getSettings() const { return _settings; }

    /** Null unless the node is instanced. */
    const InstanceSet* getInstances() const { return _instances.get(); }
    /** These dirty the bound. The second makes the node instanced. */
    InstanceSet* setInstanced(bool isInstanced);
    InstanceSet& editInstances() { return *setInstanced(true); }

    /** Adds it to the frame, whatever CutNodes are above it. */
    void cull(osgUtil::CullVisitor& visitor);
    /** Null if there is nothing to draw. */
    std::shared_ptr<const Snapshot> snapshot();
    /** Null if there is no shape. */
    std::shared_ptr<const Field> field() const { return _cache ? _cache->field() : nullptr; }
    /** As the update traversal does. */
    void setTime(double time);
    /** Changes with the name and the settings. */
    unsigned revision() const { return _revision; }
    const std::string& getNodeName() const { return _nodeName; }
    /** Silent if `reason` is empty, or the same as last time. */
    void warnNotDrawn(const std::string& reason) const;

    /** For a LitScene, whose effects read the field within a band. Null if there is nothing to draw. */
    std::shared_ptr<const Snapshot> snapshotWithin(const NarrowBand& band);

    /** Empty if there is no shape. Safe from many threads, but not during an edit. */
    std::shared_ptr<const SolidSet> solids() const;
    /** The pose under `matrix` of each instance, or else of the shape itself. Singular ones are left out. */
    std::vector<PlacedInstance> copies(const SolidSet& set, const osg::Matrixd& matrix) const;

    using osg::Drawable::accept;
    using osg::Drawable::supports;
    /** Supplies a mesh at the default tolerance, cached until the next edit. osgUtil::Statistics gets nothing. */
    void accept(osg::PrimitiveFunctor& functor) const override;
    bool supports(const osg::PrimitiveFunctor& /*functor*/) const override { return true; }
    void accept(osg::NodeVisitor& visitor) override;
    osg::BoundingBox computeBoundingBox() const override;
    void compileGLObjects(osg::RenderInfo& renderInfo) const override;
    void releaseGLObjects(osg::State* state = nullptr) const override;

protected:
    ~ShapeDrawable() override;

private:
    /** Asks OSG for update traversals if the shape is animated, and for no frustum culling if it is endless. */
    void requestTraversals(bool isAnimated, bool isEndless);

    std::shared_ptr<FieldCache> _cache;
    std::unique_ptr<InstanceSet> _instances;
    ParameterOwner* _owner = nullptr;
    /** False only if none of the owner's expressions reads the time. */
    bool _mayReadTime = true;
    bool _isEndless = false;
    /** The name or a setting has changed. */
    bool _isSnapshotStale = false;
    unsigned _revision = 0;
    mutable std::mutex _mutex;
    std::shared_ptr<const Snapshot> _snapshot;
    std::string _nodeName;
    RenderSettings _settings;
    mutable std::mutex _meshMutex;
    /** The cached mesh, and the solids that it was made from. */
    mutable osg::ref_ptr<osg::Geometry> _mesh;
    mutable std::weak_ptr<const SolidSet> _meshSource;
    mutable std::string _lastWarning;
    mutable std::string _lastFieldWarning;
};

/** The intersector that is in the space of the current node, or null. */
osgUtil::Intersector* currentIntersector(osgUtil::IntersectionVisitor& visitor);

/** Replaces the visitor's handling of a Geode, which would test triangles. The node must be on the visitor's path. */
void intersect(osgUtil::IntersectionVisitor& visitor, osg::Geode& node);

}
