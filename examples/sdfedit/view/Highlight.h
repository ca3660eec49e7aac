#pragma once

#include <sdfedit/document/Document.h>

#include <osg/Camera>
#include <osg/MatrixTransform>

namespace sdfedit {

/** Outlines the selection over the scene. What is subtracted or intersected is also filled, as a ghost. */
class Highlight
{
public:
    Highlight();

    osg::Node* node() const { return _root.get(); }
    void resize(int width, int height, float lineWidth);
    void follow(const Document& document);

private:
    osg::ref_ptr<osg::Group> _root = new osg::Group;
    /** Draws the selection alone: alpha is where it is, and red is the ghost's brightness. */
    osg::ref_ptr<osg::Camera> _mask = new osg::Camera;
    osg::ref_ptr<osg::StateSet> _outlined = new osg::StateSet;
    osg::ref_ptr<osg::StateSet> _ghostly = new osg::StateSet;
    osg::ref_ptr<osg::Uniform> _sampleOffset = new osg::Uniform("sampleOffset", osg::Vec2());
    std::vector<Path> _paths;
    std::vector<double> _parameters;
    std::uint64_t _structure = 0;
};

}
