pkg_check_modules(osgSDF_fontconfig IMPORTED_TARGET fontconfig)
if(NOT osgSDF_fontconfig_FOUND)
    message(STATUS "Fontconfig was not found, so there will be no plugins for OpenSCAD's .csg and .scad files")
    return()
endif()

add_plugin(csg csg.cpp Convex.cpp Dxf.cpp Facets.cpp Files.cpp Glyphs.cpp Heights.cpp MeshFiles.cpp MeshTree.cpp
           Parser.cpp Placement.cpp Region.cpp Solids.cpp Statement.cpp Sweeps.cpp ToFacets.cpp ToMatrices.cpp
           ToRegions.cpp ToShapes.cpp)
# By their paths, so that a static build's users need not find Fontconfig's package again.
target_include_directories(osgdb_csg SYSTEM PRIVATE ${osgSDF_fontconfig_INCLUDE_DIRS})
target_link_libraries(osgdb_csg PRIVATE PkgConfig::osgSDF_modeling ${osgSDF_fontconfig_LINK_LIBRARIES})
test_plugin(csg PkgConfig::osgSDF_modeling ${osgSDF_fontconfig_LINK_LIBRARIES})

add_plugin(scad scad.cpp Process.cpp)
set_target_properties(osgdb_csg osgdb_scad PROPERTIES CXX_VISIBILITY_PRESET hidden)
test_plugin(scad)
