#pragma once

#include <osg/State>

// What osg::State says that the host has applied.

namespace osgSDF {

template <class Attribute>
const Attribute* applied(const osg::State& state, osg::StateAttribute::Type type)
{
    return dynamic_cast<const Attribute*>(state.getLastAppliedAttribute(type));
}

inline const osg::Uniform* hostUniform(const osg::State& state, const std::string& name)
{
    const auto found = state.getUniformMap().find(name);
    const bool isSet = found != state.getUniformMap().end() && !found->second.uniformVec.empty();
    return isSet ? found->second.uniformVec.back().first : nullptr;
}

/** Leaves `value` alone if the host has no such uniform. */
template <class Value>
bool readUniform(const osg::State& state, const std::string& name, Value& value)
{
    const osg::Uniform* uniform = hostUniform(state, name);
    return uniform && uniform->get(value);
}

/** Whether the host's program has a shader of this name. osgEarth names each for its function. */
inline bool hasShader(const osg::State& state, std::string_view name)
{
    const osg::Program::PerContextProgram* applied = state.getLastAppliedProgramObject();
    for (unsigned i = 0; applied && i < applied->getProgram()->getNumShaders(); ++i)
        if (applied->getProgram()->getShader(i)->getName() == name)
            return true;
    return false;
}

}
