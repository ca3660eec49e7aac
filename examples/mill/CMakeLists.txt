# The tests and the benchmark run jobs too.
add_library(mill STATIC GCode.cpp Job.cpp)
target_include_directories(mill PUBLIC .. "${PROJECT_SOURCE_DIR}")
target_include_directories(mill SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})

add_executable(sdfmill main.cpp)
target_link_libraries(sdfmill PRIVATE mill osgSDF::osgSDF ${OPENSCENEGRAPH_LIBRARIES})
