cmake_minimum_required(VERSION 3.21)
project(sdfqt CXX)

find_package(osgSDF REQUIRED)
find_package(OpenSceneGraph REQUIRED COMPONENTS osgDB osgViewer)
find_package(Qt5 REQUIRED COMPONENTS Widgets)

add_executable(sdfqt main.cpp)
target_link_libraries(sdfqt PRIVATE osgSDF::osgSDF Qt5::Widgets ${OPENSCENEGRAPH_LIBRARIES})
