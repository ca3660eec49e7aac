# What the two writers share. It does not link osgSDF, as the tests have their own copy of that.
add_library(osgSDF_export STATIC EXCLUDE_FROM_ALL Model.cpp ModelWriter.cpp Surface.cpp)
target_include_directories(osgSDF_export PRIVATE $<TARGET_PROPERTY:osgSDF,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(osgSDF_export SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
set_target_properties(osgSDF_export PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Version 2 has another API, and calls its package lib3mf.
pkg_check_modules(lib3mf QUIET IMPORTED_TARGET GLOBAL lib3MF<2)
if(lib3mf_FOUND)
    # Debian's package also lists libzip, which the shared library brings itself, and does not install that for linking.
    list(GET lib3mf_LINK_LIBRARIES 0 lib3mfLibrary)
    set_property(TARGET PkgConfig::lib3mf PROPERTY INTERFACE_LINK_LIBRARIES "${lib3mfLibrary}")
    add_plugin(3mf 3mf.cpp Weld.cpp)
    target_link_libraries(osgdb_3mf PRIVATE osgSDF_export PkgConfig::lib3mf)
    test_plugin(3mf osgSDF_export PkgConfig::lib3mf)
else()
    message(STATUS "lib3mf 1.8 was not found, so there will be no plugin for .3mf files")
endif()

pkg_check_modules(tinygltf QUIET IMPORTED_TARGET GLOBAL tinygltf)
if(tinygltf_FOUND)
    add_plugin(glb glb.cpp)
    target_link_libraries(osgdb_glb PRIVATE osgSDF_export PkgConfig::tinygltf)
    test_plugin(glb osgSDF_export PkgConfig::tinygltf)
else()
    message(STATUS "tinygltf was not found, so there will be no plugin for .glb files")
endif()
