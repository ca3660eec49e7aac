// libFuzzer's entry. tests/fuzz/run builds and starts it.

#include "Targets.h"

#include <osg/Notify>

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const char* const name = std::getenv("OSGSDF_FUZZ_TARGET");
    static const fuzz::Target target = fuzz::targets().at(name ? name : "text");
    osg::setNotifyLevel(osg::FATAL);
    target({data, data + size});
    return 0;
}
