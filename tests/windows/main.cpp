// What the Windows build must do: open a scene, answer queries, export, and draw.

#include <osgSDF/FileNames>
#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <osg/ComputeBoundsVisitor>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

int failures = 0;

void check(bool isTrue, const char* what)
{
    std::cout << (isTrue ? "ok     " : "FAILED ") << what << std::endl;
    failures += isTrue ? 0 : 1;
}

struct ReadPicture : osg::Camera::DrawCallback
{
    void operator()(osg::RenderInfo& /*info*/) const override
    {
        image->readPixels(0, 0, 200, 200, GL_RGB, GL_UNSIGNED_BYTE);
    }
    osg::ref_ptr<osg::Image> image = new osg::Image;
};

osg::ref_ptr<osg::Image> pictureOf(osg::Node& scene)
{
    osgViewer::Viewer viewer;
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    viewer.setUpViewInWindow(50, 50, 200, 200);
    viewer.setSceneData(&scene);
    viewer.getCamera()->setViewMatrixAsLookAt({3, -5, 2.5}, {}, osg::Z_AXIS);
    const osg::ref_ptr<ReadPicture> reader = new ReadPicture;
    viewer.getCamera()->setFinalDrawCallback(reader);
    viewer.frame();
    viewer.frame();
    return reader->image;
}

}

int main()
{
    const std::string name = osgSDF::toFileName(std::filesystem::u8path("caf\xc3\xa9"));
    const osg::ref_ptr<osgSDF::Shape> part =
        osg::ref_ptr(new osgSDF::Glsl("float map(vec3 p) { return length(p) - 1.0; }")) -
        osg::ref_ptr(new osgSDF::Box({1, 1, 4}));
    check(osgDB::writeNodeFile(*osg::ref_ptr(new osgSDF::SDFNode(part)), name + ".osgt"), "saves");
    check(std::filesystem::exists(std::filesystem::u8path("caf\xc3\xa9.osgt")), "keeps the letters of the name");
    const auto node = osgDB::readRefFile<osgSDF::SDFNode>(name + ".osgt");
    check(node.valid(), "opens");
    if (!node)
        return 1;
    check(std::abs(osgSDF::Query(*node).getDistance({3, 0, 0}) - 2.0) < 1e-4, "gives a distance");
    check(osgDB::writeNodeFile(*node, name + ".stl"), "exports");
    const osg::ref_ptr<osg::Node> mesh = osgDB::readRefNodeFile(name + ".stl");
    osg::ComputeBoundsVisitor bounds;
    if (mesh)
        mesh->accept(bounds);
    check(std::abs(bounds.getBoundingBox().xMax() - 1.0f) < 0.01f, "has the right size");

    const osg::ref_ptr<osg::Image> ours = pictureOf(*node), twin = pictureOf(*osgSDF::tessellateScene(*node).scene);
    int lit = 0, unlike = 0;
    for (int i = 0; i < 200 * 200 && ours->valid() && twin->valid(); ++i)
    {
        const osg::Vec4 color = ours->getColor(i % 200, i / 200);
        lit += color.r() > 0.4f ? 1 : 0;
        unlike += (color - twin->getColor(i % 200, i / 200)).length() > 0.1f ? 1 : 0;
    }
    check(lit > 5000 && unlike < lit / 30, "draws as its mesh does");
    return failures;
}
