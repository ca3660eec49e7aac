#include "Stage.h"

#include "Grid.h"

#include <osg/GLExtensions>

namespace sdfedit {
namespace {

/** Animates shapes, but skips the scene's own update callbacks, whose changes would end up in the saved file. */
struct UpdateShapesOnly : osg::NodeCallback
{
    void operator()(osg::Node* root, osg::NodeVisitor* updater) override
    {
        walk(*root, [&](osg::Object& item, const Path& /*path*/) {
            osgSDF::SDFNode* node = asSdfNode(item);
            if (node)
                node->traverse(*updater);
            return !node && item.asNode() && item.asNode()->getNumChildrenRequiringUpdateTraversal() > 0;
        });
    }
};

}

Stage::Stage(int samples, float lineWidth) : _lineWidth(lineWidth)
{
    // A texture that released its image after upload could not be saved. With a texture pool, OSG keeps the image.
    osg::DisplaySettings::instance()->setMaxTexturePoolSize(~0u);
    _viewer->setUseConfigureAffinity(false);
    _viewer->setUpViewerAsEmbeddedInWindow(0, 0, 1, 1);
    _viewer->setSceneData(_root);
    _root->setUpdateCallback(new UpdateShapesOnly);

    _picture->setInternalFormat(GL_RGB);
    _picture->setResizeNonPowerOfTwoHint(false);
    _picture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    osg::Camera& camera = *_viewer->getCamera();
    camera.setClearColor(Studio::backdrop);
    camera.setRenderTargetImplementation(osg::Camera::FRAME_BUFFER_OBJECT);
    const unsigned count = samples > 1 ? samples : 0;
    camera.attach(osg::Camera::COLOR_BUFFER, _picture, 0, 0, false, count, count);
    _viewer->realize();
    // OSG takes any address of this function for support, and Mesa gives one that does nothing.
    state().initializeExtensionProcs();
    state().get<osg::GLExtensions>()->glRenderbufferStorageMultisampleCoverageNV = nullptr;
}

bool Stage::prepare(const Document& document, const Orbit& orbit, const Look& look)
{
    const decltype(_drawn) wanted{document.revision(), orbit.viewMatrix(), orbit.projectionMatrix(), orbit.size()};
    if (std::exchange(_drawn, wanted) == wanted && look.all() == _look.all() && !isLoading())
        return false;
    _look = look;

    osg::Camera& camera = *_viewer->getCamera();
    const int coarseness = look.isMoving ? _coarseness : 1;
    const int width = std::ceil(orbit.size().x() / coarseness);
    const int height = std::ceil(orbit.size().y() / coarseness);
    camera.resize(width, height, osg::Camera::RESIZE_VIEWPORT | osg::Camera::RESIZE_ATTACHMENTS);
    camera.setViewMatrix(orbit.viewMatrix());
    camera.setProjectionMatrix(orbit.projectionMatrix());
    _highlight.resize(width, height, std::max(_lineWidth / coarseness, 1.0f));
    _highlight.follow(document);

    _root->removeChildren(0, _root->getNumChildren());
    _root->addChild(_studio.around(document.top(), orbit, look.lighting, look.section));
    if (look.marks)
        _root->addChild(look.marks);
    if (look.hasGrid)
        _root->addChild(makeGrid(orbit));
    if (look.hasHighlight)
        _root->addChild(_highlight.node());
    _viewer->advance(look.time);
    _viewer->updateTraversal();
    return true;
}

void Stage::draw()
{
    const osg::ElapsedTime timer;
    _viewer->renderingTraversals();
    if (!_look.isMoving)
        return;
    glFinish();
    // One slow frame may only have compiled a shader.
    _slowFrames = timer.elapsedTime_m() > 16.0 ? _slowFrames + 1 : 0;
    if (_slowFrames == 2)
        std::tie(_coarseness, _slowFrames) = std::pair(std::min(2 * _coarseness, 4), 0);
    else if (timer.elapsedTime_m() < 4.0)
        _coarseness = std::max(_coarseness / 2, 1);
}

bool Stage::isLoading() const
{
    const osgDB::DatabasePager& pager = *_viewer->getDatabasePager();
    return pager.getRequestsInProgress() || pager.requiresUpdateSceneGraph();
}

GLuint Stage::texture() const
{
    const osg::Texture::TextureObject* object = _picture->getTextureObject(state().getContextID());
    return object ? object->id() : 0;
}

osg::ref_ptr<osg::Image> Stage::readPicture() const
{
    osg::ref_ptr<osg::Image> image = new osg::Image;
    image->allocateImage(_picture->getTextureWidth(), _picture->getTextureHeight(), 1, GL_RGB, GL_UNSIGNED_BYTE);
    state().applyTextureAttribute(0, _picture);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, image->data());
    return image;
}

}
