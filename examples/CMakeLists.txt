find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgDB osgGA osgUtil osgViewer)
find_package(OpenGL REQUIRED COMPONENTS EGL)

add_library(headless STATIC headless/EglWindow.cpp headless/Viewer.cpp)
target_include_directories(headless PUBLIC .)
target_include_directories(headless SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(headless PUBLIC ${OPENSCENEGRAPH_LIBRARIES} OpenGL::GL PRIVATE OpenGL::EGL)

add_library(common STATIC common/Saving.cpp)
target_include_directories(common PUBLIC .)
target_include_directories(common SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(common PUBLIC ${OPENSCENEGRAPH_LIBRARIES})
# The larger programs share these. The small examples do without, which shows that they include what they need.
target_precompile_headers(common PRIVATE ${commonHeaders} <osg/MatrixTransform> <osgDB/Registry> <osgViewer/Viewer>)
target_precompile_headers(headless REUSE_FROM common)

add_subdirectory(mill)
add_subdirectory(sdfedit)

add_executable(sdfrender sdfrender/main.cpp sdfrender/Options.cpp)
target_link_libraries(sdfrender PRIVATE common headless osgSDF::osgSDF)
target_precompile_headers(sdfrender REUSE_FROM common)
set_target_properties(sdfrender PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
install(TARGETS sdfrender)

foreach(example animate carve clearance cut deferred lighten roll scan sensor)
    add_executable(sdf${example} ${example}.cpp)
    target_link_libraries(sdf${example} PRIVATE osgSDF::osgSDF ${OPENSCENEGRAPH_LIBRARIES})
endforeach()

install(DIRECTORY scenes DESTINATION "${CMAKE_INSTALL_DATADIR}/osgSDF")
