#pragma once

#include <headless/EglWindow.h>

#include <osgViewer/Viewer>

namespace headless {

/** A single-threaded viewer on the whole window, with osgviewer's headlight, background and 30 degree view. */
osg::ref_ptr<osgViewer::Viewer> makeViewer(EglWindow& window);

}
