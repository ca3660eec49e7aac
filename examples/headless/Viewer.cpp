#include <headless/Viewer.h>

namespace headless {

osg::ref_ptr<osgViewer::Viewer> makeViewer(EglWindow& window)
{
    const osg::GraphicsContext::Traits& traits = *window.getTraits();
    osg::ref_ptr<osgViewer::Viewer> viewer = new osgViewer::Viewer;
    viewer->setThreadingModel(osgViewer::Viewer::SingleThreaded);
    viewer->setUseConfigureAffinity(false);
    viewer->setReleaseContextAtEndOfFrameHint(false);
    osg::Camera& camera = *viewer->getCamera();
    camera.setGraphicsContext(&window);
    camera.setViewport(0, 0, traits.width, traits.height);
    camera.setProjectionMatrixAsPerspective(30.0, static_cast<double>(traits.width) / traits.height, 1.0, 10000.0);
    return viewer;
}

}
