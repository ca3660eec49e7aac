// A dome, a sensor and a cut-away building on osgEarth's globe, under its sky and its logarithmic depth buffer.

#include <osgSDF/CutNode>
#include <osgSDF/Query>
#include <osgSDF/SensorNode>
#include <osgSDF/Shapes>

#include <osg/ShapeDrawable>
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

/** In metres, with Z up. */
osg::ref_ptr<osg::Node> makeSite(bool isMesh)
{
    const osg::ref_ptr<osgSDF::Sphere> dome = new osgSDF::Sphere(300);
    dome->setPosition({-600, 0, 0});
    dome->setColor(osg::Vec3(0.9f, 0.5f, 0.1f));

    const osg::ref_ptr<osgSDF::Sphere> bite = new osgSDF::Sphere(220);
    bite->setPosition({100, -150, 350});
    const osg::ref_ptr<osgSDF::Box> block = new osgSDF::Box({300, 300, 700});
    const osg::ref_ptr<osg::Node> building = osgSDF::tessellateScene(*osg::ref_ptr(new osgSDF::SDFNode(block))).scene;

    const osg::ref_ptr<osgSDF::SphereSector> beam = new osgSDF::SphereSector;
    beam->setRange({0, 600});
    beam->setAzimuth({40, 110});
    beam->setElevation({5, 35});
    beam->setPosition({300, 0, 20});
    beam->setColor(osg::Vec3(0.2f, 0.6f, 0.9f));

    const osg::ref_ptr<osg::Group> site = new osg::Group;
    site->addChild(new osgSDF::SDFNode(dome));
    if (isMesh)
    {
        site->addChild(new osgSDF::SDFNode(block - bite));
        site->addChild(new osgSDF::SDFNode(beam));
        return osgSDF::tessellateScene(*site).scene;
    }
    const osg::ref_ptr<osgSDF::CutNode> cut = new osgSDF::CutNode(bite);
    cut->addChild(building);
    const osg::ref_ptr<osgSDF::SensorNode> sensor = new osgSDF::SensorNode(beam);
    sensor->setOccluders(cut.get());
    site->addChild(cut);
    site->addChild(sensor);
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
