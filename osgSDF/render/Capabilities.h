#pragma once

#include <osg/State>

#include <cstdint>
#include <string>

namespace osgSDF {

/** What a context can do. */
struct Capabilities
{
    /** The context must be current. */
    static Capabilities of(osg::State& state);

    /** Why nothing can be drawn here, if that is so. */
    std::string refusal;
    bool hasFixedFunction = false;
    bool hasSampleShading = false;
    bool hasClipControl = false;
    /** The most texels in a buffer texture. */
    std::uint32_t largestBuffer = 0;
};

}
