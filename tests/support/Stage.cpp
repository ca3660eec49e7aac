#include "Stage.h"

#include "Profiles.h"

#include <osgSDF/src/render/gpu/ContextObjects.h>

namespace test {

Stage::Stage(const Settings& settings)
    : _window(new headless::EglWindow(settings)), _viewer(headless::makeViewer(*_window))
{
    _viewer->setSceneData(_root);
    lookAt({3.0, -5.0, 2.5});
}

osgSDF::ContextObjects& Stage::objects()
{
    _window->makeCurrent();
    return osgSDF::contextObjects(*_window->getState());
}

void Stage::lookAt(const osg::Vec3d& eye, const osg::Vec3d& center)
{
    const bool isVertical = eye.x() == center.x() && eye.y() == center.y();
    camera().setViewMatrixAsLookAt(eye, center, isVertical ? osg::Y_AXIS : osg::Z_AXIS);
}

void Stage::setRange(double nearest, double farthest, double fieldOfView)
{
    camera().setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera().setProjectionMatrixAsPerspective(fieldOfView, camera().getViewport()->aspectRatio(), nearest, farthest);
}

void Stage::show(osg::Node* scene)
{
    _root->removeChildren(0, _root->getNumChildren());
    _root->addChild(scene);
}

void Stage::frame()
{
    // The viewer assumes that its context is still current, but another stage may have drawn since.
    _window->makeCurrent();
    _viewer->frame(_time);
    glFinish();
}

void Stage::finishCompiling()
{
    for (std::size_t known = SIZE_MAX; known != objects().programCount() || objects().programs().isCompiling();)
    {
        known = objects().programCount();
        frame();
    }
}

Picture Stage::lastFrame()
{
    _window->makeCurrent();
    return {_window->readColor(), _window->readDepth(), static_cast<float>(camera().getClearDepth())};
}

Picture Stage::picture()
{
    frame();
    Picture drawn = lastFrame();
    if (std::getenv("OSGSDF_TEST_BOTH_PROFILES"))
        compareProfiles(*this);
    return drawn;
}

Picture Stage::draw(osg::Node* scene)
{
    show(scene);
    return picture();
}

bool isOnMinimumLimits()
{
    return std::getenv("OSGSDF_TEST_MINIMUM") != nullptr;
}

osg::Matrixd windowFromWorld(const osg::Camera& camera)
{
    return camera.getViewMatrix() * camera.getProjectionMatrix() * camera.getViewport()->computeWindowMatrix();
}

osg::ref_ptr<osg::MatrixTransform> placed(const NodePtr& node, const osg::Matrixd& matrix)
{
    osg::ref_ptr<osg::MatrixTransform> transform = new osg::MatrixTransform(matrix);
    transform->addChild(node);
    return transform;
}

osg::ref_ptr<osg::Group> group(std::initializer_list<NodePtr> nodes)
{
    osg::ref_ptr<osg::Group> result = new osg::Group;
    for (const NodePtr& node : nodes)
        result->addChild(node);
    return result;
}

}
