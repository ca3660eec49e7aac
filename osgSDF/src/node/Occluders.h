#pragma once

#include <osgUtil/CullVisitor>

namespace osgSDF {

/** A sensor's occluders in their place in the scene: below the transforms, the state and the CutNodes above them. */
class Occluders
{
public:
    /** Of several places, it takes the one that shares the most of `sensorPath`. */
    Occluders(osg::Node& node, const osg::NodePath& sensorPath);

    /** The visitor's modelview matrix must be that of the sensor. */
    void cull(osgUtil::CullVisitor& visitor) const;
    /** Whether they cross a segment, in world coordinates. */
    bool cross(const osg::Vec3d& start, const osg::Vec3d& end) const;

private:
    void add(osg::Node& node);
    void cullFrom(const osg::NodePath& path, std::size_t index, const osg::Matrixd& eyeFromWorld,
                  osgUtil::CullVisitor& visitor) const;
    bool isShared(const osg::Node* node) const;

    osg::NodePath _sensorPath;
    /** Each ends at an occluder. */
    std::vector<osg::NodePath> _paths;
};

}
