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

set(plugins osgdb_serializers_osgsdf osgdb_tomesh osgdb_tosdf)

# Debian's OpenVDB has no CMake package, and does not bring the Boost headers that it includes.
find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h)
find_library(OPENVDB_LIBRARY openvdb)
find_package(Boost QUIET)
find_package(Imath CONFIG QUIET)
if(OPENVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND Boost_FOUND)
    add_library(osgSDF_openvdb INTERFACE)
    target_include_directories(osgSDF_openvdb SYSTEM INTERFACE "${OPENVDB_INCLUDE_DIR}")
    target_link_libraries(osgSDF_openvdb INTERFACE "${OPENVDB_LIBRARY}" Boost::headers TBB::tbb
                                                   $<TARGET_NAME_IF_EXISTS:Imath::Imath>)
    add_library(osgdb_vdb MODULE vdb.cpp)
    target_link_libraries(osgdb_vdb PRIVATE osgSDF_openvdb)
    list(APPEND plugins osgdb_vdb)
else()
    message(STATUS "OpenVDB or Boost was not found, so there will be no plugin for .vdb files")
endif()

set(pluginFolder "osgPlugins-${OPENSCENEGRAPH_VERSION}")
foreach(plugin IN LISTS plugins)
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
