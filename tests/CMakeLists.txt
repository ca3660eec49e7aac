find_package(GTest REQUIRED)
find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgDB osgGA osgShadow osgUtil osgViewer)

file(GLOB supportSources CONFIGURE_DEPENDS support/*.cpp)
add_library(support STATIC ${supportSources})
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC headless osgSDF_objects ${OPENSCENEGRAPH_LIBRARIES})

file(GLOB benchmarkSources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(sdfbench ${benchmarkSources})
target_link_libraries(sdfbench PRIVATE support osgSDF_objects)
