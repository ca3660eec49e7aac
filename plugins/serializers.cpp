// OSG loads this plugin when a file names an osgSDF class. The wrappers are in the library, so all that the plugin has
// to do is to need it.

#include <osgSDF/Version>

extern "C" const char* wrapper_serializer_library_osgSDF() // NOLINT(readability-identifier-naming)
{
    return osgSDFGetVersion();
}
