// OSG loads this plugin when a file names an osgSDF class. The wrappers are in the library, so all that the plugin has
// to do is to need it.

#include <osgDB/Registry>

USE_SERIALIZER_WRAPPER_LIBRARY(osgSDF)
