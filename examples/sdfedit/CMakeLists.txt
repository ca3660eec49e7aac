# The document and its commands need no window, and are tested without one.
file(GLOB documentSources CONFIGURE_DEPENDS document/*.cpp)
add_library(sdfedit_document STATIC ${documentSources})
target_include_directories(sdfedit_document PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(sdfedit_document PUBLIC common Threads::Threads)
target_precompile_headers(sdfedit_document REUSE_FROM common)

# Nor does its picture of the scene need one, so the benchmark can draw that.
find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgDB osgGA osgManipulator osgUtil osgViewer)
file(GLOB viewSources CONFIGURE_DEPENDS view/*.cpp)
add_library(sdfedit_view STATIC ${viewSources})
target_link_libraries(sdfedit_view PUBLIC sdfedit_document ${OPENSCENEGRAPH_LIBRARIES} OpenGL::GL)
target_precompile_headers(sdfedit_view REUSE_FROM common)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(WIDGETS QUIET IMPORTED_TARGET imgui glfw3)
endif()
find_path(SDFEDIT_FONT_FOLDER DejaVuSansMono.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF)
if(NOT WIDGETS_FOUND OR NOT SDFEDIT_FONT_FOLDER)
    message(STATUS "sdfedit is left out: it needs Dear ImGui 1.86, GLFW and the DejaVu fonts")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS ui/*.cpp)
add_executable(sdfedit main.cpp ${sources})
target_compile_definitions(sdfedit PRIVATE "SDFEDIT_FONT_FOLDER=\"${SDFEDIT_FONT_FOLDER}\""
    "SDFEDIT_PLUGIN_FOLDER=\"${CMAKE_INSTALL_LIBDIR}\"" "SDFEDIT_EXAMPLE_FOLDER=\"${CMAKE_INSTALL_DATADIR}/osgSDF/scenes\"")
target_link_libraries(sdfedit PRIVATE sdfedit_view osgSDF::osgSDF PkgConfig::WIDGETS)
target_precompile_headers(sdfedit REUSE_FROM common)
set_target_properties(sdfedit PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
install(TARGETS sdfedit)

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/osgSDF")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/examples/scenes" "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_DATADIR}/osgSDF/scenes" SYMBOLIC)
