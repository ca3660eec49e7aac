// Adds SDF nodes to a viewer, and animates a radius and a transform.

#include <osgSDF/SDFNode>
#include <osgSDF/Shapes>

#include <osg/MatrixTransform>
#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfanimate [--frames N] [osgviewer's window options]\n";
        return 0;
    }
    unsigned frames = ~0u;
    arguments.read("--frames", frames);

    const osg::ref_ptr<osgSDF::Box> block = new osgSDF::Box(osg::Vec3d(2, 2, 2));
    const osg::ref_ptr<osgSDF::Sphere> hollow = new osgSDF::Sphere(1.2);
    hollow->setColor(osg::Vec4(0.9f, 0.3f, 0.1f, 1.0f));
    const osg::ref_ptr<osgSDF::Subtract> part = block - hollow;
    part->setBlend(0.1);

    const osg::ref_ptr<osg::MatrixTransform> spinner = new osg::MatrixTransform;
    spinner->addChild(new osgSDF::SDFNode(new osgSDF::Torus(1.4, 0.12)));
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(new osgSDF::SDFNode(part));
    scene->addChild(spinner);

    osgViewer::Viewer viewer(arguments);
    viewer.setSceneData(scene);
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    for (unsigned frame = 0; frame < frames && !viewer.done(); ++frame)
    {
        const double time = viewer.getFrameStamp()->getSimulationTime();
        hollow->setRadius(1.25 + 0.12 * std::sin(2.0 * time)); // New bounds, and no shader compile.
        spinner->setMatrix(osg::Matrix::rotate(time, osg::Vec3d(1, 0.3, 0)));
        viewer.frame();
    }
}
