#pragma once

#include "Highlight.h"
#include "Studio.h"

#include <osg/Texture2D>
#include <osgViewer/Viewer>

namespace sdfedit {

/** Draws a document into a texture of the current GL context, so that widgets need not wait for a heavy scene. */
class Stage
{
public:
    struct Look
    {
        bool hasGrid = false;
        bool hasHighlight = false;
        double time = 0.0;
        Studio::Lighting lighting = Studio::Lighting::Headlight;
        std::optional<Section> section = {};
        /** What a tool shows in the scene. A new picture needs a new node. */
        osg::ref_ptr<osg::Node> marks = {};
        /** More frames will follow at once, so this one may have fewer pixels if frames are slow. */
        bool isMoving = false;

        auto all() const { return std::tie(hasGrid, hasHighlight, time, lighting, section, marks, isMoving); }
    };

    Stage(int samples, float lineWidth);

    /** Brings the scene graph up to date. Returns whether the picture must be drawn again. */
    bool prepare(const Document& document, const Orbit& orbit, const Look& look);
    void draw();
    /** Whether files that a scene names are still being read. */
    bool isLoading() const;

    /** 0 before the first draw. */
    GLuint texture() const;
    osg::ref_ptr<osg::Image> readPicture() const;

private:
    osg::State& state() const { return *_viewer->getCamera()->getGraphicsContext()->getState(); }

    osg::ref_ptr<osgViewer::Viewer> _viewer = new osgViewer::Viewer;
    osg::ref_ptr<osg::Texture2D> _picture = new osg::Texture2D;
    osg::ref_ptr<osg::Group> _root = new osg::Group;
    Highlight _highlight;
    float _lineWidth;
    Studio _studio;
    std::tuple<std::uint64_t, osg::Matrixd, osg::Matrixd, osg::Vec2d> _drawn;
    Look _look;
    /** The side of a pixel while the scene moves, and how many frames in a row have been too slow. */
    int _coarseness = 1;
    int _slowFrames = 0;
};

}
