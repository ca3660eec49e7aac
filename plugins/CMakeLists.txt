set(pluginFolder "osgPlugins-${OPENSCENEGRAPH_VERSION}")
if(NOT DEFINED OSGSDF_PLUGIN_PARENT)
    set(OSGSDF_PLUGIN_PARENT "$<IF:$<BOOL:${WIN32}>,${CMAKE_INSTALL_BINDIR},${CMAKE_INSTALL_LIBDIR}>")
endif()
set(pluginPrefix "")
if(MINGW)
    set(pluginPrefix mingw_) # As such a build of OSG expects.
endif()

# Makes and installs the plugin osgdb_NAME from its sources.
function(add_plugin name)
    set(plugin osgdb_${name})
    if(OSGSDF_STATIC)
        add_library(${plugin} STATIC ${ARGN})
        add_library(osgSDF::${plugin} ALIAS ${plugin})
        target_link_libraries(${plugin} PUBLIC osgSDF::osgSDF)
        set_target_properties(${plugin} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        install(TARGETS ${plugin} EXPORT osgSDFTargets)
        return()
    endif()
    add_library(${plugin} MODULE ${ARGN})
    target_link_libraries(${plugin} PRIVATE osgSDF::osgSDF)
    set_target_properties(${plugin} PROPERTIES PREFIX "${pluginPrefix}"
                          INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/.."
                          LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/${pluginFolder}>")
    if(MSVC)
        set_target_properties(${plugin} PROPERTIES DEBUG_POSTFIX d) # As a debug build of OSG expects.
    endif()
    install(TARGETS ${plugin} DESTINATION "${OSGSDF_PLUGIN_PARENT}/${pluginFolder}")
endfunction()

# The tests link a plugin's objects: the plugin itself links to the shared library, a second copy of every class.
function(test_plugin name)
    set_property(GLOBAL APPEND PROPERTY OSGSDF_TESTED_PLUGINS osgdb_${name})
    set_property(GLOBAL APPEND PROPERTY OSGSDF_TESTED_PLUGIN_LIBRARIES ${ARGN})
endfunction()

add_plugin(tomesh tomesh.cpp)
add_plugin(tosdf tosdf.cpp)
add_subdirectory(openscad)
if(OSGSDF_STATIC)
    return()
endif()
add_plugin(serializers_osgsdf serializers.cpp)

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
    add_plugin(vdb vdb.cpp)
    target_link_libraries(osgdb_vdb PRIVATE osgSDF_openvdb)
    test_plugin(vdb osgSDF_openvdb)
else()
    message(STATUS "OpenVDB or Boost was not found, so there will be no plugin for .vdb files")
endif()

add_subdirectory(export)
add_subdirectory(svg)
