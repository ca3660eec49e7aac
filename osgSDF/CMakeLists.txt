file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*" src/shapes/*.cpp)
add_custom_command(
    OUTPUT ShaderFiles.cpp
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DOUTPUT=ShaderFiles.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake"
    DEPENDS ${shaders} "${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake")

include("${PROJECT_SOURCE_DIR}/cmake/ListShapes.cmake")
list_shapes(Shapes builtInShapes)
list(JOIN builtInShapes ", " builtInShapes)
file(CONFIGURE OUTPUT generated/BuiltInShapes.h CONTENT "#define OSGSDF_BUILT_IN_SHAPES @builtInShapes@\n" @ONLY)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

find_file(OSGSDF_DEFAULT_FONT DejaVuSans.ttf REQUIRED DOC "The font that a Text has unless it names another"
          PATHS /usr/share/fonts /usr/local/share/fonts ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF fonts)
add_custom_command(
    OUTPUT DefaultFont.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFONT=${OSGSDF_DEFAULT_FONT}" -DOUTPUT=DefaultFont.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/EmbedFont.cmake"
    DEPENDS "${OSGSDF_DEFAULT_FONT}" "${PROJECT_SOURCE_DIR}/cmake/EmbedFont.cmake")

# The tests link these objects themselves, to reach what the library hides.
add_library(osgSDF_objects OBJECT ${sources} "${CMAKE_CURRENT_BINARY_DIR}/ShaderFiles.cpp"
                                  "${CMAKE_CURRENT_BINARY_DIR}/DefaultFont.cpp")
set_target_properties(osgSDF_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(osgSDF_objects PRIVATE OSGSDF_LIBRARY OSGSDF_VERSION="${PROJECT_VERSION}")
target_include_directories(osgSDF_objects PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(osgSDF_objects SYSTEM PUBLIC ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(osgSDF_objects PUBLIC ${OPENSCENEGRAPH_LIBRARIES} OpenGL::GL Threads::Threads)
set(glslangLibraries glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
target_link_libraries(osgSDF_objects PRIVATE ${glslangLibraries} TBB::tbb PkgConfig::osgSDF_modeling)
target_include_directories(osgSDF_objects SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated" "${STB_INCLUDE_DIR}"
                                                         "${SPIRV_HEADERS_INCLUDE_DIR}")
target_precompile_headers(osgSDF_objects PRIVATE ${commonHeaders})

# A shared osgSDF hides a static GLEW inside itself, apart from any that the application has. A static osgSDF can hide
# nothing, so it shares the application's.
if(NOT OSGSDF_STATIC)
    set(GLEW_USE_STATIC_LIBS ON)
    find_package(GLEW QUIET)
    unset(GLEW_USE_STATIC_LIBS)
endif()
file(GLOB glewUsers CONFIGURE_DEPENDS src/render/gpu/*.cpp src/render/passes/*.cpp src/render/scene/*.cpp)
if(NOT OSGSDF_STATIC AND TARGET GLEW::glew_s)
    set_property(TARGET GLEW::glew_s APPEND PROPERTY INTERFACE_LINK_LIBRARIES OpenGL::GL)
    target_link_libraries(osgSDF_objects PRIVATE GLEW::glew_s)
    set_property(SOURCE ${glewUsers} APPEND PROPERTY COMPILE_DEFINITIONS GLEW_STATIC)
else()
    find_package(GLEW REQUIRED)
    target_link_libraries(osgSDF_objects PRIVATE GLEW::GLEW)
endif()
# glew.h must come before OSG's headers.
set_source_files_properties(${glewUsers} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

if(NOT MSVC)
    # Without these, a square root or a select keeps a loop from being vectorised.
    target_compile_options(osgSDF_objects PRIVATE -fno-math-errno -fno-trapping-math)
endif()

if(OSGSDF_STATIC)
    add_library(osgSDF STATIC $<TARGET_OBJECTS:osgSDF_objects>)
    target_compile_definitions(osgSDF_objects PRIVATE OSGSDF_STATIC)
    target_compile_definitions(osgSDF INTERFACE OSGSDF_STATIC)
    target_link_libraries(osgSDF PRIVATE ${glslangLibraries} GLEW::GLEW TBB::tbb OpenGL::GL Threads::Threads
                                         PkgConfig::osgSDF_modeling)
    list(JOIN modelingModules " " modelingModules)
    set(pkgConfigRequires "openscenegraph-osgText openscenegraph-osgUtil gl glew spirv tbb ${modelingModules}")
    set(pkgConfigLibs "-lglslang-default-resource-limits")
    set(pkgConfigFlags -DOSGSDF_STATIC)
else()
    add_library(osgSDF SHARED)
    target_link_libraries(osgSDF PRIVATE osgSDF_objects)
endif()
add_library(osgSDF::osgSDF ALIAS osgSDF)
set_target_properties(osgSDF PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_compile_features(osgSDF PUBLIC cxx_std_17)
target_include_directories(osgSDF PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>"
                                         "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
add_library(osgSDF_openscenegraph INTERFACE)
target_include_directories(osgSDF_openscenegraph SYSTEM INTERFACE ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(osgSDF_openscenegraph INTERFACE ${OPENSCENEGRAPH_LIBRARIES})
target_link_libraries(osgSDF INTERFACE $<BUILD_INTERFACE:osgSDF_openscenegraph>)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT OSGSDF_STATIC)
    # OSG closes its plugins at exit, while nodes and per-context objects of ours can still be alive.
    target_link_options(osgSDF PRIVATE LINKER:-z,nodelete)
    # Our copies of glslang and GLEW must not meet any that the application or a driver has.
    target_link_options(osgSDF PRIVATE LINKER:--exclude-libs,ALL)
endif()

install(TARGETS osgSDF EXPORT osgSDFTargets)
file(GLOB publicHeaders LIST_DIRECTORIES false CONFIGURE_DEPENDS *)
list(FILTER publicHeaders EXCLUDE REGEX "\\.[a-z]+$")
install(FILES ${publicHeaders} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/osgSDF")

include(CMakePackageConfigHelpers)
set(configFolder "${CMAKE_INSTALL_LIBDIR}/cmake/osgSDF")
write_basic_package_version_file(osgSDFConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT osgSDFTargets NAMESPACE osgSDF:: DESTINATION "${configFolder}")
configure_file("${PROJECT_SOURCE_DIR}/cmake/osgSDFConfig.cmake.in" osgSDFConfig.cmake @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/osgSDFConfig.cmake" "${CMAKE_CURRENT_BINARY_DIR}/osgSDFConfigVersion.cmake"
        DESTINATION "${configFolder}")

file(RELATIVE_PATH prefixFromPkgConfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file("${PROJECT_SOURCE_DIR}/cmake/osgSDF.pc.in" osgSDF.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/osgSDF.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
