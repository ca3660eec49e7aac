#pragma once

#include <osgSDF/src/render/gpu/HostState.h>

#include <osg/Program>

// A mesh that a CutNode cuts keeps its own shaders, or GL's fixed vertex stage. A main function of ours wraps its
// fragment stage.

namespace osgSDF {

/** The shaders that a mesh is about to be drawn with. */
struct HostProgram
{
    static HostProgram read(const osg::State& state, const HostState& host);

    /** Has no shaders for the fixed function. */
    osg::ref_ptr<const osg::Program> program;
    /** If it has no fragment shader, the text of one that does what the fixed function would. Otherwise a digest. */
    std::string fragmentStage;
};

/** The fixed function's samplers are osgSDF_unit0 and so on. */
constexpr int maxFixedUnits = 8;

/** `wrapper` is a fragment shader that calls osgSDF_hostMain. */
osg::ref_ptr<osg::Program> wrapProgram(const HostProgram& host, const std::string& wrapper);

}
