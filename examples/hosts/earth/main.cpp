// A dome, a sensor and a cut-away building on osgEarth's globe, under its sky and its logarithmic depth buffer.

#include <osgSDF/CutNode>
#include <osgSDF/Query>
#include <osgSDF/SensorNode>
#include <osgSDF/Shapes>

#include <osg/MatrixTransform>
#include <osgDB/WriteFile>
#include <osgEarth/EarthManipulator>
#include <osgEarth/GLUtils>
#include <osgEarth/GeoTransform>
#include <osgEarth/LogarithmicDepthBuffer>
#include <osgEarth/MapNode>
#include <osgEarth/Registry>
#include <osgEarth/Sky>
#include <osgViewer/Viewer>

#include <iostream>

namespace {

osg::ref_ptr<osg::Node> meshOf(const osg::ref_ptr<osgSDF::Shape>& shape)
{
    return osgSDF::tessellateScene(*osg::ref_ptr(new osgSDF::SDFNode(shape))).scene;
}

osg::ref_ptr<osgSDF::SphereSector> sector(const osg::Vec2d& range, const osg::Vec2d& azimuth,
                                          const osg::Vec2d& elevation)
{
    osg::ref_ptr<osgSDF::SphereSector> shape = new osgSDF::SphereSector;
    shape->setRange(range);
    shape->setAzimuth(azimuth);
    shape->setElevation(elevation);
    return shape;
}

/** In metres, with Z up. */
osg::ref_ptr<osg::Node> makeSite(bool isMesh)
{
    const osg::ref_ptr<osgSDF::Sphere> dome = new osgSDF::Sphere(300);
    dome->setPosition({-600, 0, 0});
    dome->setColor(osg::Vec3(0.9f, 0.5f, 0.1f));

    const osg::ref_ptr<osgSDF::Sphere> bite = new osgSDF::Sphere(220);
    bite->setPosition({100, -150, 350});
    const osg::ref_ptr<osgSDF::Box> block = new osgSDF::Box({300, 300, 700});

    const osg::ref_ptr<osgSDF::SphereSector> beam = sector({0, 600}, {40, 150}, {5, 35});
    beam->setColor(osg::Vec3(0.2f, 0.6f, 0.9f));
    const osg::ref_ptr<osg::Node> wall = meshOf(sector({250, 270}, {30, 105}, {-5, 45}));
    const osg::ref_ptr<osg::Group> mast = new osg::MatrixTransform(osg::Matrixd::translate(300, 0, 20));
    mast->addChild(wall);

    const osg::ref_ptr<osg::Group> site = new osg::Group;
    site->addChild(mast);
    if (isMesh)
    {
        site->addChild(meshOf(dome));
        site->addChild(meshOf(block - bite));
        const osg::ref_ptr<osgSDF::SphereSector> hidden = sector({250, 700}, {30, 105}, {-5, 45});
        hidden->setColor(beam->getColor());
        mast->addChild(meshOf(beam - hidden));
        return site;
    }
    site->addChild(new osgSDF::SDFNode(dome));
    const osg::ref_ptr<osgSDF::CutNode> cut = new osgSDF::CutNode(bite);
    cut->addChild(meshOf(block));
    const osg::ref_ptr<osgSDF::SensorNode> sensor = new osgSDF::SensorNode(beam);
    sensor->setOccluders(wall.get());
    site->addChild(cut);
    mast->addChild(sensor);
    return site;
}

struct SavePicture : osg::Camera::DrawCallback
{
    void operator()(osg::RenderInfo& info) const override
    {
        const osg::Viewport& viewport = *info.getCurrentCamera()->getViewport();
        image->readPixels(0, 0, static_cast<int>(viewport.width()), static_cast<int>(viewport.height()), GL_RGB,
                          GL_UNSIGNED_BYTE);
    }
    osg::ref_ptr<osg::Image> image = new osg::Image;
};

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help"))
    {
        std::cout << "Usage: sdfearth [osgviewer's window options] [--mesh] [--vertex-depth] [--picture FILE]\n\n"
                     "--mesh draws triangles in place of the shapes.\n"
                     "--vertex-depth chooses the logarithmic depth that meshes compute at their vertices alone.\n";
        return 0;
    }
    osgEarth::initialize();
    osgViewer::Viewer viewer(arguments);
    viewer.setRealizeOperation(new osgEarth::GL3RealizeOperation);

    osgEarth::MapNode::Options options;
    options.terrain()->color() = osgEarth::Color(0.15f, 0.25f, 0.1f, 1.0f);
    const osg::ref_ptr<osgEarth::MapNode> map = new osgEarth::MapNode(options);
    const osg::ref_ptr<osgEarth::GeoTransform> place = new osgEarth::GeoTransform;
    place->setPosition(
        osgEarth::GeoPoint(osgEarth::SpatialReference::get("wgs84"), 8.0, 46.0, 0.0, osgEarth::ALTMODE_ABSOLUTE));
    place->addChild(makeSite(arguments.read("--mesh")));
    osgEarth::Registry::shaderGenerator().run(place);
    map->addChild(place);
    const osg::ref_ptr<osgEarth::SkyNode> sky = osgEarth::SkyNode::create();
    sky->setDateTime(osgEarth::DateTime(2020, 6, 21, 13.0));
    sky->attach(&viewer, 0);
    sky->addChild(map);
    viewer.setSceneData(sky);

    osgEarth::Util::LogarithmicDepthBuffer depth;
    depth.setUseFragDepth(!arguments.read("--vertex-depth"));
    depth.install(viewer.getCamera());
    const osg::ref_ptr<osgEarth::Util::EarthManipulator> manipulator = new osgEarth::Util::EarthManipulator;
    viewer.setCameraManipulator(manipulator);
    manipulator->setViewpoint(osgEarth::Viewpoint("", 8.0, 46.0, 0.0, -15.0, -25.0, 3000.0));

    std::string picture;
    if (!arguments.read("--picture", picture))
        return viewer.run();
    const osg::ref_ptr<SavePicture> saver = new SavePicture;
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    viewer.getCamera()->setFinalDrawCallback(saver);
    // The terrain's tiles take some frames to arrive.
    for (int frame = 0; frame < 150; ++frame)
        viewer.frame();
    return osgDB::writeImageFile(*saver->image, picture) ? 0 : 1;
}
