#include <osgSDF/shape/Models.h>

#include <osgSDF/shape/OpenFile.h>

#include <osg/Camera>
#include <osg/Drawable>
#include <osg/TriangleFunctor>
#include <osgDB/ReadFile>

#include <algorithm>

namespace osgSDF {
namespace {

struct CornerList
{
    void operator()(const osg::Vec3& a, const osg::Vec3& b, const osg::Vec3& c)
    {
        if (corners.size() <= 3 * mostModelTriangles)
            corners.insert(corners.end(), {osg::Vec3d(isMirrored ? c : a) * matrix, osg::Vec3d(b) * matrix,
                                           osg::Vec3d(isMirrored ? a : c) * matrix});
    }

    osg::Matrixd matrix;
    bool isMirrored = false;
    std::vector<osg::Vec3d> corners;
};

/** Takes what a viewer shows from close by. */
struct Collector : osg::NodeVisitor
{
    Collector() : osg::NodeVisitor(TRAVERSE_ACTIVE_CHILDREN) {}

    void apply(osg::Camera& /*overlay*/) override {}
    void apply(osg::Drawable& drawable) override
    {
        list.matrix = osg::computeLocalToWorld(getNodePath());
        list.isMirrored = isMirroring(list.matrix);
        drawable.accept(list);
    }

    osg::TriangleFunctor<CornerList> list;
};

}

std::vector<osg::Vec3d> cornersOf(const osg::Node& model, const std::string& title)
{
    Collector collector;
    const_cast<osg::Node&>(model).accept(collector);
    std::vector<osg::Vec3d>& corners = collector.list.corners;
    if (corners.empty())
        throw ShapeProblem(title + " has no triangles.");
    if (corners.size() > 3 * mostModelTriangles)
        throw ShapeProblem(title + " has more than the limit of " + std::to_string(mostModelTriangles) + " triangles.");
    if (!std::all_of(corners.begin(), corners.end(), [](const osg::Vec3d& p) { return p.length() <= largestNumber; }))
        throw ShapeProblem(title + " has a vertex that is not a number, or is over 1e15.");
    return std::move(corners);
}

Entry modelEntry(const std::string& name, const osgDB::Options* options)
{
    const OpenFile file(name, options);
    const std::string title = "The model \"" + name + "\"";
    // It gets no options, since those of the scene say what kind of file that is.
    const osg::ref_ptr<osg::Node> model = osgDB::readRefNodeFile(file.path());
    if (!model)
        throw ShapeProblem(title + " cannot be read.");
    Entry entry{name};
    entry.corners = std::make_shared<const std::vector<osg::Vec3d>>(cornersOf(*model, title));
    return entry;
}

}
