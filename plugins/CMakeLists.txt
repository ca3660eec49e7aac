if(OSGSDF_STATIC)
    foreach(loader tomesh tosdf)
        add_library(osgdb_${loader} STATIC ${loader}.cpp)
        add_library(osgSDF::osgdb_${loader} ALIAS osgdb_${loader})
        target_link_libraries(osgdb_${loader} PUBLIC osgSDF::osgSDF)
        set_target_properties(osgdb_${loader} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        install(TARGETS osgdb_${loader} EXPORT osgSDFTargets)
    endforeach()
    return()
endif()

add_library(osgdb_serializers_osgsdf MODULE serializers.cpp)
add_library(osgdb_tomesh MODULE tomesh.cpp)
add_library(osgdb_tosdf MODULE tosdf.cpp)

set(pluginFolder "osgPlugins-${OPENSCENEGRAPH_VERSION}")
foreach(plugin osgdb_serializers_osgsdf osgdb_tomesh osgdb_tosdf)
    target_link_libraries(${plugin} PRIVATE osgSDF::osgSDF)
    set_target_properties(${plugin} PROPERTIES PREFIX ""
                          INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/.."
                          LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/${pluginFolder}>")
    if(MSVC)
        set_target_properties(${plugin} PROPERTIES DEBUG_POSTFIX d) # As a debug build of OSG expects.
    endif()
    install(TARGETS ${plugin}
            DESTINATION "$<IF:$<BOOL:${WIN32}>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>/${pluginFolder}")
endforeach()
