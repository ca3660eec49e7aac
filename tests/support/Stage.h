#pragma once

#include "Picture.h"

#include <headless/Viewer.h>

#include <osg/MatrixTransform>

namespace osgSDF {
class ContextObjects;
}

namespace test {

/** A headless viewer that draws scenes and reads them back. With no GL context it throws, which fails the test. */
class Stage
{
public:
    using Settings = headless::EglWindow::Settings;

    explicit Stage(const Settings& settings = {200, 150});
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    headless::EglWindow& window() { return *_window; }
    osgViewer::Viewer& viewer() { return *_viewer; }
    osg::Camera& camera() { return *_viewer->getCamera(); }
    osgSDF::ContextObjects& objects();
    double time() const { return _time; }

    void lookAt(const osg::Vec3d& eye, const osg::Vec3d& center = {});
    /** Fixes the near and far planes, so that the depths of two scenes can be compared. */
    void setRange(double nearest, double farthest, double fieldOfView = 30.0);

    /** From now on, frames are at this simulation time. */
    void stopClock(double time = 0.0) { _time = time; }

    void show(osg::Node* scene);
    /** Draws, and waits for the GPU. */
    void frame();
    /** Draws frames until no program stands in for one that the driver is compiling. */
    void finishCompiling();
    Picture lastFrame();
    Picture picture();
    Picture draw(osg::Node* scene);

private:
    osg::ref_ptr<headless::EglWindow> _window;
    osg::ref_ptr<osgViewer::Viewer> _viewer;
    double _time = USE_REFERENCE_TIME;
    osg::ref_ptr<osg::Group> _root = new osg::Group;
};

/** Under tests/minimum/run. */
bool isOnMinimumLimits();

using NodePtr = osg::ref_ptr<osg::Node>;

osg::Matrixd windowFromWorld(const osg::Camera& camera);
osg::ref_ptr<osg::MatrixTransform> placed(const NodePtr& node, const osg::Matrixd& matrix);
osg::ref_ptr<osg::Group> group(std::initializer_list<NodePtr> nodes);

}
