#pragma once

#include <osgSDF/src/node/Occluders.h>
#include <osgSDF/src/render/data/SensorFrame.h>

namespace osgSDF {

/** The depth cube map of one sensor. The occluders are culled once, and their leaves drawn into each face. */
class Viewshed
{
public:
    explicit Viewshed(unsigned resolution);

    unsigned resolution() const { return static_cast<unsigned>(_map->getTextureWidth()); }

    /**
     * Adds a render stage that draws the map, for the occluders within a box of the sensor's space. It sets the frame's
     * map, unless there are none, and returns the matrix from the sensor's space to the map's.
     */
    osg::Matrixd cull(osgUtil::CullVisitor& visitor, const Occluders& occluders, const osg::BoundingBoxd& box,
                      SensorFrame& frame);

    void releaseGLObjects(osg::State* state) const;

private:
    osg::ref_ptr<osg::TextureCubeMap> _map = new osg::TextureCubeMap;
    osg::ref_ptr<osg::Camera> _camera = new osg::Camera;
};

}
