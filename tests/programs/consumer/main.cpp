// A user's program: it shows a file's scene, beside a node of its own.

#include <osgSDF/SDFNode>
#include <osgSDF/Shapes>

#include <osgDB/ReadFile>
#include <osgViewer/Viewer>

#ifdef OSGSDF_STATIC
USE_SERIALIZER_WRAPPER_LIBRARY(osgSDF)
USE_OSGPLUGIN(tomesh)
USE_OSGPLUGIN(tosdf)
USE_OSGPLUGIN(csg)
USE_OSGPLUGIN(scad)
#endif

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    osgViewer::Viewer viewer(arguments);
    const osg::ref_ptr<osgSDF::Torus> ring = new osgSDF::Torus(1.0, 0.4);
    ring->setRotation(osg::Vec3d(90, 0, 0));
    ring->setColor(osg::Vec3(1.0f, 0.4f, 0.1f));
    const osg::ref_ptr<osg::Group> scene = new osg::Group;
    scene->addChild(new osgSDF::SDFNode(ring.get()));
    if (!scene->addChild(osgDB::readRefNodeFiles(arguments)))
        return 1;
    viewer.setSceneData(scene);
    return viewer.run();
}
