// A user's program, built against the installed library.

#include <osgSDF/SDFNode>
#include <osgSDF/Shading>
#include <osgSDF/Shapes>
#include <osgSDF/Version>

#include <iostream>

int main()
{
    const osg::ref_ptr<osgSDF::Sphere> ball = new osgSDF::Sphere(1.0);
    const osg::ref_ptr<osgSDF::SDFNode> node = new osgSDF::SDFNode(ball | osg::ref_ptr<osgSDF::Box>(new osgSDF::Box));
    node->getOrCreateStateSet()->setAttribute(new osgSDF::Shading);
    ball->setRadius(2.0);
    std::cout << osgSDFGetLibraryName() << ": " << node->getBoundingBox().xMax() << "\n";
}
