// Fills a Grid a slab at a time, as the fusion of a depth camera's frames would.

#include <osgSDF/Grid>
#include <osgSDF/SDFNode>

#include <osgGA/TrackballManipulator>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

constexpr int side = 128, thickness = 4;

/** A truncated signed distance to a ball whose ripples move. */
float measured(const osg::Vec3f& voxel, double time)
{
    const osg::Vec3f offset = voxel - osg::Vec3f(0.5f, 0.5f, 0.5f) * side;
    const double ripple = 2.0 * std::sin(0.2 * offset.x() + time) * std::sin(0.2 * offset.y());
    return std::clamp(static_cast<float>(offset.length() - 50.0 + ripple) / 4.0f, -1.0f, 1.0f);
}

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfscan [osgviewer's window options]\n";
        return 0;
    }
    osgViewer::Viewer viewer(arguments);
    const osg::ref_ptr<osgSDF::Grid> grid = new osgSDF::Grid;
    grid->allocate({side, side, side}, 1.0f);
    grid->setColor(osg::Vec3(0.9f, 0.4f, 0.1f));
    viewer.setSceneData(new osgSDF::SDFNode(grid));
    viewer.setCameraManipulator(new osgGA::TrackballManipulator);
    const osg::Vec3d middle(side / 2.0, side / 2.0, side / 2.0);
    viewer.getCameraManipulator()->setHomePosition(middle + osg::Vec3d(0, -250, 100), middle, osg::Z_AXIS);
    viewer.home();

    const osg::ref_ptr<osg::Image> slab = new osg::Image;
    slab->allocateImage(side, side, thickness, GL_LUMINANCE, GL_FLOAT);
    for (int first = side / 2; !viewer.done(); first = (first + thickness) % side)
    {
        auto* value = reinterpret_cast<float*>(slab->data());
        for (int z = first; z < first + thickness; ++z)
            for (int y = 0; y < side; ++y)
                for (int x = 0; x < side; ++x)
                    *value++ = measured(osg::Vec3d(x, y, z), viewer.elapsedTime());
        grid->setRegion({0, 0, first}, *slab);
        viewer.frame();
    }
}
