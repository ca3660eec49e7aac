// Click to carve: each pick subtracts a ball from a block.

#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <osgViewer/Viewer>

#include <iostream>

namespace {

class Chisel : public osgGA::GUIEventHandler
{
public:
    explicit Chisel(osgSDF::Subtract* work) : _work(work) {}

    using osgGA::GUIEventHandler::handle;
    bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& view) override
    {
        const osg::Vec2 pointer(event.getX(), event.getY());
        if (event.getEventType() == osgGA::GUIEventAdapter::PUSH)
            _pushedAt = pointer;
        osgUtil::LineSegmentIntersector::Intersections hits;
        if (event.getEventType() != osgGA::GUIEventAdapter::RELEASE || pointer != _pushedAt ||
            !view.computeIntersections(event, hits))
            return false;

        std::cout << "Carving the " << osgSDF::getPart(*hits.begin())->getName() << std::endl;
        const osg::ref_ptr<osgSDF::Sphere> cut = new osgSDF::Sphere(0.2);
        cut->setName("hollow");
        cut->setPosition(hits.begin()->getLocalIntersectPoint());
        cut->setColor(osg::Vec3(1.0f, 0.9f, 0.7f));
        _work->addChild(cut.get());
        return false;
    }

private:
    osg::ref_ptr<osgSDF::Subtract> _work;
    osg::Vec2 _pushedAt;
};

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfcarve [osgviewer's window options]\nClick to carve, and drag to turn.\n";
        return 0;
    }
    const osg::ref_ptr<osgSDF::Box> block = new osgSDF::Box(osg::Vec3d(2, 2, 2));
    block->setName("block");
    block->setColor(osg::Vec3(0.9f, 0.3f, 0.1f));
    const osg::ref_ptr<osgSDF::Subtract> work = new osgSDF::Subtract;
    work->addChild(block.get());
    work->setBlend(0.03);

    osgViewer::Viewer viewer(arguments);
    viewer.setSceneData(new osgSDF::SDFNode(work));
    viewer.addEventHandler(new Chisel(work.get()));
    return viewer.run();
}
