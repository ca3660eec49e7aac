#pragma once

#include <osgSDF/src/node/CutShape.h>
#include <osgSDF/src/render/data/CutMeshes.h>

namespace osgSDF {

/** What a CutNode keeps between frames: the nodes that stand in for those it cuts, and the meshes of its caps. */
class CutCache
{
public:
    using Visit = std::function<void(ShapeDrawable& drawable, const osg::Matrixd& modelView)>;

    /**
     * Visits what is left of an SDFNode: itself, or stand-ins whose shapes have the cutters in them. The innermost
     * cutter's cache serves. `path` leads to the node. Throws Error.
     */
    void forEachPiece(ShapeDrawable& subject, const osg::Matrixd& modelView, const osg::NodePath& path,
                      const Cutters& cutters, double time, const Visit& visit);

    /** All the cutters as one finite shape, for meshes. Nothing if it cannot be drawn. Throws Error. */
    std::optional<DrawItem> cutterItem(const osg::NodePath& path, const Cutters& cutters, double time);
    /** The caps of the meshes below the innermost cutter, if there can be any. Throws Error. */
    std::optional<DrawItem> capsItem(DrawItem cutter, const Cutter& innermost, osgUtil::CullVisitor& cull);

    /** Ends a cull. Forgets what has long been unused. */
    void collectGarbage();
    void releaseGLObjects(osg::State* state);

    /** Is pushed around the CutNode's children, to find their leaves by. */
    const osg::ref_ptr<osg::StateSet> marker = new osg::StateSet;

private:
    struct StandIn
    {
        osg::ref_ptr<SDFNode> node = new SDFNode;
        CutShape shape = {};
        /** What the subject is wrapped in: an instance's colour, or a box that makes a cutter finite. */
        osg::ref_ptr<Shape> extra = {};
        osg::ref_ptr<Shape> clipped = {};
        std::optional<unsigned> revision = {};
        /** Of a cutter, when its form last changed. */
        std::weak_ptr<FieldCache> source = {};
        std::uint64_t form = 0;
        osg::Matrixd pose = {};
        std::uint64_t lastUse = 0;
    };

    /** `part` tells the stand-ins of one node apart. */
    StandIn& standInFor(const osg::NodePath& path, int part);
    ShapeDrawable& adopt(StandIn& standIn, Shape* shape, const ShapeDrawable& source, double time);
    /** The cutter's own drawable or, while it only moves, a copy at rest. `modelView` then makes up for that. */
    ShapeDrawable& atRest(const osg::NodePath& path, const Cutter& cutter, double time, osg::Matrixd& modelView);
    void forEachInstance(ShapeDrawable& subject, const osg::Matrixd& modelView, const osg::NodePath& path,
                         const Cutters& cutters, double time, const Visit& visit);

    /** Several cameras may be culled at once. */
    std::recursive_mutex _mutex;
    std::map<std::pair<osg::NodePath, int>, StandIn> _standIns;
    CutMeshes _meshes;
    std::uint64_t _culls = 0;
};

}
