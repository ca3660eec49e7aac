cmake_minimum_required(VERSION 3.21)
project(sdfearth CXX)

find_package(osgSDF REQUIRED)
find_package(OpenSceneGraph REQUIRED COMPONENTS osgDB osgGA osgUtil osgViewer)
find_path(OSGEARTH_INCLUDE_DIR osgEarth/MapNode REQUIRED)
find_library(OSGEARTH_LIBRARY osgEarth REQUIRED)

add_executable(sdfearth main.cpp)
target_include_directories(sdfearth SYSTEM PRIVATE "${OSGEARTH_INCLUDE_DIR}")
target_link_libraries(sdfearth PRIVATE osgSDF::osgSDF "${OSGEARTH_LIBRARY}" ${OPENSCENEGRAPH_LIBRARIES})
