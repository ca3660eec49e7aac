#pragma once

#include <osgSDF/src/render/codegen/FieldCode.h>

#include <shaders/shared/variant.h>

#include <osg/Program>

namespace osgSDF {

/** The last two of the eight storage buffer bindings that GL 4.3 guarantees. */
constexpr unsigned wordsStorage = 6, numbersStorage = 7;

/** All that a program's text depends on. */
struct ProgramKey
{
    /** Null for a pass that reads no field. */
    std::shared_ptr<const FieldCode> code;
    /** A file of shaders/passes. */
    std::string_view fragmentShader;
    Variant variant;
    /** As in HostState, if the variant has one. */
    std::string shading = {};
    /** It serves any node. The other members imply this. */
    bool isGeneral = false;
    /** For a mesh that is cut: the shaders to link with. `shading` then tells their versions apart. */
    osg::ref_ptr<const osg::Program> hostProgram = {};

    bool operator<(const ProgramKey& other) const;
};

struct ShaderSources
{
    std::string vertex;
    std::string fragment;
};

ShaderSources shaderSources(const ProgramKey& key);

/** The positions of the bits that are set. */
std::vector<int> bitsOf(unsigned mask);

}
