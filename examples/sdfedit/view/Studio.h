#pragma once

#include "Orbit.h"

#include <osgSDF/LitScene>

#include <osg/ClipNode>
#include <osg/LightSource>
#include <osg/MatrixTransform>

namespace sdfedit {

/** What is kept of a scene: all that lies on one side of a plane across an axis. */
struct Section
{
    int axis = 1;
    double position = 0.0;
    bool keepsHighSide = false;

    bool operator==(const Section& other) const
    {
        return axis == other.axis && position == other.position && keepsHighSide == other.keepsHighSide;
    }
};

/** Lights, a ground and effects around a scene. None of it is part of the document. */
class Studio
{
public:
    enum class Lighting
    {
        Headlight, ///< As stock osgviewer has.
        Lights,
        Shadows ///< With soft shadows and occlusion too.
    };

    static inline const osg::Vec4 backdrop{0.2f, 0.2f, 0.2f, 1.0f};

    Studio();

    /** The scene within the studio, as it is seen from the orbit. */
    osg::ref_ptr<osg::Node> around(osg::Node& scene, const Orbit& orbit, Lighting lighting,
                                   const std::optional<Section>& section);

private:
    osg::ref_ptr<osg::Group> _lit = new osg::Group;
    std::array<osg::ref_ptr<osg::LightSource>, 2> _lights;
    osg::ref_ptr<osgSDF::LitScene> _effects = new osgSDF::LitScene;
    osg::ref_ptr<osg::MatrixTransform> _ground = new osg::MatrixTransform;
    osg::ref_ptr<osg::ClipNode> _clip = new osg::ClipNode;
};

}
