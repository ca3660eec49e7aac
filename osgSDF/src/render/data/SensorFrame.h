#pragma once

#include <osgSDF/src/util/AppendBuffer.h>
#include <osgSDF/src/util/Texel.h>

#include <shaders/shared/uniforms.h>

#include <osg/TextureCubeMap>

namespace osgSDF {

/** What a sensor's draws need beside its field, in one frame. */
struct SensorFrame
{
    SensorUniforms uniforms = {};
    /** Null if nothing occludes. An earlier render stage draws it. */
    osg::ref_ptr<const osg::TextureCubeMap> map = {};
    /** The ends of its lines in unit space, or null. */
    std::shared_ptr<AppendBuffer<Texel>> segments = {};
    /** It tints the scene, or has a line there. */
    bool marksGround = false;
};

}
