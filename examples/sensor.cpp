// Flies a radar around any terrain, and reports when it gains and loses a target.

#include <osgSDF/SensorNode>
#include <osgSDF/Shapes>

#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgDB/ReadFile>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

osg::ref_ptr<osg::Node> hills()
{
    const osg::ref_ptr<osg::HeightField> heights = new osg::HeightField;
    heights->allocate(101, 101);
    for (unsigned i = 0; i < 101 * 101; ++i)
        heights->setHeight(i % 101, i / 101, 6.0f * std::sin(0.15f * float(i % 101)) * std::sin(0.0012f * float(i)));
    const osg::ref_ptr<osg::ShapeDrawable> ground = new osg::ShapeDrawable(heights);
    ground->setColor({0.9f, 0.5f, 0.2f, 1.0f});
    return ground;
}

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfsensor [osgviewer's window options] [TERRAIN]\n";
        return 0;
    }
    osgViewer::Viewer viewer(arguments);
    const osg::ref_ptr<osg::Node> terrain = arguments.argc() > 1 ? osgDB::readRefNodeFiles(arguments) : hills();
    if (!terrain)
        return 1;
    const osg::BoundingSphere bound = terrain->getBound();

    const osg::ref_ptr<osgSDF::SphereSector> coverage = new osgSDF::SphereSector;
    coverage->setRange({0.0, 0.5 * bound.radius()});
    coverage->setAzimuth({290.0, 70.0});
    coverage->setElevation({-30.0, 25.0});
    coverage->setColor(osg::Vec4(0.2f, 0.7f, 1.0f, 0.2f));
    const osg::ref_ptr<osgSDF::SensorNode> radar = new osgSDF::SensorNode(coverage);
    radar->setOccluders(terrain.get());
    radar->setSeenColor({0.0f, 1.0f, 0.0f, 0.3f});
    radar->setUnseenColor({1.0f, 0.0f, 0.0f, 0.3f});
    radar->setEdgeLines(true);
    radar->setSpokes(true);
    radar->setGroundLine(true);

    const osg::ref_ptr<osg::MatrixTransform> aircraft = new osg::MatrixTransform;
    aircraft->addChild(radar);
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(terrain);
    scene->addChild(aircraft);
    viewer.setSceneData(scene);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    viewer.getCameraManipulator()->setHomePosition(bound.center() + osg::Vec3(0, -2, 1.6f) * bound.radius(),
                                                   bound.center(), osg::Z_AXIS);
    viewer.home();

    const osg::Vec3d target = bound.center() + osg::Vec3d(0.0, 0.4, 0.03) * bound.radius();
    for (bool wasSeen = false; !viewer.done(); viewer.frame())
    {
        aircraft->setMatrix(osg::Matrixd::translate(osg::Vec3d(0.3, 0.0, 0.1) * bound.radius()) *
                            osg::Matrixd::rotate(0.2 * viewer.elapsedTime(), osg::Z_AXIS) *
                            osg::Matrixd::translate(bound.center()));
        if (const bool isSeen = radar->isVisible(target); std::exchange(wasSeen, isSeen) != isSeen)
            std::cout << (isSeen ? "Target gained" : "Target lost") << std::endl;
    }
}
