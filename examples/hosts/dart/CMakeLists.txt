cmake_minimum_required(VERSION 3.21)
project(sdfdart C CXX)

find_package(osgSDF REQUIRED)
find_package(OpenSceneGraph REQUIRED COMPONENTS osgDB osgGA osgViewer)
find_package(DART REQUIRED COMPONENTS gui-osg)

add_executable(sdfdart main.cpp)
target_link_libraries(sdfdart PRIVATE osgSDF::osgSDF dart-gui-osg ${OPENSCENEGRAPH_LIBRARIES})
