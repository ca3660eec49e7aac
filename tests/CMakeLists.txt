find_package(GTest REQUIRED)
find_package(OpenSceneGraph 3.6 REQUIRED COMPONENTS osgDB osgFX osgGA osgShadow osgSim osgText osgUtil osgViewer)

file(GLOB supportSources CONFIGURE_DEPENDS support/*.cpp)
add_library(support STATIC ${supportSources})
target_include_directories(support PUBLIC .)
target_link_libraries(support PUBLIC headless osgSDF_objects ${OPENSCENEGRAPH_LIBRARIES})
target_precompile_headers(support REUSE_FROM common)

pkg_check_modules(oracles REQUIRED IMPORTED_TARGET fcl gts)
if(NOT TARGET osgSDF_openvdb)
    message(FATAL_ERROR "The tests need OpenVDB. Install it, or set BUILD_TESTING to OFF.")
endif()
add_library(oracles STATIC oracles/Fcl.cpp oracles/Gts.cpp oracles/OpenVdb.cpp)
target_include_directories(oracles SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(oracles PRIVATE PkgConfig::oracles osgSDF_openvdb)

file(GLOB benchmarkSources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(sdfbench ${benchmarkSources})
target_link_libraries(sdfbench PRIVATE support mill oracles sdfedit_view osgSDF_objects)
target_precompile_headers(sdfbench REUSE_FROM common)

file(GLOB_RECURSE testSources CONFIGURE_DEPENDS *Tests.cpp)
set(fuzzSources fuzz/RandomGlsl.cpp fuzz/Targets.cpp)
get_property(plugins GLOBAL PROPERTY OSGSDF_TESTED_PLUGINS)
get_property(pluginLibraries GLOBAL PROPERTY OSGSDF_TESTED_PLUGIN_LIBRARIES)
list(TRANSFORM plugins REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE pluginObjects)
add_executable(sdftests main.cpp ${fuzzSources} ${testSources} ${pluginObjects})
add_dependencies(sdftests ${plugins})
target_link_libraries(sdftests PRIVATE support mill oracles sdfedit_document osgSDF_objects ${pluginLibraries} GTest::gmock)
if(NOT MSVC)
    # Optimising the assertions takes longer than running them.
    target_compile_options(sdftests PRIVATE -O1)
endif()
target_precompile_headers(sdftests PRIVATE ${commonHeaders} <gmock/gmock.h> <osg/MatrixTransform> <osgViewer/Viewer>)

# Run by hand, on ShaderToy shaders that are not ours to commit.
add_executable(sdfcorpus corpus/main.cpp)
target_link_libraries(sdfcorpus PRIVATE support osgSDF_objects)

add_executable(sdfshaders shaders/dump.cpp)
target_link_libraries(sdfshaders PRIVATE support osgSDF_objects)
add_test(NAME shaders COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/shaders/run" $<TARGET_FILE:sdfshaders>)
set_tests_properties(shaders PROPERTIES LABELS shaders)

add_library(minimum MODULE minimum/Shim.cpp)
target_link_libraries(minimum PRIVATE OpenGL::GL ${CMAKE_DL_LIBS})
add_test(NAME OnMinimumLimits WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/minimum/run"
         "${PROJECT_BINARY_DIR}" $<TARGET_FILE:sdftests> --gtest_filter=Drivers.*)
set_tests_properties(OnMinimumLimits PROPERTIES LABELS minimum)

# osgSDF can hide its GLEW only where the system has a static one.
find_package(GLEW REQUIRED)
if(GLEW_STATIC_LIBRARY_RELEASE)
    add_executable(sdfglewhost render/glew/main.cpp)
    target_link_libraries(sdfglewhost PRIVATE headless osgSDF::osgSDF GLEW::GLEW GTest::gtest_main ${CMAKE_DL_LIBS})
    target_compile_definitions(sdfglewhost PRIVATE OSGSDF_LIBRARY_FILE="$<TARGET_SONAME_FILE_NAME:osgSDF>")
    add_test(NAME HostsGlew COMMAND sdfglewhost)
    set_tests_properties(HostsGlew PROPERTIES LABELS render)
endif()

# The other entries are found when ctest starts.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/Entries.cmake" "
include([[${CMAKE_CURRENT_SOURCE_DIR}/Discover.cmake]])
add_script_tests([[${PROJECT_BINARY_DIR}]] [[${PROJECT_SOURCE_DIR}]] editor/run layers/run manual/run programs/limits programs/run)
add_program_tests([[${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sdftests${CMAKE_EXECUTABLE_SUFFIX}]] [[${PROJECT_SOURCE_DIR}]])
")
set_directory_properties(PROPERTIES TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/Entries.cmake")

option(OSGSDF_BUILD_PEERS "Build sdfpeers, which times meshing and import against OpenVDB" OFF)
if(OSGSDF_BUILD_PEERS)
    add_executable(sdfpeers peers/main.cpp peers/OpenVdb.cpp benchmarks/Bench.cpp)
    target_link_libraries(sdfpeers PRIVATE support osgSDF_objects osgSDF_openvdb)
endif()

option(OSGSDF_BUILD_FUZZER "Build sdffuzz, which needs Clang and the flags in tests/fuzz/run" OFF)
if(OSGSDF_BUILD_FUZZER)
    add_executable(sdffuzz fuzz/main.cpp ${fuzzSources} ${pluginObjects})
    add_dependencies(sdffuzz ${plugins})
    target_link_libraries(sdffuzz PRIVATE osgSDF_objects ${pluginLibraries})
    target_link_options(sdffuzz PRIVATE -fsanitize=fuzzer)
endif()
