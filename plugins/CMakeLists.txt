set(pluginFolder "osgPlugins-${OPENSCENEGRAPH_VERSION}")

add_library(osgdb_serializers_osgsdf MODULE serializers.cpp)
foreach(loader tomesh tosdf)
    add_library(osgdb_${loader} MODULE ${loader}.cpp)
    target_link_libraries(osgdb_${loader} PRIVATE ${OSGDB_LIBRARY})
endforeach()

foreach(plugin osgdb_serializers_osgsdf osgdb_tomesh osgdb_tosdf)
    target_link_libraries(${plugin} PRIVATE osgSDF::osgSDF)
    set_target_properties(${plugin} PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/.."
                          LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/${pluginFolder}")
    install(TARGETS ${plugin} DESTINATION "${CMAKE_INSTALL_LIBDIR}/${pluginFolder}")
endforeach()
