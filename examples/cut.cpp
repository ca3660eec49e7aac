// Moves a cutter through any model.

#include <osgSDF/CutNode>
#include <osgSDF/Shapes>

#include <osg/ShapeDrawable>
#include <osgDB/ReadFile>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfcut [osgviewer's window options] [--inside] [MODEL]\n";
        return 0;
    }
    osgViewer::Viewer viewer(arguments);
    const osg::ref_ptr<osgSDF::CutNode> cut = new osgSDF::CutNode;
    cut->setKeep(arguments.read("--inside") ? osgSDF::Keep::Inside : osgSDF::Keep::Outside);
    const osg::ref_ptr<osg::Node> model =
        arguments.argc() > 1 ? osgDB::readRefNodeFiles(arguments) : new osg::ShapeDrawable(new osg::Box({}, 2.0f));
    if (!model)
        return 1;
    cut->addChild(model);

    const osg::BoundingSphere bound = model->getBound();
    const osg::ref_ptr<osgSDF::Sphere> ball = new osgSDF::Sphere(0.35 * bound.radius());
    ball->setColor(osg::Vec3(0.9f, 0.3f, 0.1f));
    cut->setShape(ball.get());

    viewer.setSceneData(cut);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    while (!viewer.done())
    {
        const double time = viewer.elapsedTime();
        ball->setPosition(bound.center() +
                          osg::Vec3d(std::sin(time), -1.0, 0.5 * std::cos(time)) * 0.4 * bound.radius());
        viewer.frame();
    }
}
