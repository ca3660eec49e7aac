set(pluginFolder "osgPlugins-${OPENSCENEGRAPH_VERSION}")

add_library(osgdb_serializers_osgsdf MODULE serializers.cpp)
target_link_libraries(osgdb_serializers_osgsdf PRIVATE osgSDF::osgSDF)
set_target_properties(osgdb_serializers_osgsdf PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/.."
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/${pluginFolder}")
install(TARGETS osgdb_serializers_osgsdf DESTINATION "${CMAKE_INSTALL_LIBDIR}/${pluginFolder}")
