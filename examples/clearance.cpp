// Swings an arm past a mesh, and shows the clearance between them. The arm turns red on contact.

#include <osgSDF/Query>
#include <osgSDF/Shapes>

#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfclearance [osgviewer's window options]\n";
        return 0;
    }
    osgViewer::Viewer viewer(arguments);
    const osg::ref_ptr<osgSDF::Tube> link = new osgSDF::Tube;
    link->setPoints({{0, 0, 0, 0.3}, {1.2, 0, 0.6, 0.2}, {2.0, 0, 0, 0.15}});
    const osg::ref_ptr<osgSDF::SDFNode> arm = new osgSDF::SDFNode(link);
    const osgSDF::MassProperties body = osgSDF::Query(*arm).getMassProperties(2700.0);
    std::cout << "The arm's mass is " << body.mass << ", and its inertia about Z " << body.inertia(2, 2) << std::endl;

    const osg::ref_ptr<osg::MatrixTransform> joint = new osg::MatrixTransform;
    joint->addChild(arm);
    const osg::ref_ptr<osg::Node> post = new osg::ShapeDrawable(new osg::Box({2.3f, 0.0f, 0.0f}, 0.5f, 0.5f, 2.0f));
    const osg::ref_ptr<osgSDF::Tube> gauge = new osgSDF::Tube;
    gauge->setColor(osg::Vec3(1.0f, 0.9f, 0.1f));
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(joint);
    scene->addChild(post);
    scene->addChild(new osgSDF::SDFNode(gauge));
    viewer.setSceneData(scene);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);

    for (; !viewer.done(); viewer.frame())
    {
        joint->setMatrix(osg::Matrixd::rotate(0.7 * std::cos(viewer.elapsedTime()), osg::Y_AXIS) *
                         osg::Matrixd::rotate(0.5 * std::cos(0.7 * viewer.elapsedTime()), osg::Z_AXIS));
        if (const auto gap = osgSDF::Query(*arm, joint->getMatrix()).getClearance(*post))
        {
            gauge->setPoints({{gap->point, 0.02}, {gap->otherPoint, 0.02}});
            link->setColor(gap->distance < 0.0 ? osg::Vec3(1.0f, 0.1f, 0.1f) : osg::Vec3(0.9f, 0.4f, 0.1f));
        }
    }
}
