#include "Options.h"

#include <common/Saving.h>
#include <headless/Viewer.h>
#include <osgSDF/Version>

#include <osgSDF/ParameterOwner>

#include <osg/ComputeBoundsVisitor>
#include <osgDB/FileUtils>

#include <atomic>
#include <iostream>
#include <thread>

namespace {

/** Prints OSG's log, and notes whether osgSDF has complained: a picture that lacks a node is a failure. */
struct Log : osg::NotifyHandler
{
    void notify(osg::NotifySeverity severity, const char* message) override
    {
        std::cerr << message;
        hasRefusal = hasRefusal || (severity <= osg::WARN && std::string_view(message).substr(0, 7) == "osgSDF:");
    }

    std::atomic<bool> hasRefusal = false;
};

osg::ref_ptr<osg::Node> load(const Options& options)
{
    osgSDF::Problem problem;
    osg::ref_ptr<osg::Node> scene = osgSDF::readWithParameters(options.scene, options.parameters, problem);
    if (!scene)
        throw std::runtime_error(problem.message);
    return scene;
}

void aim(osg::Camera& camera, osg::Node& scene, const Options& options)
{
    osg::ComputeBoundsVisitor bounds;
    scene.accept(bounds);
    const osg::BoundingBox box =
        bounds.getBoundingBox().valid() ? bounds.getBoundingBox() : osg::BoundingBox(-1, -1, -1, 1, 1, 1);
    const osg::Vec3d center = options.center.value_or(box.center());
    const double aspect = static_cast<double>(options.window.width) / options.window.height;
    const double slope = std::tan(osg::DegreesToRadians(options.fieldOfView / 2.0)) / 1.1;

    const osg::Vec3d back = options.eye ? *options.eye - center : osg::Vec3d(0.48, -0.8, 0.36);
    const osg::Vec3d up = options.up.value_or(back.x() == 0.0 && back.y() == 0.0 ? osg::Y_AXIS : osg::Z_AXIS);
    if ((back ^ up).length2() == 0.0)
        throw std::runtime_error("The camera has no direction: --eye must differ from --center, and not along --up.");
    // Step back until every corner of the box is in view.
    double distance = 0.0;
    for (unsigned i = 0; i < 8; ++i)
    {
        const osg::Vec3d corner = osg::Vec3d(box.corner(i)) * osg::Matrixd::lookAt(center, center - back, up);
        distance =
            std::max(distance, corner.z() + std::max(std::abs(corner.x()) / aspect, std::abs(corner.y())) / slope);
    }
    camera.setViewMatrixAsLookAt(options.eye.value_or(center + back * distance), center, up);
    camera.setProjectionMatrixAsPerspective(options.fieldOfView, aspect, 1.0, 10000.0);
}

void drawAt(osgViewer::Viewer& viewer, double time)
{
    // Animations count from the first frame that they see.
    viewer.frame(0.0);
    if (time != 0.0)
        viewer.frame(time);
    const osgDB::DatabasePager& pager = *viewer.getDatabasePager();
    for (int wait = 0; wait < 6000 && (pager.getRequestsInProgress() || pager.requiresUpdateSceneGraph()); ++wait)
    {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        viewer.frame(time);
    }
}

void saveDepth(const osg::Image& depths, const osg::Matrixd& projection, const std::string& path)
{
    const auto distanceAt = [&](double depth) { return projection(3, 2) / (2.0 * depth - 1.0 + projection(2, 2)); };
    const double nearest = distanceAt(0.0);
    const double farthest = distanceAt(1.0);
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(depths.s(), depths.t(), 1, GL_LUMINANCE, GL_UNSIGNED_SHORT);
    const auto* in = reinterpret_cast<const float*>(depths.data());
    std::transform(in, in + std::ptrdiff_t(depths.s()) * depths.t(), reinterpret_cast<std::uint16_t*>(image->data()),
                   [&](float depth) {
                       return static_cast<std::uint16_t>(
                           std::lround(65535.0 * (distanceAt(depth) - nearest) / (farthest - nearest)));
                   });
    common::saveImage(*image, path);
    std::cout << path << ": black is " << nearest << " from the eye along the view, and white is " << farthest << "\n";
}

void render(const Options& options, const Log& log)
{
    const osg::ref_ptr<osg::Node> scene = load(options);
    const osg::ref_ptr<headless::EglWindow> window = new headless::EglWindow(options.window);
    if (window->samples() < options.window.samples)
        std::cerr << "sdfrender: this driver has at most " << window->samples() << " samples.\n";
    const osg::ref_ptr<osgViewer::Viewer> viewer = headless::makeViewer(*window);
    viewer->setSceneData(scene);
    if (options.background)
        viewer->getCamera()->setClearColor(osg::Vec4d(*options.background, 1.0));
    aim(*viewer->getCamera(), *scene, options);
    drawAt(*viewer, options.time);
    // Animations may have moved things by that time, so the view is framed again.
    if (options.time != 0.0 && !(options.eye && options.center))
    {
        aim(*viewer->getCamera(), *scene, options);
        viewer->frame(options.time);
    }
    if (log.hasRefusal)
        throw std::runtime_error("Part of " + options.scene + " could not be drawn.");

    window->makeCurrent();
    common::saveImage(*window->readColor(), options.output);
    if (!options.depthOutput.empty())
        saveDepth(*window->readDepth(), viewer->getCamera()->getProjectionMatrix(), options.depthOutput);
}

}

int main(int argc, char** argv)
{
    osg::ArgumentParser arguments(&argc, argv);
    if (arguments.read("--help") || arguments.read("-h"))
    {
        std::cout << usage << "\nosgSDF " << osgSDFGetVersion() << "\n";
        return 0;
    }
    const osg::ref_ptr<Log> log = new Log;
    osg::setNotifyHandler(log);
    try
    {
        render(readOptions(arguments), *log);
        return 0;
    }
    catch (const std::exception& error)
    {
        std::cerr << "sdfrender: " << error.what() << "\n";
        return 1;
    }
}
