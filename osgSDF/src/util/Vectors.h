#pragma once

#include <osg/Vec4d>

namespace osgSDF {

inline osg::Vec3d xyz(const osg::Vec4d& v)
{
    return {v.x(), v.y(), v.z()};
}

inline osg::Vec3f xyz(const osg::Vec4f& v)
{
    return {v.x(), v.y(), v.z()};
}

}
